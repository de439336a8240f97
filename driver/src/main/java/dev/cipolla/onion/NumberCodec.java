package dev.cipolla.onion;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Integers and decimals with a fixed point, as a count of their smallest unit. */
final class NumberCodec implements Codec {
  private final Range range;
  private final int scale;
  private final boolean decimalColumn;
  private final int columnScale;

  NumberCodec(SqlType type, SqlType columnType) {
    range = range(type);
    scale = type.scale();
    decimalColumn = columnType.kind() == Kind.DECIMAL;
    columnScale = columnType.scale();
  }

  static Range range(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> new Range(0, 1);
      case YEAR -> new Range(0, 2155);
      case BIT -> binary((int) Math.max(1, type.length()), true);
      case TINYINT -> binary(8, type.unsigned());
      case SMALLINT -> binary(16, type.unsigned());
      case MEDIUMINT -> binary(24, type.unsigned());
      case INT -> binary(32, type.unsigned());
      case BIGINT -> binary(64, type.unsigned());
      default -> {
        BigInteger max = BigInteger.TEN.pow((int) type.length()).subtract(ONE);
        yield new Range(max.negate(), max);
      }
    };
  }

  private static Range binary(int bits, boolean unsigned) {
    BigInteger min = unsigned ? ZERO : ONE.shiftLeft(bits - 1).negate();
    return new Range(min, min.add(ONE.shiftLeft(bits)).subtract(ONE));
  }

  static BigDecimal decimal(Object number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    return number instanceof BigInteger big
        ? new BigDecimal(big)
        : BigDecimal.valueOf((Long) number);
  }

  @Override
  public int width() {
    return range.width();
  }

  @Override
  public int orderBits() {
    return range.bits();
  }

  @Override
  public byte @Nullable [] encode(Object value) {
    if (scale == 0 && value instanceof Long whole) {
      return range.encode(whole);
    }
    BigDecimal exact = decimal(value);
    BigDecimal rounded = exact.setScale(scale, RoundingMode.FLOOR);
    return rounded.compareTo(exact) == 0 ? range.encode(rounded.unscaledValue()) : null;
  }

  @Override
  public Object decode(byte[] bytes) {
    if (!decimalColumn && scale == 0 && range.isSmall()) {
      return range.decodeSmall(bytes);
    }
    BigDecimal number =
        range.isSmall()
            ? BigDecimal.valueOf(range.decodeSmall(bytes), scale)
            : new BigDecimal(range.decode(bytes), scale);
    // Only a cell that was moved from a finer column of the join group has digits to lose.
    if (decimalColumn) {
      return number.setScale(columnScale, RoundingMode.FLOOR);
    }
    BigInteger whole = number.toBigInteger();
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }

  @Override
  public List<Object> ends() {
    return List.of(new BigDecimal(range.min(), scale), new BigDecimal(range.max(), scale));
  }

  @Override
  public Position below(Object constant) {
    BigInteger units = decimal(constant).setScale(scale, RoundingMode.FLOOR).unscaledValue();
    return units.compareTo(range.min()) < 0
        ? new Position.BeforeAll()
        : new Position.After(new BigDecimal(units.min(range.max()), scale));
  }
}
