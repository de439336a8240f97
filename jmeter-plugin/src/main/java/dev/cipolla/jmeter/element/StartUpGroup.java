package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Experiment;
import dev.cipolla.jmeter.method.StartUpExperiment;
import dev.cipolla.jmeter.method.UsageException;
import java.util.List;

/** One thread's first requests: a query with fixed values, then the same with random ones. */
public final class StartUpGroup extends CoordinatedGroup {
  private static final long serialVersionUID = 1;

  static final Setting ORDERS =
      Setting.line(
          "orders",
          "Orders",
          "sequential, interleaved",
          "Only the first run in a JVM starts cold.");
  static final Setting FIXED_RUNS =
      Setting.line("fixedRuns", "Requests of the first query", "300", "The one with fixed values.");
  static final Setting RANDOM_RUNS =
      Setting.line(
          "randomRuns",
          "Requests of the second query",
          "1300",
          "Interleaved, the two share the total.");

  @Override
  public List<Setting> settings() {
    return List.of(ORDERS, FIXED_RUNS, RANDOM_RUNS, TARGETS, WORKLOAD_QUERIES, COMPARE);
  }

  @Override
  Experiment experiment(List<String> targets, GroupQueries groupQueries) {
    List<String> names = groupQueries.names();
    if (names.size() != 2) {
      throw new UsageException(
          getName() + " needs two queries: one with fixed values, then one with random values");
    }
    return new StartUpExperiment(
        getName(),
        targets,
        names.get(0),
        names.get(1),
        ORDERS.list(this),
        FIXED_RUNS.whole(this, 10),
        RANDOM_RUNS.whole(this, 10));
  }
}
