package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Estimate;
import org.jspecify.annotations.Nullable;

/**
 * The steady state of a query or mix on one target. {@code low} and {@code high} are the 95%
 * interval of the throughput.
 *
 * @param share throughput as a share of the baseline's
 * @param relativeLatency latency as a multiple of the baseline's
 * @param startUp the transient that was left out
 * @param addedLatency the mean latency less the baseline's
 * @param retries how often a transaction started again after a deadlock
 * @param rollbacks the transactions that were rolled back on purpose
 */
public record Figures(
    double throughput,
    double low,
    double high,
    long samples,
    long errors,
    int threads,
    @Nullable Integer kneeThreads,
    @Nullable Estimate share,
    Latency latency,
    @Nullable Latency relativeLatency,
    @Nullable Estimate clientCpu,
    @Nullable Estimate serverCpu,
    @Nullable Transient startUp,
    @Nullable Estimate addedLatency,
    long retries,
    long rollbacks) {

  /** The mean and the percentiles of successful requests; p99.9 only from enough of them. */
  public record Latency(
      Estimate mean, Estimate p50, Estimate p95, Estimate p99, @Nullable Estimate p999) {}

  /** Start-up is not steady, so its figures are plain descriptions without an interval. */
  public record Transient(long samples, double throughput, double meanLatency, double maxLatency) {}

  /**
   * Whether a percentile of this many samples has the five beyond it that make it worth showing.
   */
  public static boolean supports(long samples, double percentile) {
    return Math.round(samples * (100 - percentile)) >= 500;
  }

  public Estimate throughputEstimate() {
    return new Estimate(throughput, low, high);
  }
}
