package dev.cipolla.jmeter.report;

import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;

/**
 * The frame of an SVG chart: title, legend, axes and grid. Text stays text, so a report needs no
 * fonts on the machine that writes it, and no script in the browser.
 */
final class Canvas {
  static final double LETTER_WIDTH = 6.6;

  private static final int LEFT = 56;
  private static final int RIGHT = 14;
  private static final int BOTTOM = 42;

  private final StringBuilder svg = new StringBuilder();
  private final int width;
  private final int height;
  private int top = 30;

  Canvas(String title, int width, int height) {
    this.width = width;
    this.height = height;
    svg.append(
        String.format(
            Locale.ROOT,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%1$d\" height=\"%2$d\" role=\"img\" aria-label=\"%s\""
                + " font-family=\"system-ui,sans-serif\" font-size=\"12\" fill=\"#596070\"><rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            width,
            height,
            Format.escape(title)));
    text(0, 14, title, "font-size=\"13.5\" font-weight=\"600\" fill=\"#1f2430\"");
  }

  /** Names each colour, in as many lines as it takes. */
  void legend(Map<String, String> colours) {
    double x = 0;
    for (Map.Entry<String, String> entry : colours.entrySet()) {
      double length = 28 + LETTER_WIDTH * entry.getKey().length();
      if (x > 0 && x + length > width + 12) {
        x = 0;
        top += 17;
      }
      rectangle(x, top - 5, 10, 10, "rx=\"2\" fill=\"" + entry.getValue() + "\"", "");
      text(x + 14, top + 4, entry.getKey(), "");
      x += length;
    }
    top += 22;
  }

  void verticalAxis(Axis axis, String label, DoubleFunction<String> format) {
    for (double tick : axis.ticks()) {
      double y = y(axis.position(tick));
      line(x(0), y, x(1), y, "stroke=\"#e6e8ee\"");
      text(LEFT - 7, y + 4, format.apply(tick), "text-anchor=\"end\"");
    }
    text(-y(0.5), 11, label, "text-anchor=\"middle\" transform=\"rotate(-90)\"");
    line(x(0), y(0), x(1), y(0), "stroke=\"#9aa1af\"");
  }

  void horizontalAxis(Axis axis, String label) {
    axis.ticks().forEach(tick -> tick(axis.position(tick), Axis.label(tick)));
    text(x(0.5), height - 6, label, "text-anchor=\"middle\"");
  }

  void tick(double position, String label) {
    line(x(position), y(0), x(position), y(0) + 4, "stroke=\"#9aa1af\"");
    text(x(position), y(0) + 18, label, "text-anchor=\"middle\"");
  }

  double x(double position) {
    return LEFT + position * (width - LEFT - RIGHT);
  }

  double y(double position) {
    return height - BOTTOM - position * (height - BOTTOM - top);
  }

  void line(double x1, double y1, double x2, double y2, String style) {
    svg.append(
        String.format(Locale.ROOT, "<path d=\"M%.1f %.1fL%.1f %.1f\" %s/>", x1, y1, x2, y2, style));
  }

  void rectangle(double x, double y, double w, double h, String style, String tooltip) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s>%s</rect>\n",
            x,
            y,
            w,
            h,
            style,
            tooltip(tooltip)));
  }

  void circle(double x, double y, double radius, String style, String tooltip) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" %s>%s</circle>\n",
            x,
            y,
            radius,
            style,
            tooltip(tooltip)));
  }

  void text(double x, double y, String text, String style) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n",
            x,
            y,
            style,
            Format.escape(text)));
  }

  String finish() {
    return svg + "</svg>\n";
  }

  private static String tooltip(String text) {
    return text.isEmpty() ? "" : "<title>" + Format.escape(text) + "</title>";
  }
}
