package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.web.PageCheck;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.AnswerCheck;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the selected plans on targets that are ready, one after another on the command's thread. */
public final class Bench {

  private final ScratchResources scratch;
  private final PlanRunner runner;
  private final Map<String, String> targets;
  private final BenchSelection selection;
  private final Run run;
  private final Properties properties;
  private final Map<String, Site> sites = new LinkedHashMap<>();
  private Feeds feeds = new Feeds();
  private final Map<String, Feed> fed = new LinkedHashMap<>();

  /** The run over HTTP, which cannot count the driver's rows itself. */
  private @Nullable Run alsoTold;

  /**
   * Prepares a bench.
   *
   * @param targets URLs by name; the first is the baseline
   */
  public Bench(
      ScratchResources scratch,
      PlanRunner runner,
      Map<String, String> targets,
      BenchSelection selection,
      Run run) {
    this.scratch = scratch;
    this.runner = runner;
    this.targets = targets;
    this.selection = selection;
    this.run = run;
    this.properties = scratch.planProperties(targets);
    properties.putAll(selection.properties());
    if (selection.file() != null) {
      properties.setProperty("cipolla.workload", selection.file().toAbsolutePath().toString());
    }
  }

  /** Stops at a different answer, and at the first plan that fails. */
  public void run() throws SQLException {
    measure(List.of(this));
    explain();
    if (selection.startUp() && !failed()) {
      new ColdStarts(scratch, targets, run).measure(properties);
    }
  }

  /** The same through {@code cipolla serve} on each target, after the closed loops over JDBC. */
  public void runThroughServe() throws SQLException {
    Run direct =
        new Run(
            "",
            Gate.DEFAULT,
            message -> run.findings().progress("Over JDBC: " + message),
            results -> {});
    Bench overJdbc = new Bench(scratch, runner, targets, selection.closedLoops(), direct);
    overJdbc.feeds = feeds;
    overJdbc.alsoTold = run;
    run.findings().progress("Starting an application on each target");
    targets.forEach(
        (name, url) -> {
          ApplicationProcess application =
              scratch.serve(name, targets, selection.file(scratch.installation()));
          properties.putAll(application.planProperties(name));
          sites.put(name, new Site(name, application.url()));
        });
    try {
      measure(List.of(overJdbc, this));
    } finally {
      run.noteOverJdbc(direct.results());
    }
    explain();
    if (selection.startUp() && !failed()) {
      new ColdStarts(scratch, targets, run)
          .measureApplications(
              runner,
              () -> load("start-up.jmx"),
              properties,
              selection.file(scratch.installation()));
    }
  }

  /** The same on applications that are running. Any JDBC URL of a target is only for samples. */
  public void runOn(Map<String, Site> applications) throws SQLException {
    sites.putAll(applications);
    sites.forEach((name, site) -> properties.setProperty(Plan.httpProperty(name), site.url()));
    measure(List.of(this));
  }

  /** The benches share the budget, and all compare their answers before any of them loads. */
  private void measure(List<Bench> benches) throws SQLException {
    List<Pace.Part> parts = new ArrayList<>();
    List<Bench> owners = new ArrayList<>();
    for (Bench bench : benches) {
      parts.addAll(selection.file() == null ? bench.hrPlans() : bench.workloadPlans());
      owners.addAll(Collections.nCopies(parts.size() - owners.size(), bench));
    }
    Pace pace = selection.pace();
    run.findings()
        .progress(
            "Measuring will take about "
                + Format.duration(pace.expected(parts, 0))
                + (pace.budget() == null
                    ? ", or more if the speed is slow to settle; --budget sets a total"
                    : ""));
    for (Bench bench : benches) {
      bench.compareAnswers();
    }
    long start = System.nanoTime();
    for (int i = 0; i < parts.size() && benches.stream().noneMatch(Bench::failed); i++) {
      List<Pace.Part> left = parts.subList(i, parts.size());
      double spent = (System.nanoTime() - start) / 1e9;
      run.findings()
          .progress(
              "Part "
                  + (i + 1)
                  + " of "
                  + parts.size()
                  + "; about "
                  + Format.duration(pace.expected(left, spent))
                  + " left");
      Properties tuned = (Properties) owners.get(i).properties.clone();
      tuned.putAll(pace.forFirstOf(left, spent));
      runner.run(parts.get(i).plan(), tuned, owners.get(i).run);
    }
  }

  private void explain() {
    if (!failed()) {
      new Diagnosis(scratch.driver(), targets, fed, run).explain();
    }
  }

  private boolean failed() {
    return !run.findings().failures().isEmpty();
  }

  private Set<String> names() {
    return sites.isEmpty() ? targets.keySet() : sites.keySet();
  }

  /** All at once and before any load, because each target then runs writes of its own. */
  private void compareAnswers() throws SQLException {
    run.findings().addTargets(names());
    Map<String, String> urls = new LinkedHashMap<>(targets);
    sites.forEach((name, site) -> urls.put(name, site.describe(targets.getOrDefault(name, ""))));
    run.noteUrls(urls);
    run.findings()
        .progress(
            "Sampling parameters, and comparing the "
                + (sites.isEmpty() ? "answers" : "pages")
                + " of "
                + String.join(", ", names()));
    List<Feeds.Origin> origins =
        targets.values().stream().<Feeds.Origin>map(url -> () -> scratch.connect(url)).toList();
    Map<String, Session> sessions = new LinkedHashMap<>();
    try {
      targets.forEach((name, url) -> sessions.put(name, connect(name, url)));
      for (Query query : selection.queries()) {
        scratch.interruption().check();
        fed.put(query.name(), feeds.openOnAll(query, origins));
        run.noteQueries(Map.of(query.name(), Results.QueryText.of(query)));
      }
      Collection<Query> all = selection.workload().queries().values();
      Map<String, AnswerCheck.Verdict> verdicts =
          sites.isEmpty()
              ? new AnswerCheck(sessions, all).compareAll(fed.values())
              : new PageCheck(sites, sessions, all).compareAll(fed.values());
      verdicts.forEach(run::noteVerdict);
      if (alsoTold != null) {
        verdicts.forEach(alsoTold::noteTraffic);
      }
    } finally {
      for (Session session : sessions.values()) {
        session.close();
      }
    }
  }

  private Session connect(String name, String url) {
    try {
      return new Session(scratch.connect(url));
    } catch (SQLException e) {
      throw new RunFailure("Cannot connect to " + name, e);
    }
  }

  /** The pairs plan measures its queries alone too, in the same rounds, so it comes first. */
  private List<Pace.Part> hrPlans() {
    List<Pace.Part> parts = new ArrayList<>();
    Pace pace = selection.pace();
    Plan pairs = load("pairs.jmx").only(selection.names());
    boolean paired = selection.pairTargets() > 0 && pairs.queries().size() > 1;
    if (paired) {
      parts.add(pace.alone(pairs, pairs.queries().size(), names().size(), selection.pairTargets()));
    }
    groups(query -> !paired || !pairs.queries().contains(query.name()))
        .values()
        .forEach(
            names ->
                parts.add(
                    pace.alone(
                        load("single-queries.jmx").only(names), names.size(), names().size(), 0)));
    Plan mix = load("erp-mix.jmx").only(selection.names());
    if (selection.mix() && mix.queries().size() > 1) {
      parts.add(pace.mixed(mix, names().size()));
    }
    if (selection.openLoad()) {
      Plan open = load("open-load.jmx").only(selection.names());
      parts.add(
          open.queries().isEmpty()
              ? openLoad()
              : pace.open(open, open.queries().size() * names().size()));
    }
    return parts;
  }

  private List<Pace.Part> workloadPlans() {
    List<Pace.Part> parts = new ArrayList<>();
    Pace pace = selection.pace();
    List<String> weighted =
        selection.queries().stream().filter(query -> query.weight() > 0).map(Query::name).toList();
    boolean mixed = selection.mix() && weighted.size() > 1;
    groups(query -> query.alone() || !mixed)
        .forEach(
            (group, names) ->
                parts.add(
                    pace.alone(
                        load("pairs.jmx").instead(group, names),
                        names.size(),
                        names().size(),
                        selection.pairTargets())));
    if (mixed) {
      parts.add(pace.mixed(load("erp-mix.jmx").instead("Mix", weighted), names().size()));
    }
    if (selection.openLoad()) {
      parts.add(openLoad());
    }
    return parts;
  }

  private Pace.Part openLoad() {
    return selection
        .pace()
        .open(
            load("open-load.jmx").instead("Open load", selection.names()),
            selection.names().size() * names().size());
  }

  private Map<String, List<String>> groups(Predicate<Query> wanted) {
    return selection.queries().stream()
        .filter(wanted)
        .collect(
            Collectors.groupingBy(
                Query::group,
                LinkedHashMap::new,
                Collectors.mapping(Query::name, Collectors.toList())));
  }

  private Plan load(String name) {
    Installation installation = scratch.installation();
    Plan plan = runner.load(installation.testPlans(name)).onTargets(names()).drawingFrom(feeds);
    return sites.isEmpty() ? plan : plan.sendingAs(runner.load(installation.testPlans("http.jmx")));
  }
}
