package dev.cipolla.studies.order;

import java.util.function.DoubleSupplier;
import org.apache.commons.math3.special.Gamma;

/**
 * Draws from the hypergeometric distribution by Stadlober's ratio of uniforms (1989), in constant
 * expected time and for populations of up to 2^62.
 */
final class Hypergeometric {
  private static final double SPREAD = 2 * Math.sqrt(2 / Math.E);
  private static final double MARGIN = 3 - 2 * Math.sqrt(3 / Math.E);
  private static final long STIRLING_FROM = 1000;

  private Hypergeometric() {}

  /**
   * How many marked items are among those drawn without replacement.
   *
   * @param coins uniform numbers above 0 and below 1
   */
  static long sample(long population, long marked, long drawn, DoubleSupplier coins) {
    // The method needs both shares to be at most a half.
    if (marked > population / 2) {
      return drawn - sample(population, population - marked, drawn, coins);
    }
    if (drawn > population / 2) {
      return marked - sample(population, marked, population - drawn, coins);
    }
    long most = Math.min(marked, drawn);
    if (most == 0) {
      return 0;
    }
    double share = (double) marked / population;
    double mean = drawn * share;
    double variance = mean * (1 - share) * (population - drawn) / (population - 1);
    double width = SPREAD * Math.sqrt(variance + 0.5) + MARGIN;
    long mode = (long) ((drawn + 1.0) * (marked + 1.0) / (population + 2.0));
    long neither = population - marked - drawn;
    while (true) {
      double u = coins.getAsDouble();
      double x = mean + 0.5 + width * (coins.getAsDouble() - 0.5) / u;
      if (x >= 0 && x < most + 1) {
        long k = (long) x;
        double logOfOddsAgainstMode =
            logFactorialRatio(mode, k)
                + logFactorialRatio(marked - mode, marked - k)
                + logFactorialRatio(drawn - mode, drawn - k)
                + logFactorialRatio(neither + mode, neither + k);
        if (2 * Math.log(u) <= logOfOddsAgainstMode) {
          return k;
        }
      }
    }
  }

  /** ln(a! / b!). Subtracting the logarithms of two huge factorials would leave no digit right. */
  private static double logFactorialRatio(long a, long b) {
    if (Math.min(a, b) < STIRLING_FROM) {
      return Gamma.logGamma(a + 1.0) - Gamma.logGamma(b + 1.0);
    }
    double gap = a - b;
    return gap * Math.log(b) + (a + 0.5) * Math.log1p(gap / b) - gap + (1.0 / a - 1.0 / b) / 12;
  }
}
