package dev.cipolla.jmeter.method;

import java.util.List;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/** Doubles the threads until throughput stops rising, then bisects for where it stopped. */
final class KneeSearch {
  /** Throughput is level when doubling the threads adds less than this. */
  private static final double LEVEL = 1.05;

  /** The knee has this share of the level throughput. */
  private static final double NEAR = 0.97;

  private final TreeMap<Integer, Curve.Point> points = new TreeMap<>();
  private final int mostThreads;
  private int levelSteps;
  private boolean climbing = true;

  KneeSearch(int mostThreads) {
    this.mostThreads = mostThreads;
  }

  /** The thread count to try next, or none when the knee is found. */
  OptionalInt next() {
    if (points.isEmpty()) {
      return OptionalInt.of(1);
    }
    if (climbing) {
      return OptionalInt.of(Math.min(mostThreads, points.lastKey() * 2));
    }
    int above = knee();
    Integer below = points.lowerKey(above);
    return below == null || above - below <= Math.max(1, above / 50)
        ? OptionalInt.empty()
        : OptionalInt.of((above + below) / 2);
  }

  void add(int threads, Series series) {
    Estimate throughput = series.estimate(Slice::throughput);
    if (climbing) {
      levelSteps = throughput.value() < LEVEL * peak() ? levelSteps + 1 : 0;
      // Two level steps, so that one unlucky measurement does not end the climb.
      climbing = levelSteps < 2 && threads < mostThreads;
    }
    points.put(
        threads, new Curve.Point(threads, throughput, series.estimate(s -> s.all().meanMillis())));
  }

  Curve curve() {
    return new Curve(
        List.copyOf(points.values()), knee(), levelSteps > 0 || knee() < points.lastKey());
  }

  /** Measures against the mean of the top points, because the highest one is partly luck. */
  private int knee() {
    double peak = peak();
    double level = throughputs().filter(x -> x * LEVEL >= peak).average().orElse(0);
    return points.values().stream()
        .filter(point -> point.throughput().value() >= NEAR * level)
        .findFirst()
        .orElseThrow()
        .threads();
  }

  private double peak() {
    return throughputs().max().orElse(0);
  }

  private DoubleStream throughputs() {
    return points.values().stream().mapToDouble(point -> point.throughput().value());
  }
}
