package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Query;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs an agenda's plans on targets that are ready. */
public final class Bench {
  private static final Pattern ADDS = Pattern.compile("(?i)\\+|\\b(sum|avg)\\s*\\(");

  private final Workbench workbench;
  private final PlanRunner runner;
  private final Map<String, String> targets;
  private final Agenda agenda;
  private final Run run;
  private final Properties properties;

  /**
   * Prepares a bench.
   *
   * @param targets URLs by name; the first is the baseline
   */
  public Bench(
      Workbench workbench, PlanRunner runner, Map<String, String> targets, Agenda agenda, Run run) {
    this.workbench = workbench;
    this.runner = runner;
    this.targets = targets;
    this.agenda = agenda;
    this.run = run;
    this.properties = workbench.planProperties(targets);
    properties.putAll(agenda.properties());
    if (agenda.workload() != null) {
      properties.setProperty("cipolla.workload", agenda.workload().toAbsolutePath().toString());
    }
  }

  /** Stops at the first plan that fails. */
  public void run() throws SQLException {
    explainSums();
    for (Plan plan : agenda.workload() == null ? hrPlans() : workloadPlans()) {
      if (!runner.run(plan, properties, run)) {
        return;
      }
    }
    if (agenda.startUp()) {
      new ColdStarts(workbench, targets, run).measure(properties);
    }
  }

  /** The pairs plan measures its queries alone too, in the same rounds, so it comes first. */
  private List<Plan> hrPlans() {
    List<Plan> plans = new ArrayList<>();
    List<String> left = new ArrayList<>(agenda.names());
    Plan pairs = load("pairs.jmx").only(left);
    if (agenda.pairs() && pairs.queries().size() > 1) {
      plans.add(pairs);
      left.removeAll(pairs.queries());
    }
    plans.add(load("single-queries.jmx").only(left));
    Plan mix = load("erp-mix.jmx").only(agenda.names());
    if (agenda.mix() && mix.queries().size() > 1) {
      plans.add(mix);
    }
    if (agenda.openLoad()) {
      Plan open = load("open-load.jmx").only(agenda.names());
      plans.add(
          open.queries().isEmpty()
              ? load("open-load.jmx").instead("Open load", agenda.names())
              : open);
    }
    return plans;
  }

  private List<Plan> workloadPlans() {
    List<Plan> plans = new ArrayList<>();
    agenda.queries().stream()
        .collect(
            Collectors.groupingBy(
                Query::group,
                LinkedHashMap::new,
                Collectors.mapping(Query::name, Collectors.toList())))
        .forEach((group, names) -> plans.add(load("pairs.jmx").instead(group, names)));
    List<String> weighted =
        agenda.queries().stream().filter(query -> query.weight() > 0).map(Query::name).toList();
    if (agenda.mix() && weighted.size() > 1) {
      plans.add(load("erp-mix.jmx").instead("Mix", weighted));
    }
    if (agenda.openLoad()) {
      plans.add(load("open-load.jmx").instead("Open load", agenda.names()));
    }
    return plans;
  }

  private Plan load(String name) {
    return runner.load(workbench.installation().testPlans(name)).onTargets(targets.keySet());
  }

  /** The driver plans by the types of the parameters, so it is asked with constants of those. */
  private void explainSums() {
    Feeds feeds = new Feeds();
    Feeds.Origin baseline = () -> workbench.connect(targets.values().iterator().next());
    for (Query query : agenda.queries()) {
      targets.forEach(
          (name, url) -> {
            if (url.startsWith("jdbc:cipolla:") && ADDS.matcher(query.sql().jdbc()).find()) {
              run.findings().progress("Asking where the sums of " + query.name() + " run");
              String sql =
                  query.sql().example(feeds.open(query, baseline).draw(new SplittableRandom(1)));
              try {
                run.notePlacement(name, query.name(), workbench.driver().explain(url, sql));
              } catch (RunFailure e) {
                run.findings()
                    .warn(
                        "It is not known where the sums of "
                            + query.name()
                            + " run on "
                            + name
                            + ": "
                            + e.getMessage());
              }
            }
          });
    }
  }
}
