package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Cell;
import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.Phase;
import dev.cipolla.jmeter.method.Slice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.jmeter.control.TransactionController;
import org.apache.jmeter.samplers.SampleResult;

/**
 * Collects the samples of JMeter's ordinary thread groups, whose load the listener does not
 * control, and turns them into phases. Every sampler thread calls it, so its methods are
 * synchronized. It keeps a bounded number of time bins, and of the samples only each thread's
 * latest.
 */
final class SampleCollector {
  private static final long FIRST_BIN_MILLIS = 10;
  private static final int MOST_BINS = 400;
  private static final int FEWEST_BINS = 12;
  private static final int WANTED_PER_BIN = 10;
  private static final int MOST_PARTS = 100;
  private static final int CLOCK_SLACK_MILLIS = 2;
  private static final String OTHER_SAMPLERS = "default";

  private final Map<String, Deque<QueryResult>> latestByThread = new HashMap<>();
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
    boolean transaction = ours == null && TransactionController.isFromTransactionController(result);
    List<QueryResult> parts =
        transaction ? partsOf(result) : ours == null ? List.of() : List.of(ours);
    List<String> targets = parts.stream().map(QueryResult::target).distinct().toList();
    if (ours != null) {
      Deque<QueryResult> latest =
          latestByThread.computeIfAbsent(result.getThreadName(), thread -> new ArrayDeque<>());
      latest.addFirst(ours);
      if (latest.size() > MOST_PARTS) {
        latest.removeLast();
      }
    }
    // Transactions are kept apart from their own samples, or a mix would count the work twice.
    Timeline timeline =
        timelines.computeIfAbsent(
            List.of(
                transaction ? threadGroup + " (transactions)" : threadGroup,
                targets.size() == 1 ? targets.get(0) : OTHER_SAMPLERS),
            key -> new Timeline(result.getEndTime()));
    timeline.threads = Math.max(timeline.threads, result.getGroupThreads());
    Slice bin = timeline.binAt(result.getEndTime());
    if (result.isSuccessful()) {
      long exact = parts.stream().mapToLong(QueryResult::nanos).sum();
      // JMeter adds up whole milliseconds. If that is not all, the time holds timers or other
      // samplers.
      boolean onlyOurs =
          ours != null
              || (!parts.isEmpty() && Math.abs(result.getTime() - exact / 1e6) <= parts.size());
      bin.record(query, onlyOurs ? exact : result.getTime() * 1_000_000);
      if (ours != null) {
        bin.recordSetbacks(query, ours.retries(), ours.rolledBack());
      }
    } else {
      bin.recordError(query, QueryResult.problem(result), false);
    }
  }

  /**
   * The queries of a Transaction Controller's sample: within it, or its thread's since it began.
   */
  private List<QueryResult> partsOf(SampleResult transaction) {
    if (transaction.getSubResults().length > 0) {
      return Stream.of(transaction.getSubResults())
          .flatMap(
              part ->
                  part instanceof QueryResult query
                      ? Stream.of(query)
                      : part.getSubResults().length > 0 ? partsOf(part).stream() : Stream.empty())
          .toList();
    }
    long samples =
        Long.parseLong(transaction.getResponseMessage().replaceFirst("(?s)\\D*(\\d+).*", "$1"));
    return latestByThread.getOrDefault(transaction.getThreadName(), new ArrayDeque<>()).stream()
        .limit(samples)
        .takeWhile(part -> part.getEndTime() >= transaction.getStartTime() - CLOCK_SLACK_MILLIS)
        .toList();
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
