package dev.cipolla.jmeter.method;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.math3.distribution.TDistribution;

/** A figure with its 95% confidence interval. */
public record Estimate(double value, double low, double high) {
  private static final Map<Integer, Double> T_QUANTILES = new ConcurrentHashMap<>();

  /** The mean of independent observations of a quantity that cannot be negative. */
  public static Estimate ofMean(double... observations) {
    return ofSections(Arrays.stream(observations).average().orElse(0), observations);
  }

  /**
   * The method of sections: the figure comes from all the data, and its interval from how the same
   * figure varies between consecutive sections. Unlike a formula for independent requests, this
   * holds for correlated ones, and for ratios and percentiles as well as means.
   *
   * <p>The quantity cannot be negative. With fewer than two sections the interval reaches to zero.
   */
  public static Estimate ofSections(double pooled, double[] sections) {
    double value = Double.isFinite(pooled) ? pooled : 0;
    double[] usable = Arrays.stream(sections).filter(Double::isFinite).toArray();
    int n = usable.length;
    double margin = value;
    if (n >= 2) {
      double squares = Arrays.stream(usable).map(x -> (x - value) * (x - value)).sum();
      margin = studentT(n - 1) * Math.sqrt(squares / (n - 1) / n);
    }
    return new Estimate(value, Math.max(0, value - margin), value + margin);
  }

  /** The ratio to an estimate from independent data. */
  public Estimate over(Estimate other) {
    if (value == 0 || other.value == 0) {
      return new Estimate(0, 0, 0);
    }
    double ratio = value / other.value;
    double margin = ratio * Math.hypot(margin() / value, other.margin() / other.value);
    return new Estimate(ratio, Math.max(0, ratio - margin), ratio + margin);
  }

  public Estimate times(double factor) {
    return new Estimate(value * factor, low * factor, high * factor);
  }

  /** Turns a ratio into a change: 1.05 becomes 0.05. */
  public Estimate minusOne() {
    return new Estimate(value - 1, low - 1, high - 1);
  }

  public double margin() {
    return high - value;
  }

  public boolean covers(double x) {
    return low <= x && x <= high;
  }

  static double studentT(int degreesOfFreedom) {
    return T_QUANTILES.computeIfAbsent(
        degreesOfFreedom, n -> new TDistribution(null, n).inverseCumulativeProbability(0.975));
  }
}
