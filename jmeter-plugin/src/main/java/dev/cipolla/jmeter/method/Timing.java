package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Locale;

/**
 * How long to measure.
 *
 * @param seconds the least steady time for each cell
 * @param warmUp the least time that a phase treats as start-up, whatever the data say
 * @param limit the time after which a phase stops waiting for a steady state
 * @param budget the seconds that the whole experiment may take, at the cost of the others; 0 for
 *     any
 */
public record Timing(double seconds, double warmUp, double limit, double budget)
    implements Serializable {
  private static final double LONGEST_SLICE = 0.25;

  /** Below this, waking the threads takes a noticeable part of a slice. */
  private static final double SHORTEST_SLICE = 0.01;

  private static final double START_UP_ALLOWANCE = 1.5;

  public Timing {
    if (!(seconds > 0 && warmUp >= 0 && limit > 0)) {
      throw new UsageException(
          "The measuring time and the time limit must be more than 0 seconds, and the warm-up 0 or more");
    }
  }

  public Timing(double seconds, double warmUp, double limit) {
    this(seconds, warmUp, limit, 0);
  }

  /** The times with which this many cells can be measured in the given seconds. */
  Timing within(double allowed, int cells) {
    double factor = allowed / (warmUp + START_UP_ALLOWANCE * cells * seconds);
    if (factor >= 1) {
      return this;
    }
    return new Timing(
        Math.max(seconds * factor, Math.min(seconds, SHORTEST_SLICE * Series.SECTIONS)),
        warmUp * factor,
        limit,
        budget);
  }

  String describe() {
    return String.format(
        Locale.ROOT,
        "at least %s s steady for each figure, after at least %s s of warm-up; time limit %s s",
        plain(seconds),
        plain(warmUp),
        plain(limit));
  }

  /** A setting as it would be typed: 1 rather than 1.0. */
  public static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  /** The length of a closed-loop slice: short, so that the targets see the same machine. */
  long sliceNanos() {
    return Math.round(Math.min(LONGEST_SLICE, seconds / Series.SECTIONS) * 1e9);
  }

  int steadyRounds(long sliceNanos) {
    return (int) Math.max(Series.SECTIONS, Math.round(seconds * 1e9 / sliceNanos));
  }
}
