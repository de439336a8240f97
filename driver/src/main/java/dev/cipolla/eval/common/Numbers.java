package dev.cipolla.eval.common;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Moves between the Java classes of exact numbers. */
public final class Numbers {
  public static final Cast TO_DECIMAL = (value, context) -> decimal(value);

  private Numbers() {}

  /** A {@code Long}, {@code BigInteger} or {@code BigDecimal} as the last. */
  public static BigDecimal decimal(Object number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    return number instanceof Long whole
        ? BigDecimal.valueOf(whole)
        : new BigDecimal((BigInteger) number);
  }

  public static BigInteger big(Object whole) {
    return whole instanceof BigInteger big ? big : BigInteger.valueOf((Long) whole);
  }

  /** A {@code Long} where that can hold the number. */
  public static Object narrow(BigInteger whole) {
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }

  /** The unsigned number that has these 64 bits. */
  public static Object unsigned(long bits) {
    return bits >= 0
        ? (Object) bits
        : BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1);
  }

  /** The digits before the point; zero or less for a number below one. */
  public static int wholeDigits(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale();
  }
}
