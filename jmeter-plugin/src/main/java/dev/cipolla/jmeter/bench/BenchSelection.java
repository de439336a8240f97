package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of the method to run.
 *
 * @param file the workload's file, or null for the HR plans as they are
 * @param pairTargets on how many targets the pairs of queries are measured
 * @param properties the JMeter properties that tune the plans
 */
public record BenchSelection(
    @Nullable Path file,
    Workload workload,
    List<Query> queries,
    int pairTargets,
    boolean mix,
    boolean openLoad,
    boolean startUp,
    Pace pace,
    Properties properties) {
  /** The workload's file, also for the HR plans. */
  public Path file(Installation installation) {
    return file != null ? file : installation.testPlans("workloads/hr.yaml");
  }

  /** Only each query and the mix, in a closed loop. */
  BenchSelection closedLoops() {
    Properties own = (Properties) properties.clone();
    own.setProperty("cipolla.pairTargets", "none");
    return new BenchSelection(file, workload, queries, 0, mix, false, false, pace, own);
  }

  List<String> names() {
    return queries.stream().map(Query::name).toList();
  }
}
