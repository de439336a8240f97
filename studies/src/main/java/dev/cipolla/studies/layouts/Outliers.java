package dev.cipolla.studies.layouts;

import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/** Finds observations more than three standard deviations from the mean. */
final class Outliers {
  private static final double LIMIT = 3;

  private Outliers() {}

  /** Their positions. Among ten or fewer observations, none can lie that far out. */
  static int[] in(double[] observations) {
    double mean = StatUtils.mean(observations);
    double deviation = Math.sqrt(StatUtils.variance(observations));
    return IntStream.range(0, observations.length)
        .filter(i -> Math.abs(observations[i] - mean) > LIMIT * deviation)
        .toArray();
  }
}
