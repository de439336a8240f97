package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Phase;
import dev.cipolla.jmeter.workload.Query;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of results.json. Throughput is in requests per second, latency in milliseconds, CPU
 * time in microseconds per request; a deviation of 0.05 is +5%. A field that was not measured is
 * left out.
 *
 * @param complete false if the run was interrupted, failed or is still going
 * @param targets the first is the baseline that shares are relative to
 * @param earlier another run, to be shown beside this one
 * @param overJdbc for a run over HTTP, the same queries without the application, by target and
 *     query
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
    List<Check> checks,
    @Nullable Earlier earlier,
    @Nullable Map<String, Map<String, Figures>> overJdbc) {
  public static final int VERSION = 1;

  /**
   * A query as its workload describes it.
   *
   * @param onlyInMix whether its figures are those within the mix
   */
  public record QueryText(
      String about, String sql, Query.@Nullable Thresholds thresholds, boolean onlyInMix)
      implements Serializable {
    public static QueryText of(Query query) {
      return new QueryText(
          query.about(), query.script().text(), query.thresholds(), !query.alone());
    }
  }

  /** The closed-loop figures of another run, by target and query. */
  public record Earlier(String title, String started, Map<String, Map<String, Figures>> targets) {}

  /**
   * How a phase went.
   *
   * @param speed by target, each round's speed as a multiple of the steady one
   * @param throughput by target, each round's requests per second
   * @param times the seconds of load at the end of each round
   */
  public record PhaseSummary(
      String name,
      Phase.State state,
      int rounds,
      int startUpRounds,
      double seconds,
      double startUpSeconds,
      int restarts,
      Map<String, List<Double>> speed,
      @Nullable Map<String, List<Double>> throughput,
      @Nullable List<Double> times) {}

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
        queries, phases, targets, List.of(), earlier, overJdbc);
  }

  public Results withChecks(List<Check> applied) {
    return new Results(
        version, title, started, seconds, complete, failures, warnings, machine, settings, queries,
        phases, targets, applied, earlier, overJdbc);
  }

  /** These results with another run beside them, or as they are if there is none. */
  public Results beside(@Nullable Results other) {
    if (other == null) {
      return this;
    }

    return new Results(
        version,
        title,
        started,
        seconds,
        complete,
        failures,
        warnings,
        machine,
        settings,
        queries,
        phases,
        targets,
        checks,
        new Earlier(other.title, other.started, other.closedLoops()),
        overJdbc);
  }

  /** The figures of the queries and mixes, by target and name. */
  public Map<String, Map<String, Figures>> closedLoops() {
    Map<String, Map<String, Figures>> figures = new LinkedHashMap<>();
    targets.forEach((name, target) -> figures.put(name, target.closedLoops()));
    return figures;
  }

  /** Whether the requests went to web applications. */
  public boolean overHttp() {
    return targets.values().stream()
        .anyMatch(
            target -> target.database() != null && target.database().url().startsWith("http"));
  }

  /** Whether every phase reached a steady state. */
  public boolean settled() {
    return phases.stream().allMatch(phase -> phase.state() == Phase.State.SETTLED);
  }
}
