package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.method.Estimate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;

/** Groups of bars, one bar for each series, with their intervals. */
public final class BarChart implements Chart {
  private final String title;
  private final String yLabel;
  private final DoubleFunction<String> format;
  private final Map<String, String> colours = new LinkedHashMap<>();
  private final Map<String, Map<String, Bar>> groups = new LinkedHashMap<>();
  private double reference;

  private record Bar(Estimate height, double paleTop) {}

  public BarChart(String title, String yLabel, DoubleFunction<String> format) {
    this.title = title;
    this.yLabel = yLabel;
    this.format = format;
  }

  /** Draws a dashed line at this height. */
  public BarChart reference(double height) {
    reference = height;
    return this;
  }

  public void add(String group, String series, String colour, Estimate height) {
    colours.putIfAbsent(series, colour);
    groups.computeIfAbsent(group, name -> new LinkedHashMap<>()).put(series, new Bar(height, 0));
  }

  /** Adds a bar of two parts: a solid one, and a pale one on top. */
  public void addStacked(String group, String series, String colour, double solid, double pale) {
    colours.putIfAbsent(series, colour);
    double sum = solid + pale;
    groups
        .computeIfAbsent(group, name -> new LinkedHashMap<>())
        .put(series, new Bar(new Estimate(sum, sum, sum), pale));
  }

  public boolean isEmpty() {
    return groups.isEmpty();
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public String svg(int width, int height) {
    double tallest =
        groups.values().stream()
            .flatMap(bars -> bars.values().stream())
            .mapToDouble(bar -> Math.min(bar.height().high(), 1.5 * bar.height().value()))
            .max()
            .orElse(0);
    Axis up = Axis.linear(Math.max(reference, tallest));
    Canvas canvas = new Canvas(title, width, height);
    canvas.legend(colours);
    canvas.verticalAxis(
        up, yLabel, tick -> format.apply(tick).replaceFirst("(\\.\\d*?[1-9])0+$|\\.0+$", "$1"));
    List<String> series = List.copyOf(colours.keySet());
    double barWidth =
        Math.min(44, 0.78 * (canvas.x(1) - canvas.x(0)) / groups.size() / series.size());
    int index = 0;
    for (Map.Entry<String, Map<String, Bar>> group : groups.entrySet()) {
      double middle = (index++ + 0.5) / groups.size();
      canvas.tick(middle, fitted(group.getKey(), (canvas.x(1) - canvas.x(0)) / groups.size()));
      group
          .getValue()
          .forEach(
              (name, bar) -> {
                double left =
                    canvas.x(middle) + (series.indexOf(name) - series.size() / 2.0) * barWidth;
                draw(canvas, up, left, barWidth - 2, group.getKey(), name, bar);
              });
    }
    if (reference > 0) {
      double y = canvas.y(up.position(reference));
      canvas.line(canvas.x(0), y, canvas.x(1), y, "stroke=\"#596070\" stroke-dasharray=\"5 4\"");
    }
    return canvas.finish();
  }

  /** A long name loses its middle, so that it stays clear of its neighbours. */
  private static String fitted(String name, double width) {
    int half = Math.max(2, (int) (width / Canvas.LETTER_WIDTH - 1) / 2);
    return name.length() <= 2 * half + 1
        ? name
        : name.substring(0, half) + "…" + name.substring(name.length() - half);
  }

  private void draw(
      Canvas canvas, Axis up, double left, double width, String group, String series, Bar bar) {
    String label = group + ", " + series + ": ";
    Estimate height = bar.height();
    String fill = "fill=\"" + colours.get(series) + "\"";
    double solid = height.value() - bar.paleTop();
    double top = canvas.y(up.position(height.value()));
    double split = canvas.y(up.position(solid));
    canvas.rectangle(left, split, width, canvas.y(0) - split, fill, label + format.apply(solid));
    if (bar.paleTop() > 0) {
      canvas.rectangle(
          left,
          top,
          width,
          split - top,
          fill + " opacity=\"0.35\"",
          label + format.apply(bar.paleTop()));
    } else if (width >= 26 && canvas.y(0) - canvas.y(up.position(height.low())) > 22) {
      canvas.text(
          left + width / 2,
          canvas.y(0) - 7,
          format.apply(solid),
          "text-anchor=\"middle\" font-size=\"10.5\" font-weight=\"600\" fill=\"#fff\"");
    }
    if (height.high() > height.low()) {
      double x = left + width / 2;
      canvas.line(
          x,
          canvas.y(up.position(height.low())),
          x,
          canvas.y(up.position(height.high())),
          "stroke=\"#1f2430\" stroke-width=\"1.4\"");
    }
  }
}
