package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads values as numbers and booleans. Connector/J cuts fractions off, and H2 rounds them. */
public class NumberGetters {
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");
  private static final Pattern FRACTION = Pattern.compile("-?\\d*\\.\\d*|.*[eE].*");
  private static final Set<String> TRUE = Set.of("y", "yes", "t", "true");
  private static final Set<String> FALSE = Set.of("n", "no", "f", "false");

  private final DriverOptions options;
  private final boolean printed;

  /** {@code printed} is true where the server sends floating-point numbers as text. */
  public NumberGetters(DriverOptions options, boolean printed) {
    this.options = options;
    this.printed = printed;
  }

  /** A number as it would have arrived from the server. */
  public Number received(SqlType type, Number value) {
    if (value instanceof BigDecimal decimal) {
      // CASE gives the decimals of the branch that was taken, which may be fewer than its type's.
      return !options.has(Habit.ROUNDS_TO_COLUMN_SCALE)
              || type.scale() < 0
              || decimal.scale() < type.scale()
          ? decimal
          : decimal.setScale(type.scale(), RoundingMode.HALF_UP);
    } else if (printed
        && value instanceof Double
        && (type.kind() == Kind.FLOAT || type.scale() >= 0)) {
      return Double.parseDouble(Text.of(value, type));
    }
    return value;
  }

  public boolean bool(ResultColumn column, Object value) throws SQLException {
    if (value instanceof String || value instanceof byte[]) {
      String word = Text.of(value, column.type()).toLowerCase(Locale.ROOT);
      if (TRUE.contains(word) || FALSE.contains(word)) {
        return TRUE.contains(word);
      }
    }
    Number number = number(column, value, Boolean.class);
    if (!options.has(Habit.NEGATIVE_IS_FALSE)) {
      return number.doubleValue() != 0;
    }
    return number.doubleValue() > 0 || number.doubleValue() == -1;
  }

  public byte toByte(ResultColumn column, Object value) throws SQLException {
    if (options.has(Habit.BYTE_OF_STRING)
        && (column.type().kind().isText() || column.type().kind().isBinary())) {
      // The one byte of a string, not the number that it spells.
      byte[] bytes =
          value instanceof byte[] given ? given : value.toString().getBytes(StandardCharsets.UTF_8);
      if (bytes.length > 1 ? options.checksRanges : bytes.length == 0 && !options.emptyIsZero) {
        throw Misuse.outOfRange(column, Byte.class);
      } else if (bytes.length > 0) {
        return bytes[0];
      }
    }
    if (column.type().kind() == Kind.BIT && value instanceof Long bits && bits >> Byte.SIZE == 0) {
      return bits.byteValue();
    }
    return (byte) whole(column, value, Byte.MAX_VALUE, Byte.class);
  }

  public short toShort(ResultColumn column, Object value) throws SQLException {
    if (column.type().kind() == Kind.BIT && value instanceof Long bits && bits >> Short.SIZE == 0) {
      return bits.shortValue();
    }
    return (short) whole(column, value, Short.MAX_VALUE, Short.class);
  }

  public int toInt(ResultColumn column, Object value) throws SQLException {
    if (value instanceof Long number
        && (number == number.intValue()
            || (column.type().kind() == Kind.BIT && number >> Integer.SIZE == 0))) {
      return number.intValue();
    }
    return (int) whole(column, value, Integer.MAX_VALUE, Integer.class);
  }

  public long toLong(ResultColumn column, Object value) throws SQLException {
    if (value instanceof Long || column.type().kind() == Kind.BIT) {
      return ((Number) value).longValue();
    }
    return whole(column, value, Long.MAX_VALUE, Long.class);
  }

  public float toFloat(ResultColumn column, Object value) throws SQLException {
    float narrow = number(column, value, Float.class).floatValue();
    if (Float.isInfinite(narrow) && options.has(Habit.CHECKS_FLOAT_RANGE) && options.checksRanges) {
      throw Misuse.outOfRange(column, Float.class);
    }
    return narrow;
  }

  public double toDouble(ResultColumn column, Object value) throws SQLException {

    return number(column, value, Double.class).doubleValue();
  }

  public BigDecimal toDecimal(ResultColumn column, Object value) throws SQLException {
    BigDecimal decimal = decimal(column, number(column, value, BigDecimal.class));

    return options.has(Habit.ONE_NUMBER_TYPE)
        ? decimal.setScale(Math.max(decimal.stripTrailingZeros().scale(), 0))
        : decimal;
  }

  private long whole(ResultColumn column, Object value, long max, Class<?> target)
      throws SQLException {
    Number number = number(column, value, target);
    if (number instanceof Long exact && exact <= max && exact >= -max - 1) {
      return exact;
    }
    BigDecimal decimal =
        number instanceof Double floating && Double.isFinite(floating)
            ? new BigDecimal(floating)
            : decimal(column, number);
    if (!options.has(Habit.CUTS_FRACTIONS)) {
      decimal =
          number instanceof Double floating && Math.abs(floating) < 1e18
              ? BigDecimal.valueOf(Math.round(floating))
              : decimal.setScale(0, RoundingMode.HALF_UP);
    }
    boolean fits =
        number instanceof Double floating && options.has(Habit.CUTS_FRACTIONS)
            ? floating <= (double) max && floating >= (double) (-max - 1)
            : decimal.compareTo(BigDecimal.valueOf(max)) <= 0
                && decimal.compareTo(BigDecimal.valueOf(-max - 1)) >= 0;
    if (!fits && options.checksRanges) {
      throw Misuse.outOfRange(column, target);
    }
    if (number instanceof Double && options.has(Habit.CUTS_FRACTIONS)) {
      return target == Long.class ? number.longValue() : number.intValue();
    }
    return decimal.longValue();
  }

  private BigDecimal decimal(ResultColumn column, Number number) throws SQLException {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    } else if (number instanceof BigInteger big) {
      return new BigDecimal(big);
    } else if (!(number instanceof Double || number instanceof Float)) {
      return BigDecimal.valueOf(number.longValue());
    } else if (!Double.isFinite(number.doubleValue())) {
      throw Misuse.outOfRange(column, BigDecimal.class);
    }
    boolean real = !options.has(Habit.WIDENS_FLOATS) && column.type().kind() == Kind.FLOAT;
    return real
        ? new BigDecimal(Float.toString(number.floatValue()))
        : BigDecimal.valueOf(number.doubleValue());
  }

  private Number number(ResultColumn column, Object value, Class<?> target) throws SQLException {
    if (value instanceof Number number) {
      return received(column.type(), number);
    } else if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    } else if (!(value instanceof String || value instanceof byte[])) {
      throw Misuse.unconvertible(column, target);
    }
    String text = Text.of(value, column.type());
    try {
      if (text.isEmpty() && options.emptyIsZero) {
        return 0L;
      } else if (!options.has(Habit.STRICT_NUMERALS)) {
        return new BigDecimal(text.strip());
      } else if (INTEGER.matcher(text).matches()) {
        return new BigInteger(text);
      } else if (FRACTION.matcher(text).matches()) {
        return Double.parseDouble(text);
      }
    } catch (NumberFormatException showsValue) {
      throw Misuse.unconvertible(column, target);
    }
    throw Misuse.unconvertible(column, target);
  }
}
