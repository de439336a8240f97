package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Curve;
import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.StableRate;
import dev.cipolla.jmeter.method.StartUpRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything measured on one database.
 *
 * @param errors by query, over the whole run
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
    Map<String, Errors> errors) {

  /** The size of the data, and how long bulk encryption took. */
  public record SetUp(long rows, long storageBytes, @Nullable Double encryptSeconds) {}

  /** Where the driver runs a query: the SQL it sends, and the steps that it does itself. */
  public record Placement(boolean sumsOnServer, List<String> server, List<String> driver) {}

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

  /** The closed-loop figures of the queries and the mixes, by name. */
  public Map<String, Figures> closedLoops() {
    Map<String, Figures> all = new LinkedHashMap<>(queries);
    for (int i = 0; i < mixes.size(); i++) {
      all.put(i == 0 ? "mix" : "mix " + (i + 1), mixes.get(i).actual());
    }
    return all;
  }
}
