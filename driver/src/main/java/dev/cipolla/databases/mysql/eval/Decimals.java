package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;

/**
 * MySQL's decimal arithmetic. It keeps digits in nine words of nine, so a quotient has more
 * decimals than its type shows, and later steps see them.
 */
final class Decimals {
  private static final int WORD = 9;
  private static final int WORDS = 9;
  private static final int PRODUCT_SCALE = 36;

  private Decimals() {}

  /** The divisor is not zero. */
  static BigDecimal divide(BigDecimal dividend, BigDecimal divisor, int increment)
      throws SQLException {
    if (dividend.signum() == 0) {
      return BigDecimal.ZERO;
    }
    int words =
        Math.max(
            words(dividend.scale()) + words(divisor.scale()),
            words(dividend.scale() + divisor.scale() + increment));
    return fit(dividend.divide(divisor, words * WORD, RoundingMode.DOWN));
  }

  static BigDecimal multiply(BigDecimal left, BigDecimal right) throws SQLException {
    BigDecimal product = left.multiply(right);
    return fit(
        product.scale() > PRODUCT_SCALE
            ? product.setScale(PRODUCT_SCALE, RoundingMode.DOWN)
            : product);
  }

  /** Drops the decimals for which no word is left. */
  static BigDecimal fit(BigDecimal number) throws SQLException {
    int whole = Numbers.wholeDigits(number);
    if (whole > WORD * WORDS) {
      throw Warnings.overflow("DECIMAL");
    } else if (whole > Types.MAX_DIGITS) {
      throw Unknown.value("a decimal of more than 65 digits");
    }
    int room = (WORDS - words(whole)) * WORD;
    if (number.scale() > room && room < PRODUCT_SCALE) {
      throw Unknown.value("a decimal of more than 65 digits");
    }
    return number.scale() > room ? number.setScale(room, RoundingMode.DOWN) : number;
  }

  /** Rounds to a scale, and never gives a {@link BranchDecimal}. */
  static BigDecimal rescale(BigDecimal number, int scale) {
    BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
    return rounded instanceof BranchDecimal
        ? new BigDecimal(rounded.unscaledValue(), scale)
        : rounded;
  }

  /** The number without a negative scale. */
  static BigDecimal plain(BigDecimal number) {
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  private static int words(int digits) {
    return digits <= 0 ? 0 : (digits + WORD - 1) / WORD;
  }
}
