package dev.cipolla.databases.mysql.json;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads a number as MySQL's JSON parser does: it gathers about 17 digits in a double, and scales
 * that by one power of ten. Past 15 digits the result is often not the nearest double.
 */
final class JsonDoubles {
  private static final int LARGEST_POWER = 308;
  private static final int GATHERED_DIGITS = 17;
  private static final int EXACT_BITS = 53;

  private JsonDoubles() {}

  /** Takes the three parts as written. Gives an infinity for a number that is too large. */
  static double parse(String whole, @Nullable String fraction, @Nullable String exponent) {
    boolean negative = whole.startsWith("-");
    String digits =
        whole.substring(negative ? 1 : 0) + (fraction == null ? "" : fraction.substring(1));
    int point = whole.length() - (negative ? 1 : 0);
    BigInteger exact = BigInteger.ZERO;
    int at = 0;
    int counted = -1;
    for (; at < digits.length(); at++) {
      BigInteger next =
          exact.multiply(BigInteger.TEN).add(BigInteger.valueOf(digits.charAt(at) - '0'));
      boolean full =
          at < point
              ? (negative ? next.negate().bitLength() + 1 : next.bitLength()) > Long.SIZE
              : exact.bitLength() > EXACT_BITS;
      if (full) {
        break;
      }
      exact = next;
      counted += at < point || exact.signum() != 0 ? 1 : 0;
    }
    double number = exact.doubleValue();
    for (; at < digits.length() && (at < point || counted < GATHERED_DIGITS); at++) {
      number = number * 10 + (digits.charAt(at) - '0');
      counted += at < point ? 0 : 1;
    }
    double power =
        (exponent == null ? 0 : Double.parseDouble(exponent.substring(1))) - (at - point);
    if (power > LARGEST_POWER) {
      return Double.POSITIVE_INFINITY;
    }
    double scaled =
        power < -LARGEST_POWER
            ? scale(scale(number, -LARGEST_POWER), power + LARGEST_POWER)
            : scale(number, power);
    return negative ? -scaled : scaled;
  }

  private static double scale(double number, double power) {
    if (power < -LARGEST_POWER) {
      return 0;
    }
    double factor = Double.parseDouble("1e" + (int) Math.abs(power));
    return power < 0 ? number / factor : number * factor;
  }
}
