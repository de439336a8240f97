package dev.cipolla.databases.oracle.eval;

import dev.cipolla.eval.common.Unknown;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A format of TO_CHAR for numbers, made of FM, a dollar sign, 9, 0, and group and point marks. */
record NumberModel(boolean compact, String currency, String whole, boolean point, String fraction) {
  private static final Pattern FORMAT = Pattern.compile("(FM)?(\\$?)([90][90,G]*)?([.D]([90]*))?");

  static NumberModel of(String format) throws SQLException {
    Matcher parts = FORMAT.matcher(format.toUpperCase(Locale.ROOT));
    if (!parts.matches() || (parts.group(3) == null && parts.group(4) == null)) {
      throw Unknown.value("a number format with other elements than FM $ 9 0 , . G D");
    }
    return new NumberModel(
        parts.group(1) != null,
        parts.group(2),
        Objects.requireNonNullElse(parts.group(3), "").replace('G', ','),
        parts.group(4) != null,
        Objects.requireNonNullElse(parts.group(5), ""));
  }

  String write(BigDecimal number) throws SQLException {
    BigDecimal rounded = number.abs().setScale(fraction.length(), RoundingMode.HALF_UP);
    if (rounded.signum() == 0 && number.signum() < 0) {
      throw Unknown.value("a negative number that its format rounds to zero");
    }
    String plain = rounded.toPlainString();
    int end = fraction.isEmpty() ? plain.length() : plain.indexOf('.');
    String decimals = plain.substring(Math.min(end + 1, plain.length()));
    while (compact && decimals.endsWith("0") && decimals.length() > fraction.lastIndexOf('0') + 1) {
      decimals = decimals.substring(0, decimals.length() - 1);
    }
    String digits = plain.startsWith("0") && !decimals.isEmpty() ? "" : plain.substring(0, end);
    String places = whole.replace(",", "");
    int width = 1 + currency.length() + whole.length() + (point ? 1 : 0) + fraction.length();
    if (digits.length() > places.length()) {
      return "#".repeat(width);
    }
    int zeros = places.contains("0") ? places.length() - places.indexOf('0') - digits.length() : 0;
    String text =
        (number.signum() < 0 ? "-" : "")
            + currency
            + grouped("0".repeat(Math.max(zeros, 0)) + digits)
            + (point ? "." : "")
            + decimals;
    return compact ? text : " ".repeat(width - text.length()) + text;
  }

  private String grouped(String digits) {
    StringBuilder text = new StringBuilder();
    int left = digits.length();
    for (int i = whole.length() - 1; left > 0; i--) {
      text.append(whole.charAt(i) == ',' ? ',' : digits.charAt(--left));
    }
    return text.reverse().toString();
  }
}
