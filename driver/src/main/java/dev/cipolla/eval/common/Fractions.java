package dev.cipolla.eval.common;

import java.time.Duration;
import java.time.LocalDateTime;

/** Fractions of seconds. */
public final class Fractions {
  private static final int[] UNITS = {
    1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
  };

  private Fractions() {}

  /** The nanoseconds of the last digit at this scale. */
  public static long unit(int scale) {
    return UNITS[scale];
  }

  public static LocalDateTime round(LocalDateTime moment, int scale) {
    return truncate(moment.plusNanos(unit(scale) / 2), scale);
  }

  /** Rounds half away from zero. */
  public static Duration round(Duration time, int scale) {
    return truncate(time.plusNanos(unit(scale) / (time.isNegative() ? -2 : 2)), scale);
  }

  public static LocalDateTime truncate(LocalDateTime moment, int scale) {
    return moment.minusNanos(moment.getNano() % unit(scale));
  }

  public static Duration truncate(Duration time, int scale) {
    return time.minusNanos(time.toNanos() % unit(scale));
  }
}
