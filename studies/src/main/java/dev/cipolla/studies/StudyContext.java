package dev.cipolla.studies;

import dev.cipolla.jmeter.bench.DriverTool;
import dev.cipolla.jmeter.bench.Installation;
import dev.cipolla.jmeter.bench.Interruption;
import dev.cipolla.jmeter.bench.Plan;
import dev.cipolla.jmeter.bench.PlanRunner;
import dev.cipolla.jmeter.bench.ScratchResources;
import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.report.Progress;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.results.Environment;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.workload.AnswerCheck;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.Login;
import dev.cipolla.jmeter.workload.NamedSql;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Script;
import dev.cipolla.jmeter.workload.Session;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What a study works with: a database server, the driver with keys of its own, and JMeter. It sets
 * system properties for the driver, so a JVM must never have two. The main thread uses it.
 */
public final class StudyContext implements AutoCloseable {
  /** The target without the encrypting driver. */
  public static final String PLAIN = "plain";

  /** The target behind the encrypting driver. */
  public static final String CIPOLLA = "cipolla";

  static final String ROUND_TRIP = "Network";

  private final Installation installation = Installation.find();
  private final Interruption interruption;
  private final Run run = new Run("", Gate.DEFAULT, Progress.to(System.err), results -> {});
  private final Map<String, String> machine = Environment.describe();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> targets = new LinkedHashMap<>();
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private final Map<InetSocketAddress, Link> links = new HashMap<>();
  private final double roundTripMillis;
  private final PlanRunner runner;
  private @Nullable String server;
  private @Nullable ScratchResources scratch;

  StudyContext(
      Interruption interruption, @Nullable String server, double roundTripMillis, Path log) {
    this.roundTripMillis = roundTripMillis;
    this.interruption = interruption;
    this.server = server;
    // JMeter's logging must be set up before anything else touches it.
    this.runner = new PlanRunner(installation, interruption, log);
    if (roundTripMillis > 0) {
      note(ROUND_TRIP, Timing.plain(roundTripMillis) + " ms added to each round trip");
    }
  }

  /** Says what is being done, and ends the study if it was asked to stop. */
  public void progress(String message) {
    interruption.check();
    run.findings().progress(message);
  }

  public void warn(String warning) {
    run.findings().warn(warning);
  }

  public void note(String setting, String value) {
    settings.put(setting, value);
  }

  /** Runs when the study ends, however it ends, and before the actions that were given earlier. */
  public void finallyDo(Runnable action) {
    cleanUps.push(action);
  }

  public Interruption interruption() {
    return interruption;
  }

  public double roundTripMillis() {
    return roundTripMillis;
  }

  /** The way to a server for what is timed. Setting up goes directly. */
  public Link linkTo(InetSocketAddress address) {
    return links.computeIfAbsent(
        address,
        key -> {
          Link link = new Link(key, roundTripMillis);
          finallyDo(link::close);
          return link;
        });
  }

  public Link linkTo(String target) {
    return linkTo(Link.serverOf(url(target)));
  }

  public Connection connectOverLink(String target) throws SQLException {
    return open(linkTo(target).route(url(target)));
  }

  /** A target's URL for what is timed: over a link only if that is to add a delay. */
  private String timedUrl(String target) {
    return roundTripMillis > 0 ? linkTo(target).route(url(target)) : url(target);
  }

  public boolean hasServer() {
    return server != null;
  }

  /** Replaces the embedded database. Call it before the first target is added. */
  public void useServer(String url) {
    server = url;
  }

  /** A new folder that only this user can read, and that is removed in the end. */
  public Path newFolder() {
    ScratchResources owner = new ScratchResources(installation, interruption, null);
    finallyDo(owner::close);
    return owner.folder();
  }

  /** Adds a database that exists already. */
  public void addTarget(String name, String url) {
    targets.put(name, url);
  }

  /** Adds a new, empty database. The first is the baseline. */
  public void addPlainTarget(String name) throws SQLException {
    addTarget(name, scratch().databases().create(name));
    try (Connection connection = connect(name)) {
      DatabaseMetaData about = connection.getMetaData();
      machine.putIfAbsent(
          "Database", about.getDatabaseProductName() + " " + about.getDatabaseProductVersion());
    }
  }

  /** Adds {@link #CIPOLLA}: a new, empty database under this policy. */
  public void addEncryptedTarget(String policy) throws SQLException {
    ScratchResources bench = scratch();
    bench.driver().createKeystore();
    // System properties reach every connection and command, and outrank the user's environment.
    System.getProperties().putAll(bench.driver().keys());
    System.setProperty(
        "cipolla.policy", new ResultFolder(bench.folder()).write("policy.yaml", policy).toString());
    System.setProperty("cipolla.maxLocalRows", Integer.toString(Integer.MAX_VALUE));
    // The papers measure Paillier, whether or not it pays.
    System.setProperty("cipolla.serverSums", "always");
    addTarget(CIPOLLA, DriverTool.encrypting(bench.databases().create(CIPOLLA)));
  }

  public List<String> targets() {
    return List.copyOf(targets.keySet());
  }

  /** The URL of a target's database itself, without the encrypting driver. */
  public String rawUrl(String target) {
    return url(target).replaceFirst("^jdbc:cipolla:", "jdbc:");
  }

  public Connection connect(String target) throws SQLException {
    return open(url(target));
  }

  /** Without the encrypting driver. */
  public Connection connectRaw(String target) throws SQLException {
    return open(rawUrl(target));
  }

  public Connection connectTimed(String target) throws SQLException {
    return open(timedUrl(target));
  }

  public void execute(String target, List<String> statements) throws SQLException {
    try (Connection connection = connect(target);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        interruption.check();
        statement.execute(sql);
      }
    }
  }

  /**
   * Has a plan in test-plans/studies send these requests, one after the other.
   *
   * @param cpu whether to read the CPU clocks too, which is only of use for long requests
   */
  public List<Timed> play(String planName, List<Request> requests, boolean cpu) {
    Plan plan =
        runner.load(installation.testPlans("studies/" + planName)).onTargets(targets.keySet());
    Recorder recorder = new Recorder(requests, cpu, run.findings()::progress, planName);
    plan.tree().getTree(plan.tree().getArray()[0]).add(recorder);
    Map<String, String> urls = new LinkedHashMap<>(targets);
    urls.replaceAll((target, url) -> timedUrl(target));
    Properties properties = scratch().planProperties(urls);
    properties.setProperty(
        "cipolla.requests",
        Request.write(requests, scratch().folder().resolve("requests.csv")).toString());
    runner.run(plan, properties, run);
    interruption.check();
    return recorder.timings();
  }

  /** Fails unless every target answers these queries as the first one does. */
  public void compareAnswers(Collection<Timed> queries) throws SQLException {
    compareAnswers(queries, targets());
  }

  public void compareAnswers(Collection<Timed> queries, List<String> among) throws SQLException {
    Map<String, Session> sessions = new LinkedHashMap<>();
    try {
      for (String target : among) {
        sessions.put(target, new Session(connect(target)));
      }
      for (Timed timed : queries) {
        progress("Comparing the answers");
        String sql = timed.sql();
        Query query =
            Query.of(
                timed.step(), Script.of(NamedSql.parse(sql)), sql.contains("ORDER BY"), Map.of());
        AnswerCheck.verify(new Feed(query, Map.of()), sessions);
      }
    } finally {
      for (Session session : sessions.values()) {
        session.close();
      }
    }
  }

  Map<String, String> machine() {
    return machine;
  }

  Map<String, String> settings() {
    return settings;
  }

  List<String> warnings() {
    return run.findings().warnings();
  }

  @Override
  public void close() {
    cleanUps.forEach(Runnable::run);
  }

  private static Connection open(String url) throws SQLException {
    return DriverManager.getConnection(url, Login.of(url));
  }

  private String url(String target) {
    return Objects.requireNonNull(targets.get(target), target);
  }

  private ScratchResources scratch() {
    if (scratch == null) {
      scratch = new ScratchResources(installation, interruption, server);
      finallyDo(scratch::close);
    }
    return scratch;
  }
}
