package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Phase;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The content of results.json. Throughput is in requests per second, latency in milliseconds, CPU
 * time in microseconds per request; a deviation of 0.05 is +5%. A field that was not measured is
 * left out.
 *
 * @param complete false if the run was interrupted, failed or is still going
 * @param targets the first is the baseline that shares are relative to
 */
public record Results(
    int version,
    String title,
    String started,
    double seconds,
    boolean complete,
    List<String> failures,
    List<String> warnings,
    Map<String, String> machine,
    Map<String, String> settings,
    Map<String, QueryText> queries,
    List<PhaseSummary> phases,
    Map<String, TargetResults> targets,
    List<Check> checks) {
  public static final int VERSION = 1;

  /** A query as its workload describes it. */
  public record QueryText(String about, String sql) implements Serializable {}

  /**
   * How a phase went.
   *
   * @param speed by target, each round's speed as a multiple of the steady one
   */
  public record PhaseSummary(
      String name,
      Phase.State state,
      int rounds,
      int startUpRounds,
      double seconds,
      double startUpSeconds,
      int restarts,
      Map<String, List<Double>> speed) {}

  /** One threshold applied to one figure. */
  public record Check(String target, String name, boolean passed, String detail) {}

  public String baseline() {
    return targets.keySet().stream().findFirst().orElse("");
  }

  /** The targets other than the baseline. */
  public Map<String, TargetResults> compared() {
    Map<String, TargetResults> others = new LinkedHashMap<>(targets);
    others.remove(baseline());
    return others;
  }

  /** The queries that were measured alone on some target. */
  public List<String> measuredQueries() {
    return targets.values().stream()
        .flatMap(t -> t.queries().keySet().stream())
        .distinct()
        .toList();
  }

  /** Why the run failed, if it did. */
  public List<String> problems() {
    Stream<String> failed =
        checks.stream()
            .filter(c -> !c.passed())
            .map(c -> c.name() + " on " + c.target() + ": " + c.detail());
    return Stream.concat(failures.stream(), failed).toList();
  }

  public boolean passed() {
    return complete && problems().isEmpty();
  }

  /** The figures alone, for a test that is still running and cannot be judged yet. */
  public Results withoutFailures() {
    return new Results(
        version, title, started, seconds, complete, List.of(), List.of(), machine, settings,
        queries, phases, targets, List.of());
  }

  public Results withChecks(List<Check> applied) {
    return new Results(
        version, title, started, seconds, complete, failures, warnings, machine, settings, queries,
        phases, targets, applied);
  }
}
