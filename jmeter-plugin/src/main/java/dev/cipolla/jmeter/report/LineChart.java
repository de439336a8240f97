package dev.cipolla.jmeter.report;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Lines through points, on linear or logarithmic axes. */
public final class LineChart implements Chart {
  private final String title;
  private final String xLabel;
  private final String yLabel;
  private final List<Line> lines = new ArrayList<>();
  private boolean logX;
  private boolean logY;
  private double shadedUpTo;

  /** A point; one that is marked gets a ring. */
  public record Point(double x, double y, boolean marked, String tooltip) {
    public static Point of(double x, double y) {
      return new Point(x, y, false, Format.number(x) + ", " + Format.number(y));
    }
  }

  private record Line(String name, String colour, List<Point> points) {}

  public LineChart(String title, String xLabel, String yLabel) {
    this.title = title;
    this.xLabel = xLabel;
    this.yLabel = yLabel;
  }

  public LineChart logarithmic(boolean x, boolean y) {
    logX = x;
    logY = y;
    return this;
  }

  /** Shades the plot from its left edge to the given x. */
  public LineChart shade(double upTo) {
    shadedUpTo = upTo;
    return this;
  }

  public LineChart line(String name, String colour, List<Point> points) {
    lines.add(new Line(name, colour, points));
    return this;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public String svg(int width, int height) {
    Axis across = axis(Point::x, logX);
    Axis up = axis(Point::y, logY);
    Canvas canvas = new Canvas(title, width, height);
    Map<String, String> legend = new LinkedHashMap<>();
    lines.forEach(line -> legend.put(line.name(), line.colour()));
    canvas.legend(legend);
    if (shadedUpTo > 0) {
      canvas.rectangle(
          canvas.x(0),
          canvas.y(1),
          canvas.x(across.position(shadedUpTo)) - canvas.x(0),
          canvas.y(0) - canvas.y(1),
          "fill=\"#f3eef1\"",
          "Left out");
    }
    canvas.verticalAxis(up, yLabel, Axis::label);
    canvas.horizontalAxis(across, xLabel);
    for (Line line : lines) {
      String stroke =
          "stroke=\"" + line.colour() + "\" stroke-width=\"1.8\" stroke-linecap=\"round\"";
      double[] xs =
          line.points().stream().mapToDouble(p -> canvas.x(across.position(p.x()))).toArray();
      double[] ys = line.points().stream().mapToDouble(p -> canvas.y(up.position(p.y()))).toArray();
      for (int i = 1; i < xs.length; i++) {
        canvas.line(xs[i - 1], ys[i - 1], xs[i], ys[i], stroke);
      }
      for (int i = 0; i < xs.length && xs.length <= 60; i++) {
        Point point = line.points().get(i);
        canvas.circle(
            xs[i],
            ys[i],
            point.marked() ? 5 : 2.4,
            point.marked() ? "fill=\"#fff\" " + stroke : "fill=\"" + line.colour() + "\"",
            line.name() + ": " + point.tooltip());
      }
    }
    return canvas.finish();
  }

  private Axis axis(ToDoubleFunction<Point> coordinate, boolean logarithmic) {
    DoubleSummaryStatistics range =
        lines.stream()
            .flatMap(line -> line.points().stream())
            .mapToDouble(coordinate)
            .filter(v -> v > 0)
            .summaryStatistics();
    return logarithmic
        ? Axis.logarithmic(range.getMin(), range.getMax())
        : Axis.linear(range.getMax());
  }
}
