package dev.cipolla.databases.mysql.eval;

import java.math.BigDecimal;

/**
 * The number at the start of a text, as MySQL reads it.
 *
 * @param digits the number's own characters; empty if there is none
 * @param clean true if only white space follows it
 */
record NumberText(String digits, boolean clean) {
  private static final int LARGEST_EXPONENT = 400;

  static NumberText of(String text, boolean wholeOnly) {
    int start = 0;
    while (start < text.length() && (text.charAt(start) == ' ' || text.charAt(start) == '\t')) {
      start++;
    }
    int first = skipSign(text, start);
    int end = skipDigits(text, first);
    boolean found = end > first;
    if (!wholeOnly && text.startsWith(".", end) && (found || skipDigits(text, end + 1) > end + 1)) {
      end = skipDigits(text, end + 1);
      found = true;
    }
    if (!found) {
      return new NumberText("", text.isBlank());
    }
    if (!wholeOnly && text.regionMatches(true, end, "e", 0, 1)) {
      int exponent = skipSign(text, end + 1);
      end = skipDigits(text, exponent) > exponent ? skipDigits(text, exponent) : end;
    }
    return new NumberText(text.substring(start, end), text.substring(end).isBlank());
  }

  private static int skipSign(String text, int at) {
    return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
  }

  static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }

  boolean isEmpty() {
    return digits.isEmpty();
  }

  double real() {
    return isEmpty() ? 0 : Double.parseDouble(digits);
  }

  /** The exact number, but with an absurd exponent brought to one that is merely out of range. */
  BigDecimal decimal() {
    double real = real();
    if (Double.isInfinite(real)) {
      return BigDecimal.valueOf((long) Math.signum(real)).movePointRight(LARGEST_EXPONENT);
    }
    return real == 0 ? BigDecimal.ZERO : Decimals.plain(new BigDecimal(digits));
  }
}
