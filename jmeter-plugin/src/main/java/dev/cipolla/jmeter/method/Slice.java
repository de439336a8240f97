package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** What happened during a stretch of load. One thread fills a slice; slices are then merged. */
public final class Slice implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<String, LatencyStats> statsByQuery = new LinkedHashMap<>();
  private final List<Long> trace = new ArrayList<>();
  private long nanos;
  private long late;
  private long dropped;
  private boolean connectionLost;
  private double clientCpuNanos = Double.NaN;
  private double serverCpuNanos = Double.NaN;
  private transient @Nullable LatencyStats all;

  /** Merges slices that ran at the same time, on several threads or machines. */
  public static Slice parallel(Collection<Slice> parts) {
    Slice merged = merge(parts);
    merged.nanos = parts.stream().mapToLong(part -> part.nanos).max().orElse(0);
    // Every machine that can see the server sees the same CPU time.
    merged.serverCpuNanos = known(parts, part -> part.serverCpuNanos).max().orElse(Double.NaN);
    return merged;
  }

  /** Merges slices that ran one after another. */
  public static Slice consecutive(Collection<Slice> parts) {
    Slice merged = merge(parts);
    merged.nanos = parts.stream().mapToLong(part -> part.nanos).sum();
    merged.serverCpuNanos = parts.stream().mapToDouble(part -> part.serverCpuNanos).sum();
    return merged;
  }

  public void record(String query, long latencyNanos) {
    tallyFor(query).record(latencyNanos);
  }

  public void recordError(String query, String message, boolean lostConnection) {
    tallyFor(query).recordError(message);
    connectionLost |= lostConnection;
  }

  /** Adds what a successful transaction went through. */
  public void recordSetbacks(String query, int retries, boolean rolledBack) {
    if (retries > 0 || rolledBack) {
      tallyFor(query).recordSetbacks(retries, rolledBack);
    }
  }

  public void setNanos(long nanos) {
    this.nanos = nanos;
  }

  /** Sets the CPU time used; NaN where it cannot be read. */
  public void setCpuNanos(double client, double server) {
    clientCpuNanos = client;
    serverCpuNanos = server;
  }

  public long nanos() {
    return nanos;
  }

  public Map<String, LatencyStats> statsByQuery() {
    return Collections.unmodifiableMap(statsByQuery);
  }

  public LatencyStats stats(String query) {
    LatencyStats stats = statsByQuery.get(query);
    return stats == null ? new LatencyStats() : stats;
  }

  /** All queries together. */
  public LatencyStats all() {
    if (statsByQuery.size() == 1) {
      return statsByQuery.values().iterator().next();
    }
    LatencyStats sum = all;
    if (sum == null) {
      sum = new LatencyStats();
      statsByQuery.values().forEach(sum::add);
      all = sum;
    }
    return sum;
  }

  /** Successful requests per second. */
  public double throughput() {
    return count() * 1e9 / nanos;
  }

  public long count() {
    return statsByQuery.values().stream().mapToLong(LatencyStats::count).sum();
  }

  public long late() {
    return late;
  }

  public long dropped() {
    return dropped;
  }

  /** CPU microseconds per request in the load generator, the JDBC driver included. */
  public double clientMicros() {
    return clientCpuNanos / 1e3 / count();
  }

  public double serverMicros() {
    return serverCpuNanos / 1e3 / count();
  }

  /** Whether the system under test failed, as opposed to some requests. */
  public boolean broken() {
    return connectionLost || (count() == 0 && all().errors() > 0);
  }

  /** Each latency of a scripted load, in nanoseconds. */
  List<Long> trace() {
    return trace;
  }

  void keep(long latencyNanos) {
    trace.add(latencyNanos);
  }

  void countLate() {
    late++;
  }

  void countDropped() {
    dropped++;
  }

  private LatencyStats tallyFor(String query) {
    all = null;
    return statsByQuery.computeIfAbsent(query, name -> new LatencyStats());
  }

  private static Slice merge(Collection<Slice> parts) {
    Slice merged = new Slice();
    for (Slice part : parts) {
      part.statsByQuery.forEach((query, stats) -> merged.tallyFor(query).add(stats));
      merged.trace.addAll(part.trace);
      merged.late += part.late;
      merged.dropped += part.dropped;
      merged.connectionLost |= part.connectionLost;
    }
    merged.clientCpuNanos =
        known(parts, part -> part.clientCpuNanos).reduce(Double::sum).orElse(Double.NaN);
    return merged;
  }

  private static DoubleStream known(Collection<Slice> parts, ToDoubleFunction<Slice> quantity) {
    return parts.stream().mapToDouble(quantity).filter(Double::isFinite);
  }
}
