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
    @Nullable Transient startUp) {

  /** The mean and the percentiles of successful requests. */
  public record Latency(Estimate mean, Estimate p50, Estimate p95, Estimate p99, Estimate p999) {}

  /** Start-up is not steady, so its figures are plain descriptions without an interval. */
  public record Transient(long samples, double throughput, double meanLatency, double maxLatency) {}

  public Estimate throughputEstimate() {
    return new Estimate(throughput, low, high);
  }
}
