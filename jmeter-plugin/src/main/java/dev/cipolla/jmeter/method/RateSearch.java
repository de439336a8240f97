package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.List;

/** Looks for the highest arrival rate that leaves no growing backlog, starting near the knee. */
final class RateSearch {
  private static final double STEP = 1.2;
  private static final double RESOLUTION = 1.05;
  private static final int MOST_TRIALS = 12;

  /** A trial is stable if its backlog takes less than this share of its length to drain. */
  private static final double DRAIN = 0.02;

  private final double knee;
  private final List<StableRate.Trial> trials = new ArrayList<>();
  private double stable;
  private double unstable = Double.POSITIVE_INFINITY;

  RateSearch(double kneeThroughput) {
    this.knee = kneeThroughput;
  }

  boolean isDone() {
    return unstable <= stable * RESOLUTION || trials.size() >= MOST_TRIALS;
  }

  double next() {
    if (trials.isEmpty()) {
      return knee * 0.9;
    }
    if (stable == 0) {
      return unstable / Math.pow(STEP, trials.size());
    }
    return Double.isInfinite(unstable) ? stable * STEP : Math.sqrt(stable * unstable);
  }

  /** Judges a trial by its middle slice, so that one stall at the very end does not decide it. */
  void add(double rate, List<Slice> slices) {
    Slice total = Slice.consecutive(slices);
    double[] kept = slices.stream().mapToDouble(slice -> keptUp(rate, slice)).sorted().toArray();
    boolean holds =
        total.dropped() == 0 && total.all().errors() == 0 && kept[kept.length / 2] >= 1 - DRAIN;
    double p99 = total.count() == 0 ? 0 : total.all().percentileMillis(99);
    trials.add(
        new StableRate.Trial(rate, total.throughput(), p99, total.late(), total.dropped(), holds));
    if (holds) {
      stable = rate;
    } else {
      unstable = rate;
    }
  }

  StableRate result() {
    return new StableRate(
        stable, Double.isInfinite(unstable) ? null : unstable, List.copyOf(trials));
  }

  /** How long the slice would have taken with no backlog, as a share of how long it took. */
  private static double keptUp(double rate, Slice slice) {
    if (slice.count() == 0) {
      return 0;
    }
    double lastRequest = Math.max(1 / rate, slice.all().percentileMillis(0) / 1e3);
    return ((slice.count() - 1) / rate + lastRequest) / (slice.nanos() / 1e9);
  }
}
