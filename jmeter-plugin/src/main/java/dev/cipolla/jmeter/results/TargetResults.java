package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Curve;
import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.StableRate;
import dev.cipolla.jmeter.method.StartUpRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Everything measured on one database.
 *
 * @param errors by query, over the whole run
 * @param refused the error of each query that could not be measured
 * @param invariants the number of rows that broke each after the load
 * @param randomPenalty what random parameter values cost, net of what they cost on the baseline
 */
public record TargetResults(
    @Nullable SetUp setUp,
    Map<String, Placement> placements,
    Map<String, Figures> queries,
    List<Pair> pairs,
    List<MixResult> mixes,
    @Nullable PredictorErrors predictors,
    List<OpenLoad> openLoads,
    Map<String, StableRate> stableRates,
    Map<String, Curve> curves,
    List<StartUpRun> startUp,
    @Nullable Estimate randomPenalty,
    Map<String, Errors> errors,
    @Nullable Database database,
    Map<String, String> refused,
    Map<String, Long> invariants,
    Map<String, List<Explanation>> explanations) {
  /** Results of earlier releases lack some fields. */
  public TargetResults {
    refused = Objects.requireNonNullElse(refused, Map.of());
    invariants = Objects.requireNonNullElse(invariants, Map.of());
    explanations = Objects.requireNonNullElse(explanations, Map.of());
  }

  /**
   * What was measured.
   *
   * @param url without secrets
   * @param rows of the tables that the queries name, before the load
   */
  public record Database(String url, @Nullable String policy, Map<String, Long> rows) {}

  /**
   * How the encrypting driver ran one statement of a query.
   *
   * @param rowsFetched from the server, in one execution
   * @param plan if the driver was asked for it
   */
  public record Explanation(
      String sql, double rowsFetched, double rowsReturned, @Nullable Placement plan) {}

  /** The size of the data, and how long bulk encryption took. */
  public record SetUp(long rows, long storageBytes, @Nullable Double encryptSeconds) {}

  /**
   * Where the driver runs a query: the SQL it sends, and the steps that it does itself, and the
   * changes of policy that would move those to the server.
   */
  public record Placement(
      boolean sumsOnServer,
      List<String> server,
      List<String> driver,
      @Nullable List<String> hints) {}

  /** Two queries in equal parts; {@code low} and {@code high} bound the actual throughput. */
  public record Pair(
      String a,
      String b,
      double expected,
      @Nullable Double bottleneckExpected,
      double actual,
      double low,
      double high,
      double deviation,
      double deviationLow,
      double deviationHigh,
      boolean withinNoise) {}

  /** A weighted mix. There is no prediction unless each of its queries was measured alone. */
  public record MixResult(
      Map<String, Integer> weights,
      Figures actual,
      Map<String, Figures> queries,
      @Nullable Estimate expected,
      @Nullable Double bottleneckExpected,
      @Nullable Estimate deviation) {}

  /** Each predictor's mean and largest absolute deviation over the pairs. */
  public record PredictorErrors(
      double mean,
      double worst,
      @Nullable Double bottleneckMean,
      @Nullable Double bottleneckWorst) {}

  /** A fixed arrival rate, with latency counted from the intended start. */
  public record OpenLoad(String query, double rate, long late, long dropped, Figures figures) {}

  /** How many requests failed, and the first one's message. */
  public record Errors(long count, String first) {}

  /** The queries with less than 80% of the baseline's throughput, the slowest first. */
  public List<String> slowQueries() {
    Map<String, Double> shares = new LinkedHashMap<>();
    queries.forEach(
        (query, figures) -> {
          if (figures.share() != null && figures.share().value() < 0.8 && figures.samples() > 0) {
            shares.put(query, figures.share().value());
          }
        });
    return shares.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The closed-loop figures of the queries and the mixes, by name. */
  public Map<String, Figures> closedLoops() {
    Map<String, Figures> all = new LinkedHashMap<>(queries);
    for (int i = 0; i < mixes.size(); i++) {
      all.put(i == 0 ? "mix" : "mix " + (i + 1), mixes.get(i).actual());
    }
    return all;
  }
}
