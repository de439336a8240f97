package dev.cipolla.jmeter.report;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers as the report shows them, whatever the locale. */
public final class Format {
  /** Stands for a figure that was not measured. */
  public static final String NONE = "–";

  private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F]");

  private Format() {}

  /** Three significant digits, or all whole digits: 0.0412, 4.12, 4,123. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return NONE;
    }
    return Math.abs(value) >= 99.95 || value == 0
        ? count(Math.round(value))
        : new BigDecimal(String.format(Locale.ROOT, "%.2e", value)).toPlainString();
  }

  /** Milliseconds that may be next to nothing, to a microsecond at most. */
  public static String millis(double value) {
    return Math.abs(value) < 0.1
        ? BigDecimal.valueOf(Math.round(1000 * value), 3).toPlainString()
        : number(value);
  }

  public static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  public static String percent(double fraction) {
    return Math.round(100 * fraction) + "%";
  }

  public static String finePercent(double fraction) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
  }

  /** A change with its sign: +5%. */
  public static String change(double fraction) {
    long percent = Math.round(100 * fraction);
    return (percent > 0 ? "+" : percent < 0 ? "−" : "") + Math.abs(percent) + "%";
  }

  public static String times(double factor) {
    return String.format(Locale.ROOT, "%.2f×", factor);
  }

  public static String bytes(long bytes) {
    return number(bytes / (double) (1 << 20)) + " MiB";
  }

  public static String duration(double seconds) {
    long whole = Math.round(seconds);
    return whole < 60
        ? String.format(Locale.ROOT, "%.1f s", seconds)
        : whole / 60 + " min " + whole % 60 + " s";
  }

  /** Text made safe for HTML, SVG and XML. */
  public static String escape(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll("?")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  /** Text that stays text on one line of Markdown. */
  static String markdown(String text) {
    return text.replaceAll("[\\\\|*`<]|&(?=#?\\w+;)|(?<=])\\(", "\\\\$0").replaceAll("\\R", " ");
  }
}
