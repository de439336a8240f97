package dev.cipolla.jmeter.method;

import java.io.Serializable;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The latencies and errors of some requests. Latencies are kept to 1% in an HdrHistogram. */
public final class LatencyStats implements Serializable {
  private static final long serialVersionUID = 1;

  private final Histogram histogram = new Histogram(2);
  private long totalNanos;
  private long errors;
  private @Nullable String firstError;

  void record(long nanos) {
    histogram.recordValue(Math.max(0, nanos));
    totalNanos += nanos;
  }

  void recordError(String message) {
    errors++;
    firstError = firstError == null ? message : firstError;
  }

  void add(LatencyStats other) {
    histogram.add(other.histogram);
    totalNanos += other.totalNanos;
    errors += other.errors;
    firstError = firstError == null ? other.firstError : firstError;
  }

  /** The number of requests that succeeded. */
  public long count() {
    return histogram.getTotalCount();
  }

  public long errors() {
    return errors;
  }

  public @Nullable String firstError() {
    return firstError;
  }

  /** NaN if no request succeeded. */
  public double meanMillis() {
    return totalNanos / 1e6 / count();
  }

  /** NaN if no request succeeded. */
  public double percentileMillis(double percentile) {
    return count() == 0 ? Double.NaN : histogram.getValueAtPercentile(percentile) / 1e6;
  }
}
