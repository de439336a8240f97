package dev.cipolla.jmeter.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A scale with round ticks, which maps values to a position from 0 to 1. */
record Axis(double least, double most, boolean logarithmic, List<Double> ticks) {
  /** From zero to a round value at or above the largest. */
  static Axis linear(double largest) {
    double top = largest > 0 ? largest : 1;
    double power = Math.pow(10, Math.floor(Math.log10(top / 5)));
    double step =
        DoubleStream.of(1, 2, 5, 10)
            .map(m -> m * power)
            .filter(s -> top / s <= 6)
            .findFirst()
            .orElse(top);
    int steps = (int) Math.ceil(top / step - 1e-9);
    return new Axis(
        0, steps * step, false, IntStream.rangeClosed(0, steps).mapToObj(i -> i * step).toList());
  }

  static Axis logarithmic(double smallest, double largest) {
    double least = smallest > 0 && Double.isFinite(smallest) ? smallest / 1.15 : 1;
    double most = Math.max(largest * 1.15, least * 2.5);
    List<Double> ticks = new ArrayList<>();
    for (double power = Math.pow(10, Math.floor(Math.log10(least))); power <= most; power *= 10) {
      for (double multiple : most / least > 150 ? List.of(1.0) : List.of(1.0, 2.0, 5.0)) {
        ticks.add(multiple * power);
      }
    }
    ticks.removeIf(tick -> tick < least || tick > most);
    return new Axis(least, most, true, ticks);
  }

  double position(double value) {
    double within = Math.max(least, Math.min(most, value));
    return logarithmic ? Math.log(within / least) / Math.log(most / least) : within / most;
  }

  static String label(double tick) {
    boolean thousands = tick >= 1000;
    return new BigDecimal(thousands ? tick / 1000 : tick, new MathContext(4))
            .stripTrailingZeros()
            .toPlainString()
        + (thousands ? "k" : "");
  }
}
