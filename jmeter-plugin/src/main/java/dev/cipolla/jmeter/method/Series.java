package dev.cipolla.jmeter.method;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The slices of one cell in time order, from which figures and their intervals come. */
public final class Series {
  static final int SECTIONS = 10;

  private final List<Slice> slices;
  private final Map<Integer, List<Slice>> sections = new ConcurrentHashMap<>();

  public Series(List<Slice> slices) {
    this.slices = List.copyOf(slices);
  }

  /**
   * A figure that depends on several series, such as a ratio. Their sections are paired in time
   * order, so a drift that interleaved series share drops out of the interval too.
   */
  public static Estimate joint(List<Series> inputs, ToDoubleFunction<List<Slice>> figure) {
    int count = Math.min(SECTIONS, inputs.stream().mapToInt(Series::size).min().orElse(0));
    double[] values = new double[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      values[i] = figure.applyAsDouble(inputs.stream().map(s -> s.cut(count).get(index)).toList());
    }
    double pooled = figure.applyAsDouble(inputs.stream().map(Series::total).toList());
    return Estimate.ofSections(pooled, values);
  }

  public Estimate estimate(ToDoubleFunction<Slice> figure) {
    return joint(List.of(this), parts -> figure.applyAsDouble(parts.get(0)));
  }

  /** This series' figure as a multiple of another's. */
  public Estimate relativeTo(Series base, ToDoubleFunction<Slice> figure) {
    return joint(
        List.of(this, base),
        parts -> figure.applyAsDouble(parts.get(0)) / figure.applyAsDouble(parts.get(1)));
  }

  /** How much larger this series' figure is than another's; it may be smaller. */
  public Estimate minus(Series base, ToDoubleFunction<Slice> figure) {
    Estimate difference =
        joint(
            List.of(this, base),
            parts -> figure.applyAsDouble(parts.get(0)) - figure.applyAsDouble(parts.get(1)));
    double margin = Math.abs(difference.margin());
    return new Estimate(
        difference.value(), difference.value() - margin, difference.value() + margin);
  }

  public Slice total() {
    return cut(1).get(0);
  }

  public int size() {
    return slices.size();
  }

  private List<Slice> cut(int count) {
    return sections.computeIfAbsent(
        count,
        n ->
            IntStream.range(0, n)
                .mapToObj(
                    i -> Slice.consecutive(slices.subList(i * size() / n, (i + 1) * size() / n)))
                .toList());
  }
}
