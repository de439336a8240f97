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

/** Runs the selected plans on targets that are ready, one after another on the command's thread. */
public final class Bench {
  private static final Pattern ADDS = Pattern.compile("(?i)\\+|\\b(sum|avg)\\s*\\(");

  private final ScratchResources scratch;
  private final PlanRunner runner;
  private final Map<String, String> targets;
  private final BenchSelection selection;
  private final Run run;
  private final Properties properties;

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
    if (selection.workload() != null) {
      properties.setProperty("cipolla.workload", selection.workload().toAbsolutePath().toString());
    }
  }

  /** Stops at the first plan that fails. */
  public void run() throws SQLException {
    explainSums();
    for (Plan plan : selection.workload() == null ? hrPlans() : workloadPlans()) {
      if (!runner.run(plan, properties, run)) {
        return;
      }
    }
    if (selection.startUp()) {
      new ColdStarts(scratch, targets, run).measure(properties);
    }
  }

  /** The pairs plan measures its queries alone too, in the same rounds, so it comes first. */
  private List<Plan> hrPlans() {
    List<Plan> plans = new ArrayList<>();
    List<String> left = new ArrayList<>(selection.names());
    Plan pairs = load("pairs.jmx").only(left);
    if (selection.pairs() && pairs.queries().size() > 1) {
      plans.add(pairs);
      left.removeAll(pairs.queries());
    }
    plans.add(load("single-queries.jmx").only(left));
    Plan mix = load("erp-mix.jmx").only(selection.names());
    if (selection.mix() && mix.queries().size() > 1) {
      plans.add(mix);
    }
    if (selection.openLoad()) {
      Plan open = load("open-load.jmx").only(selection.names());
      plans.add(
          open.queries().isEmpty()
              ? load("open-load.jmx").instead("Open load", selection.names())
              : open);
    }
    return plans;
  }

  private List<Plan> workloadPlans() {
    List<Plan> plans = new ArrayList<>();
    selection.queries().stream()
        .collect(
            Collectors.groupingBy(
                Query::group,
                LinkedHashMap::new,
                Collectors.mapping(Query::name, Collectors.toList())))
        .forEach((group, names) -> plans.add(load("pairs.jmx").instead(group, names)));
    List<String> weighted =
        selection.queries().stream().filter(query -> query.weight() > 0).map(Query::name).toList();
    if (selection.mix() && weighted.size() > 1) {
      plans.add(load("erp-mix.jmx").instead("Mix", weighted));
    }
    if (selection.openLoad()) {
      plans.add(load("open-load.jmx").instead("Open load", selection.names()));
    }
    return plans;
  }

  private Plan load(String name) {
    return runner.load(scratch.installation().testPlans(name)).onTargets(targets.keySet());
  }

  /** The driver plans by the types of the parameters, so it is asked with constants of those. */
  private void explainSums() {
    Feeds feeds = new Feeds();
    Feeds.Origin baseline = () -> scratch.connect(targets.values().iterator().next());
    for (Query query : selection.queries()) {
      targets.forEach(
          (name, url) -> {
            if (url.startsWith("jdbc:cipolla:") && ADDS.matcher(query.sql().jdbc()).find()) {
              run.findings().progress("Asking where the sums of " + query.name() + " run");
              String sql =
                  query.sql().example(feeds.open(query, baseline).draw(new SplittableRandom(1)));
              try {
                run.notePlacement(name, query.name(), scratch.driver().explain(url, sql));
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
