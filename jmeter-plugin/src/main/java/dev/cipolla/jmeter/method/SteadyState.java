package dev.cipolla.jmeter.method;

import java.util.Arrays;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/**
 * Where a series' start-up transient ends.
 *
 * @param start the first observation after the transient, at most half way through
 * @param settled false if the series was still moving
 */
public record SteadyState(int start, boolean settled) {
  private static final int BATCH = 5;
  private static final int FEWEST_BATCHES = 10;

  /** A trend that moves the level by less than this over the steady part is ignored. */
  private static final double TOLERANCE = 0.05;

  /**
   * Applies MSER-5 (the marginal standard error rule on batches of five), then tests what is left
   * for a trend, which that rule alone misses in noise. A short series is not batched again.
   *
   * @param logs logarithms of the observations, so that a difference is a relative change
   */
  public static SteadyState of(double[] logs) {
    int batch = logs.length >= BATCH * FEWEST_BATCHES ? BATCH : 1;
    double[] means = new double[logs.length / batch];
    Arrays.setAll(means, i -> Arrays.stream(logs, i * batch, (i + 1) * batch).sum() / batch);
    if (means.length < 6) {
      return new SteadyState(logs.length / 2, false);
    }
    int cut = marginalStandardErrorCut(means);
    // If MSER cuts as much as it may, the start-up has probably not ended.
    boolean wantsMore =
        cut == means.length / 2 && Math.abs(means[cut - 1] - means[means.length - 1]) > TOLERANCE;
    return new SteadyState(cut * batch, !wantsMore && !trends(means, cut));
  }

  private static int marginalStandardErrorCut(double[] x) {
    double origin = x[x.length - 1];
    double sum = 0;
    double squares = 0;
    double least = Double.POSITIVE_INFINITY;
    int best = 0;
    for (int cut = x.length - 1; cut >= 0; cut--) {
      sum += x[cut] - origin;
      squares += (x[cut] - origin) * (x[cut] - origin);
      double n = x.length - cut;
      double error = (squares - sum * sum / n) / (n * n);
      if (cut <= x.length / 2 && error <= least) {
        least = error;
        best = cut;
      }
    }
    return best;
  }

  private static boolean trends(double[] x, int from) {
    SimpleRegression line = new SimpleRegression();
    for (int i = from; i < x.length; i++) {
      line.addData(i, x[i]);
    }
    int n = x.length - from;
    double slope = Math.abs(line.getSlope());
    return slope * n > TOLERANCE && slope > Estimate.studentT(n - 2) * line.getSlopeStdErr();
  }
}
