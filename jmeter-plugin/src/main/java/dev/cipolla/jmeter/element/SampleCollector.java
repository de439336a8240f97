package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Cell;
import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.Phase;
import dev.cipolla.jmeter.method.Slice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.jmeter.samplers.SampleResult;

/**
 * Collects the samples of JMeter's ordinary thread groups, whose load the listener does not
 * control, and turns them into phases. Every sampler thread calls it, so its methods are
 * synchronized. It keeps a bounded number of time bins, and never the samples.
 */
final class SampleCollector {
  private static final long FIRST_BIN_MILLIS = 10;
  private static final int MOST_BINS = 400;
  private static final int FEWEST_BINS = 12;
  private static final int WANTED_PER_BIN = 10;
  private static final String OTHER_SAMPLERS = "default";

  private final Map<List<String>, Timeline> timelines = new LinkedHashMap<>();

  /** One thread group's samples on one target, in bins that widen as the test goes on. */
  private static final class Timeline {
    private final long origin;
    private long binMillis = FIRST_BIN_MILLIS;
    private List<Slice> bins = new ArrayList<>();
    private int threads = 1;

    Timeline(long origin) {
      this.origin = origin;
    }

    Slice binAt(long millis) {
      while ((millis - origin) / binMillis >= MOST_BINS) {
        bins = paired(bins);
        binMillis *= 2;
      }
      int index = (int) Math.max(0, (millis - origin) / binMillis);
      while (bins.size() <= index) {
        bins.add(new Slice());
      }
      return bins.get(index);
    }

    /** Copies of the bins without the last, which is not full, wide enough to have a throughput. */
    List<Slice> slices() {
      List<Slice> slices =
          bins.subList(0, bins.size() - 1).stream()
              .map(bin -> Slice.consecutive(List.of(bin)))
              .toList();
      slices.forEach(slice -> slice.setNanos(binMillis * 1_000_000));
      long samples = slices.stream().mapToLong(Slice::count).sum();
      while (slices.size() >= 2 * FEWEST_BINS && samples < (long) WANTED_PER_BIN * slices.size()) {
        slices = paired(slices.subList(0, slices.size() / 2 * 2));
      }
      return slices;
    }

    private static List<Slice> paired(List<Slice> narrow) {
      List<Slice> wide = new ArrayList<>();
      for (int i = 0; i < narrow.size(); i += 2) {
        wide.add(Slice.consecutive(narrow.subList(i, Math.min(i + 2, narrow.size()))));
      }
      return wide;
    }
  }

  synchronized void add(String threadGroup, SampleResult result) {
    QueryResult ours = result instanceof QueryResult query ? query : null;
    String query = ours == null ? result.getSampleLabel() : ours.query();
    Timeline timeline =
        timelines.computeIfAbsent(
            List.of(threadGroup, ours == null ? OTHER_SAMPLERS : ours.target()),
            key -> new Timeline(result.getEndTime()));
    timeline.threads = Math.max(timeline.threads, result.getGroupThreads());
    Slice bin = timeline.binAt(result.getEndTime());
    if (result.isSuccessful()) {
      bin.record(query, ours == null ? result.getTime() * 1_000_000 : ours.nanos());
    } else {
      bin.recordError(query, QueryResult.problem(result), false);
    }
  }

  synchronized boolean isEmpty() {
    return timelines.isEmpty();
  }

  /** Records a phase for each thread group and target, leaving out at least the given warm-up. */
  synchronized void report(Findings findings, double warmUpSeconds) {
    timelines.forEach(
        (key, timeline) -> {
          String target = key.get(1);
          String name = key.get(0) + " on " + target;
          findings.addTargets(List.of(target));
          findings.countErrors(target, Slice.consecutive(timeline.bins));
          List<Slice> slices = timeline.slices();
          Slice total = Slice.consecutive(slices);
          int least =
              slices.isEmpty()
                  ? 1
                  : (int) Math.max(1, Math.ceil(warmUpSeconds * 1e9 / slices.get(0).nanos()));
          if (total.count() == 0 || slices.size() - Math.max(least, slices.size() / 2) < 2) {
            findings.fail(
                name + " had too few successful samples after its warm-up to give a figure");
          } else {
            Cell cell = Cell.closed(target, mixOf(total), timeline.threads);
            findings.record(Phase.observed(name, Map.of(cell, slices), least));
          }
        });
  }

  /** The smallest whole weights that are within 2% of the proportions that were seen. */
  private static Mix mixOf(Slice total) {
    Map<String, Long> counts = new TreeMap<>();
    total.statsByQuery().forEach((query, stats) -> counts.put(query, stats.count()));
    counts.values().removeIf(count -> count == 0);
    for (int cycle = counts.size(); ; cycle++) {
      Map<String, Integer> weights = new LinkedHashMap<>();
      boolean close = true;
      for (Map.Entry<String, Long> entry : counts.entrySet()) {
        double exact = (double) cycle * entry.getValue() / total.count();
        int weight = (int) Math.max(1, Math.round(exact));
        close &= Math.abs(weight / exact - 1) <= 0.02;
        weights.put(entry.getKey(), weight);
      }
      if (close || cycle >= 1000) {
        return new Mix(weights);
      }
    }
  }
}
