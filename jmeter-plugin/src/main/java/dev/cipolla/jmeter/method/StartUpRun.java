package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Latencies from the first request on.
 *
 * @param points by query: the first 10 requests singly, then means of 10, and from 100 on of 100
 * @param randomOverFixed the ratio of their latencies after the transient; interleaved runs only
 */
public record StartUpRun(
    String order, Map<String, List<Point>> points, @Nullable Estimate randomOverFixed) {
  /** A mean latency, placed at the mean of its requests' numbers. */
  public record Point(double iteration, double millis) {}

  static StartUpRun of(String order, List<String> script, List<Long> nanos) {
    Map<String, List<Point>> points = new LinkedHashMap<>();
    int from = 0;
    while (from < script.size()) {
      int to = Math.min(script.size(), from + (from < 10 ? 1 : from < 100 ? 10 : 100));
      double iteration = (from + 1 + to) / 2.0;
      for (String query : new LinkedHashSet<>(script.subList(from, to))) {
        double mean =
            IntStream.range(from, to)
                .filter(i -> script.get(i).equals(query))
                .mapToLong(nanos::get)
                .average()
                .orElseThrow();
        points
            .computeIfAbsent(query, name -> new ArrayList<>())
            .add(new Point(iteration, mean / 1e6));
      }
      from = to;
    }
    return new StartUpRun(
        order, points, order.equals(StartUpExperiment.INTERLEAVED) ? ratio(nanos) : null);
  }

  /** What random values cost beyond what they cost on the baseline: 1.23 / 1.09 - 1. */
  public @Nullable Estimate penaltyOver(StartUpRun baseline) {
    return randomOverFixed == null || baseline.randomOverFixed == null
        ? null
        : randomOverFixed.over(baseline.randomOverFixed).minusOne();
  }

  /** The geometric mean over neighbouring requests, which one pause cannot swing. */
  private static Estimate ratio(List<Long> nanos) {
    double[] levels = new double[nanos.size() / 2];
    Arrays.setAll(levels, i -> Math.log(nanos.get(2 * i) + nanos.get(2 * i + 1)));
    int start = SteadyState.of(levels).start();
    double[] logs =
        IntStream.range(start, levels.length)
            .mapToDouble(i -> Math.log((double) nanos.get(2 * i + 1) / nanos.get(2 * i)))
            .toArray();
    int count = Math.min(Series.SECTIONS, logs.length);
    double[] sections = new double[count];
    Arrays.setAll(
        sections, i -> geometricMean(logs, i * logs.length / count, (i + 1) * logs.length / count));
    return Estimate.ofSections(geometricMean(logs, 0, logs.length), sections);
  }

  private static double geometricMean(double[] logs, int from, int to) {
    return Math.exp(Arrays.stream(logs, from, to).average().orElse(0));
  }
}
