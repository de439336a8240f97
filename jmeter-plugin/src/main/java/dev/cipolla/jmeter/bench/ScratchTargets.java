package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.results.TargetResults;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Tables;
import dev.cipolla.jmeter.workload.TextFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the databases of a run: a plain one, and an encrypted copy of it for each policy. */
public final class ScratchTargets {
  public static final String PLAIN = "plain";

  private final ScratchResources scratch;
  private final Run run;
  private final Map<String, Path> policies;
  private final List<String> copyOptions;

  /** Fills an empty database. */
  public interface Generator {
    /** Tells {@code progress} a growing number, and returns the number of rows. */
    long fill(Connection connection, LongConsumer progress) throws SQLException;
  }

  /**
   * Creates nothing yet.
   *
   * @param policies by target name
   * @param copyOptions for the encrypt command
   */
  public ScratchTargets(
      ScratchResources scratch, Run run, Map<String, Path> policies, List<String> copyOptions) {
    this.scratch = scratch;
    this.run = run;
    this.policies = policies;
    this.copyOptions = copyOptions;
  }

  /** Returns each target's URL, with plain first. */
  public Map<String, String> generate(String data, Generator generator) throws SQLException {
    run.findings().progress("Generating " + data);
    run.noteSetting("Data", data);
    String plain = scratch.databases().create(PLAIN);
    long rows;
    try (Connection connection = scratch.connect(plain)) {
      rows =
          generator.fill(
              connection,
              done -> {
                scratch.interruption().check();
                run.findings().progress("Generating " + data + ": " + Format.count(done) + " done");
              });
    }
    if (!policies.isEmpty()) {
      scratch.driver().createKeystore();
    }
    return encrypt(plain, rows);
  }

  /** The same from a user's database, which is only read: the baseline is a copy too. */
  public Map<String, String> copy(String source, Collection<Query> queries) throws SQLException {
    try (Connection connection = scratch.connect(source)) {
      String database = connection.getCatalog();
      if (database == null || database.isEmpty() || Tables.named(connection, "TABLE").isEmpty()) {
        throw new UsageException("With --workload, --db must name a database that has tables");
      }
      refuseWayBack(database, Tables.named(connection, "TABLE"), queries);
      run.noteSetting("Data", "a copy of " + database);
    }
    run.findings().progress("Copying the plain target");
    scratch.driver().createKeystore();
    String plain = scratch.databases().create(PLAIN);
    Path nothing = new ResultFolder(scratch.folder()).write("nothing.yaml", "tables: {}\n");
    scratch.driver().encrypt(source, plain, nothing, copyOptions);
    try (Connection connection = scratch.connect(plain);
        Statement statement = connection.createStatement()) {
      // Under a policy that protects nothing, all that tells the copy from its source is the
      // catalog.
      for (String table : Tables.named(connection, "TABLE")) {
        if (table.equalsIgnoreCase("cipolla_catalog")) {
          statement.execute("DROP TABLE " + table);
        }
      }
      return encrypt(
          plain,
          Tables.rows(connection, table -> true).values().stream().mapToLong(count -> count).sum());
    }
  }

  /** A table that is written with its database's name would be the original, on every target. */
  private static void refuseWayBack(
      String database, List<String> tables, Collection<Query> queries) {
    String name = "[`\"]?" + Pattern.quote(database) + "[`\"]?\\s*\\.";
    String table = tables.stream().map(Pattern::quote).collect(Collectors.joining("|"));
    Pattern qualified =
        Pattern.compile(
            "(?i)^use\\s|\\b(from|join|update|into|call)\\s+"
                + name
                + "|(?<![\\w:])"
                + name
                + "\\s*[`\"]?("
                + table
                + ")\\b");
    for (Query query : queries) {
      if (Stream.of(query.script(), query.before(), query.after(), query.check())
          .filter(Objects::nonNull)
          .flatMap(script -> script.statements().stream())
          .anyMatch(sql -> qualified.matcher(sql.text()).find())) {
        throw new UsageException(
            query.name()
                + " names the database "
                + database
                + ", and so would not run on its copies. Write its tables without the database.");
      }
    }
  }

  private Map<String, String> encrypt(String plain, long rows) throws SQLException {
    Databases databases = scratch.databases();
    long bytes = databases.analyse(plain);
    run.findings().addTargets(List.of(PLAIN));
    run.noteSetUp(PLAIN, new TargetResults.SetUp(rows, bytes, null));
    Map<String, String> urls = new LinkedHashMap<>(Map.of(PLAIN, plain));
    for (Map.Entry<String, Path> policy : policies.entrySet()) {
      String name = policy.getKey();
      run.findings().progress("Encrypting the " + name + " target");
      String url = databases.create(name.matches("[a-z]{1,12}") ? name : "policy" + urls.size());
      double seconds = scratch.driver().encrypt(plain, url, policy.getValue(), copyOptions);
      long size = databases.analyse(url);
      bytes += size;
      run.findings().addTargets(List.of(name));
      run.noteSetUp(name, new TargetResults.SetUp(rows, size, seconds));
      run.notePolicy(name, TextFiles.read(policy.getValue()).strip());
      // That target is there to measure Paillier, whether or not it pays.
      String sums =
          (url.contains("?") ? "&" : url.startsWith("jdbc:h2:") ? ";" : "?")
              + "cipolla.serverSums=always";
      urls.put(name, DriverTool.encrypting(url) + (name.equals("homomorphic") ? sums : ""));
    }
    databases.memoryWarning(bytes).ifPresent(run.findings()::warn);
    return urls;
  }
}
