package dev.cipolla.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/**
 * A constant or a parameter with its type. Text without a collation takes the connection's.
 *
 * @param content of the class that {@link Kind} names
 */
public record Value(SqlType type, @Nullable Object content) {
  public static final Value NULL = new Value(SqlType.NULL, null);

  /** The digits before the point that the type of an everyday decimal has. */
  public static final int EVERYDAY_DIGITS = 12;

  private static final int MAX_DIGITS = 65;
  private static final SqlType TEXT = SqlType.of(Kind.VARCHAR).withCollation(null, 4);
  private static final SqlType BYTES = SqlType.BYTES.withCollation(null, 4);
  private static final SqlType INT = SqlType.of(Kind.INT);
  private static final SqlType UNSIGNED = SqlType.BIGINT.withUnsigned(true);

  /**
   * Types a Java value as MySQL types the literal that spells it. Types are coarse (text has no
   * length), because a plan is cached for each combination of them. An {@code Integer} is an INT
   * and a {@code Boolean} a BOOLEAN, for the databases that tell them from BIGINT. A class that
   * {@link Kind} does not name is OPAQUE.
   */
  public static Value of(@Nullable Object content) {
    if (content == null) {
      return NULL;
    } else if (content instanceof String) {
      return new Value(TEXT, content);
    } else if (content instanceof Number number) {
      return ofNumber(number);
    } else if (content instanceof Boolean truth) {
      return new Value(SqlType.of(Kind.BOOLEAN), truth ? 1L : 0L);
    } else if (content instanceof byte[]) {
      return new Value(BYTES, content);
    } else if (content instanceof LocalDate) {
      return new Value(SqlType.of(Kind.DATE), content);
    } else if (content instanceof LocalDateTime moment) {
      return new Value(SqlType.of(Kind.DATETIME, 0, moment.getNano() == 0 ? 0 : 6), content);
    } else if (content instanceof PartialDate date) {
      boolean timed = !date.time().equals(LocalTime.MIDNIGHT);
      return new Value(
          SqlType.of(timed ? Kind.DATETIME : Kind.DATE, 0, date.time().getNano() == 0 ? 0 : 6),
          content);
    } else if (content instanceof Duration time) {
      return new Value(SqlType.of(Kind.TIME, 0, time.getNano() == 0 ? 0 : 6), content);
    } else if (content instanceof LocalTime time) {
      return of(Duration.ofNanos(time.toNanoOfDay()));
    }
    return new Value(SqlType.OPAQUE, content);
  }

  private static Value ofNumber(Number number) {
    if (number instanceof Long) {
      return new Value(SqlType.BIGINT, number);
    } else if (number instanceof Integer || number instanceof Short || number instanceof Byte) {
      return new Value(INT, number.longValue());
    } else if (number instanceof BigDecimal decimal) {
      return decimal.scale() > 0 ? ofDecimal(decimal) : ofWhole(decimal.toBigInteger());
    } else if (number instanceof BigInteger whole) {
      return ofWhole(whole);
    } else if (number instanceof Double || number instanceof Float) {
      return new Value(SqlType.of(Kind.DOUBLE), number.doubleValue());
    }
    return new Value(SqlType.OPAQUE, number);
  }

  private static Value ofWhole(BigInteger whole) {
    if (whole.bitLength() < Long.SIZE) {
      return new Value(SqlType.BIGINT, whole.longValue());
    }
    return whole.signum() > 0 && whole.bitLength() == Long.SIZE
        ? new Value(UNSIGNED, whole)
        : ofDecimal(new BigDecimal(whole));
  }

  private static Value ofDecimal(BigDecimal decimal) {
    boolean everyday = decimal.precision() - decimal.scale() <= EVERYDAY_DIGITS;
    int digits = everyday ? EVERYDAY_DIGITS + decimal.scale() : MAX_DIGITS;
    return new Value(SqlType.of(Kind.DECIMAL, digits, decimal.scale()), decimal);
  }

  @Override
  public String toString() {
    return "Value[" + type.kind() + "]";
  }
}
