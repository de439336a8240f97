package dev.cipolla.eval.common;

import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The values of an integer or DECIMAL type: the multiples of 10^-scale from least to most. */
public record Range(BigDecimal least, BigDecimal most, int scale, boolean integer) {
  public static Range of(SqlType type) {
    if (type.kind() == Kind.DECIMAL) {
      BigDecimal most =
          new BigDecimal(
              BigInteger.TEN.pow((int) type.length()).subtract(BigInteger.ONE), type.scale());
      return new Range(
          type.unsigned() ? BigDecimal.valueOf(0, type.scale()) : most.negate(),
          most,
          type.scale(),
          false);
    }
    int bits =
        switch (type.kind()) {
          case BOOLEAN, TINYINT -> 8;
          case SMALLINT, YEAR -> 16;
          case MEDIUMINT -> 24;
          case INT -> 32;
          case BIT -> (int) type.length();
          default -> 64;
        };
    boolean unsigned = type.unsigned() || type.kind() == Kind.BIT;
    BigDecimal count = new BigDecimal(BigInteger.ONE.shiftLeft(unsigned ? bits : bits - 1));
    return new Range(
        unsigned ? BigDecimal.ZERO : count.negate(), count.subtract(BigDecimal.ONE), 0, true);
  }

  /** Gives no subclass of BigDecimal, since the result may be stored and handed out. */
  public BigDecimal round(BigDecimal number) {
    BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
    return rounded.getClass() == BigDecimal.class
        ? rounded
        : new BigDecimal(rounded.unscaledValue(), scale);
  }

  public boolean holds(BigDecimal number) {
    return number.compareTo(least) >= 0 && number.compareTo(most) <= 0;
  }

  public BigDecimal clamp(BigDecimal number) {
    return number.max(least).min(most);
  }

  /** A number of this range in the class of its type. */
  public Object value(BigDecimal number) {
    if (!integer) {
      return number;
    }
    return number.precision() < 19
        ? (Object) number.longValue()
        : Numbers.narrow(number.toBigInteger());
  }

  public Position locate(BigDecimal number) {
    if (number.compareTo(least) < 0) {
      return new Position.BeforeAll();
    }
    BigDecimal floor = number.min(most).setScale(scale, RoundingMode.FLOOR);
    return floor.compareTo(number) == 0
        ? new Position.At(value(floor))
        : new Position.After(value(floor));
  }
}
