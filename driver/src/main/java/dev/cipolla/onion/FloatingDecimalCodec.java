package dev.cipolla.onion;

import dev.cipolla.value.Position;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Decimals whose point floats, as a signed count of exponent and 40 digits. */
final class FloatingDecimalCodec implements Codec {
  private static final int DIGITS = 40;
  private static final int MAX_EXPONENT = 130;
  private static final BigInteger UNIT = BigInteger.TEN.pow(DIGITS);
  private static final BigInteger MAX =
      UNIT.multiply(BigInteger.valueOf(2 * MAX_EXPONENT + 1)).subtract(BigInteger.ONE);
  private static final Range RANGE = new Range(MAX.negate(), MAX);

  @Override
  public int width() {
    return RANGE.width();
  }

  @Override
  public int orderBits() {
    return RANGE.bits();
  }

  @Override
  public byte @Nullable [] encode(Object value) {
    BigDecimal number = NumberCodec.decimal(value).stripTrailingZeros();
    if (number.signum() == 0) {
      return RANGE.encode(0);
    }
    if (number.precision() > DIGITS || Math.abs(exponent(number)) > MAX_EXPONENT) {
      return null;
    }
    BigInteger digits =
        number.unscaledValue().abs().multiply(BigInteger.TEN.pow(DIGITS - number.precision()));
    BigInteger rank =
        UNIT.multiply(BigInteger.valueOf(exponent(number) + MAX_EXPONENT)).add(digits);
    return RANGE.encode(number.signum() < 0 ? rank.negate() : rank);
  }

  @Override
  public Object decode(byte[] bytes) {
    return number(RANGE.decode(bytes));
  }

  @Override
  public Position below(Object constant) {
    BigDecimal floor =
        NumberCodec.decimal(constant).round(new MathContext(DIGITS, RoundingMode.FLOOR));
    boolean negative = floor.signum() < 0;
    if (exponent(floor) > MAX_EXPONENT) {
      return negative ? new Position.BeforeAll() : new Position.After(number(MAX));
    }
    if (exponent(floor) < -MAX_EXPONENT) {
      return new Position.After(negative ? BigDecimal.valueOf(-1, MAX_EXPONENT) : BigDecimal.ZERO);
    }
    return new Position.After(floor);
  }

  private static int exponent(BigDecimal number) {
    return number.precision() - number.scale() - 1;
  }

  private static BigDecimal number(BigInteger rank) {
    BigInteger[] parts = rank.divideAndRemainder(UNIT);
    int exponent = parts[0].abs().intValue() - MAX_EXPONENT;
    BigDecimal number = new BigDecimal(parts[1], DIGITS - 1 - exponent).stripTrailingZeros();
    return number.scale() < 0 ? number.setScale(0) : number;
  }
}
