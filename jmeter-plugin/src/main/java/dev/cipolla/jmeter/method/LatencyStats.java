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
  private long retries;
  private long rollbacks;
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
    retries += other.retries;
    rollbacks += other.rollbacks;
    firstError = firstError == null ? other.firstError : firstError;
  }

  /** The number of requests that succeeded. */
  public long count() {
    return histogram.getTotalCount();
  }

  void recordSetbacks(int retried, boolean rolledBack) {
    retries += retried;
    rollbacks += rolledBack ? 1 : 0;
  }

  /** How often a transaction started again after a deadlock. */
  public long retries() {
    return retries;
  }

  /** The transactions that were rolled back on purpose. */
  public long rollbacks() {
    return rollbacks;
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
