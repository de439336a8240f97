package dev.cipolla.plan.split;

import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The values of a column's type, numbered in their order.
 *
 * @param isWhole false if the type has further values beyond both ends
 */
record Domain(
    BigInteger least, BigInteger most, Function<BigInteger, Object> values, boolean isWhole) {
  private static final LocalDate FIRST_DAY = LocalDate.of(1000, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(9000, 1, 1);

  /** Null for a type that is not of numbers, dates or times. */
  static @Nullable Domain of(SqlType type) {
    return switch (type.kind()) {
      case TINYINT -> integers(8, type);
      case SMALLINT -> integers(16, type);
      case MEDIUMINT -> integers(24, type);
      case INT -> integers(32, type);
      case BIGINT -> integers(64, type);
      case DECIMAL -> {
        BigInteger most = BigInteger.TEN.pow((int) type.length()).subtract(BigInteger.ONE);
        yield type.length() == 0
            ? null
            : new Domain(
                type.unsigned() ? BigInteger.ZERO : most.negate(),
                most,
                units -> new BigDecimal(units, type.scale()),
                true);
      }
      case DOUBLE -> {
        // The bits of a positive double rise with its value.
        BigInteger most = BigInteger.valueOf(Double.doubleToLongBits(Double.MAX_VALUE));
        yield new Domain(
            most.negate(),
            most,
            bits -> bits.signum() * Double.longBitsToDouble(bits.abs().longValue()),
            true);
      }
      case DATE -> dates(ChronoUnit.DAYS, LocalDateTime::toLocalDate);
      case DATETIME, TIMESTAMP -> dates(ChronoUnit.SECONDS, time -> time);
      default -> null;
    };
  }

  private static Domain integers(int bits, SqlType type) {
    BigInteger count = BigInteger.ONE.shiftLeft(bits);
    BigInteger least = type.unsigned() ? BigInteger.ZERO : count.shiftRight(1).negate();
    return new Domain(
        least,
        least.add(count).subtract(BigInteger.ONE),
        number -> bits == Long.SIZE && type.unsigned() ? number : (Object) number.longValue(),
        true);
  }

  private static Domain dates(ChronoUnit unit, Function<LocalDateTime, Object> value) {
    LocalDateTime first = FIRST_DAY.atStartOfDay();
    return new Domain(
        BigInteger.ZERO,
        BigInteger.valueOf(unit.between(first, LAST_DAY.atStartOfDay())),
        steps -> value.apply(first.plus(steps.longValue(), unit)),
        false);
  }
}
