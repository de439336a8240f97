package dev.cipolla.jmeter.method;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Doubles the threads until throughput stops rising, then bisects for where it stopped.
 *
 * <p>The first thread counts are measured together. Each later one is measured against a point that
 * is already on the curve, so that a drift of the machine does not bend it.
 */
final class KneeSearch {
  private static final List<Integer> FIRST_STEPS = List.of(1, 2, 4, 8, 16);

  /** Points within this factor of the highest make up the level part of the curve. */
  private static final double LEVEL = 1.05;

  /** The knee has this share of the level throughput. */
  private static final double NEAR = 0.97;

  private static final ToDoubleFunction<Slice> LATENCY = slice -> slice.all().meanMillis();

  private final TreeMap<Integer, Curve.Point> points = new TreeMap<>();
  private final int mostThreads;

  KneeSearch(int mostThreads) {
    this.mostThreads = mostThreads;
  }

  /** The thread counts to measure together next; none when the knee is found. */
  List<Integer> next() {
    if (points.isEmpty()) {
      return FIRST_STEPS.stream()
          .map(threads -> Math.min(threads, mostThreads))
          .distinct()
          .toList();
    }
    int last = points.lastKey();
    if (last < mostThreads && !isLevel()) {
      return List.of(last, Math.min(mostThreads, 2 * last));
    }
    Curve.Point knee = knee();
    Map.Entry<Integer, Curve.Point> below = points.lowerEntry(knee.threads());
    // A finer step is no use once the two points are within the noise of each other.
    if (below == null
        || knee.threads() - below.getKey() <= Math.max(1, knee.threads() / 50)
        || below.getValue().throughput().high() >= knee.throughput().low()) {
      return List.of();
    }
    return List.of(knee.threads(), (knee.threads() + below.getKey()) / 2);
  }

  /** Takes the measurements that {@link #next} asked for, in its order. */
  void add(Map<Integer, Series> measured) {
    Map.Entry<Integer, Series> first = measured.entrySet().iterator().next();
    Curve.Point anchor = points.get(first.getKey());
    measured.forEach(
        (threads, series) ->
            points.putIfAbsent(
                threads,
                anchor == null
                    ? new Curve.Point(
                        threads, series.estimate(Slice::throughput), series.estimate(LATENCY))
                    : new Curve.Point(
                        threads,
                        series
                            .relativeTo(first.getValue(), Slice::throughput)
                            .times(anchor.throughput().value()),
                        series
                            .relativeTo(first.getValue(), LATENCY)
                            .times(anchor.latency().value()))));
  }

  Curve curve() {
    return new Curve(List.copyOf(points.values()), knee().threads(), isLevel());
  }

  /** Whether the curve goes on beyond its knee. */
  private boolean isLevel() {
    return knee().threads() < points.lastKey();
  }

  /** Measures against the mean of the top points, because the highest one is partly luck. */
  private Curve.Point knee() {
    double peak = throughputs(points).max().orElse(0);
    double level = throughputs(points).filter(x -> x * LEVEL >= peak).average().orElse(0);
    return points.values().stream()
        .filter(point -> point.throughput().value() >= NEAR * level)
        .findFirst()
        .orElseThrow();
  }

  private static DoubleStream throughputs(Map<Integer, Curve.Point> some) {
    return some.values().stream().mapToDouble(point -> point.throughput().value());
  }
}
