package dev.cipolla.jdbc;

import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Calendar;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what an application gives a setter into the value that the server would have received. */
final class Setters {
  /** No length or scale was given. */
  static final int ALL = -1;

  record Bytes(@Nullable InputStream stream, long length) {}

  record EncodedText(@Nullable InputStream stream, long length) {}

  record Characters(@Nullable Reader reader, long length) {}

  record Zoned(java.util.@Nullable Date date, @Nullable Calendar calendar) {}

  /** {@code jdbcType} is a constant of {@link Types}. */
  record Typed(@Nullable Object value, int jdbcType, int scale) {}

  private final DriverOptions options;
  private final TimeSetters times;

  /** True where the wrapped driver would write parameters into the SQL text. */
  private final boolean literals;

  private final @Nullable Parameters own;

  Setters(DriverOptions options, @Nullable Parameters own) {
    this.own = own;
    this.options = options;
    this.times = new TimeSetters(options);
    this.literals = options.has(Habit.INLINES_PARAMETERS) && !options.serverPrepares;
  }

  /** Null for what must stay unread for the wrapped driver, or only that driver understands. */
  @Nullable Value convertIfHarmless(@Nullable Object given) {
    Object value = given instanceof Typed typed ? typed.value() : given;
    boolean harmless =
        value == null
            || value instanceof String
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof byte[]
            || value instanceof Zoned
            || TimeSetters.takes(value);
    try {
      return harmless ? convert(given) : null;
    } catch (SQLException theWrappedDriverTookIt) {
      return null;
    }
  }

  Value convert(@Nullable Object value) throws SQLException {
    if (own == null) {
      return narrowed(received(value));
    } else if (value instanceof Typed typed) {
      return own.typed(unstreamed(typed.value()), typed.jdbcType(), typed.scale());
    }
    return value instanceof Zoned zoned
        ? own.natural(zoned.date(), zoned.calendar())
        : own.natural(unstreamed(value), null);
  }

  private @Nullable Object unstreamed(@Nullable Object value) throws SQLException {
    boolean streams =
        value instanceof Bytes
            || value instanceof EncodedText
            || value instanceof Characters
            || value instanceof InputStream
            || value instanceof Reader;
    return value != null && streams ? Streams.read(value, options) : value;
  }

  /** What a server with fewer kinds of values makes of one. */
  private Value narrowed(Value value) throws SQLException {
    Object content = value.content();
    if (options.has(Habit.EMPTY_IS_NULL)
        && ("".equals(content) || (content instanceof byte[] bytes && bytes.length == 0))) {
      return Value.NULL;
    } else if (!options.has(Habit.ONE_NUMBER_TYPE)) {
      return value;
    } else if (content instanceof Double number) {
      if (!Double.isFinite(number)) {
        throw Misuse.argument("A NUMBER cannot be infinite or NaN.");
      }
      boolean single = value.type().kind() == Kind.FLOAT;
      return Value.of(
          new BigDecimal(single ? Float.toString(number.floatValue()) : number.toString()));
    }
    return value.type().kind() == Kind.BOOLEAN ? Value.of(content) : value;
  }

  private Value received(@Nullable Object value) throws SQLException {
    if (value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof BigDecimal) {
      return Value.of(value);
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof Boolean truth) {
      return Value.of(options.has(Habit.TRUTH_IS_NUMBER) ? (Object) (truth ? 1L : 0L) : truth);
    } else if (value instanceof byte[] bytes) {
      return binary(bytes.clone());
    } else if (value instanceof Typed typed) {
      return typed.value() == null
          ? Value.NULL
          : typed(typed.value(), typed.jdbcType(), typed.scale());
    } else if (value instanceof Zoned zoned) {
      return zoned.date() == null
          ? Value.NULL
          : temporal(zoned.date(), times.natural(zoned.date(), zoned.calendar()));
    } else if (TimeSetters.takes(value)) {
      return temporal(value, times.natural(value, null));
    }
    boolean uuidIsText = value instanceof UUID && options.has(Habit.UUID_IS_TEXT);
    Object content = uuidIsText ? value.toString() : Streams.read(value, options);
    boolean isReader =
        value instanceof Characters || value instanceof Reader || value instanceof Clob;
    if (content instanceof String text
        && isReader
        && literals
        && options.has(Habit.INLINES_BYTES_AS_HEX)) {
      return binary(text.getBytes(StandardCharsets.UTF_8));
    }
    return content instanceof byte[] bytes ? binary(bytes) : Value.of(content);
  }

  /** Bytes may be written as a hexadecimal literal, which is a number among numbers. */
  private Value binary(byte[] bytes) {
    Value value = Value.of(bytes);
    return literals && options.has(Habit.INLINES_BYTES_AS_HEX)
        ? new Value(value.type().withUnsigned(true), bytes)
        : value;
  }

  private Value number(Number number) throws SQLException {
    if (!(number instanceof Double || number instanceof Float)) {
      return Value.of(number);
    } else if (options.has(Habit.REJECTS_NON_FINITE) && !Double.isFinite(number.doubleValue())) {
      throw Misuse.argument("A parameter is not a valid numeric or approximate numeric value");
    } else if (literals) {
      // As a literal, 1.5 is exact, and 1.0E20 is not.
      String text = number.toString();
      return Value.of(
          text.indexOf('E') < 0 ? new BigDecimal(text) : (Object) Double.parseDouble(text));
    }
    return !options.has(Habit.WIDENS_FLOATS) && number instanceof Float
        ? new Value(SqlType.of(Kind.FLOAT), number.doubleValue())
        : Value.of(number);
  }

  private Value temporal(Object given, Object converted) {
    return Value.of(literals ? TimeSetters.literal(given, converted) : converted);
  }

  private Value typed(Object value, int jdbcType, int scale) throws SQLException {
    Object result;
    try {
      result =
          switch (jdbcType) {
            case Types.BIT, Types.BOOLEAN -> truth(value, jdbcType);
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
                value instanceof String text
                    ? Integer.valueOf(text)
                    : (Object) asNumber(value).intValue();
            case Types.BIGINT ->
                value instanceof String text
                    ? Long.valueOf(text)
                    : literals ? asNumber(value) : (Object) asNumber(value).longValue();
            case Types.REAL -> asNumber(value).floatValue();
            case Types.FLOAT, Types.DOUBLE -> asNumber(value).doubleValue();
            case Types.DECIMAL, Types.NUMERIC -> decimal(value, scale);
            case Types.DATE, Types.TIME, Types.TIMESTAMP -> times.as(jdbcType, value);
            case Types.CHAR,
                Types.VARCHAR,
                Types.LONGVARCHAR,
                Types.NCHAR,
                Types.NVARCHAR,
                Types.LONGNVARCHAR,
                Types.CLOB,
                Types.NCLOB ->
                text(value, scale);
            default -> limited(value, scale);
          };
    } catch (NumberFormatException | ClassCastException showsValue) {
      result = null;
    }
    if (result == null) {
      throw Misuse.argument(
          "Cannot convert a parameter of " + value.getClass() + " to SQL type " + jdbcType + ".");
    }
    boolean isTime =
        jdbcType == Types.DATE || jdbcType == Types.TIME || jdbcType == Types.TIMESTAMP;
    return isTime ? temporal(value, result) : convert(result);
  }

  private Object truth(Object value, int jdbcType) {
    if (value instanceof String text) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "true", "y" -> true;
        case "false", "n" -> false;
        default -> new BigDecimal(text).signum() != 0;
      };
    }
    if (jdbcType == Types.BOOLEAN && !literals && options.has(Habit.BINDS_TRUTH_AS_BYTE)) {
      return (int) asNumber(value).byteValue();
    }
    boolean bits = options.has(Habit.TRUTH_IS_NUMBER) && jdbcType == Types.BIT;
    return bits ? asNumber(value).intValue() : (Object) (asNumber(value).longValue() != 0);
  }

  private static Number asNumber(Object value) {
    if (value instanceof String text) {
      return new BigDecimal(text);
    }
    return value instanceof Boolean truth ? (Number) (truth ? 1 : 0) : (Number) value;
  }

  private static BigDecimal decimal(Object value, int scale) {
    BigDecimal decimal = new BigDecimal(asNumber(value).toString());
    return scale == ALL ? decimal : decimal.setScale(scale, RoundingMode.HALF_UP);
  }

  private Object text(Object value, int length) throws SQLException {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Boolean truth && literals) {
      return truth ? "1" : "0";
    } else if (value instanceof Number || value instanceof Boolean) {
      return value.toString();
    }
    return TimeSetters.takes(value) ? times.text(value) : limited(value, length);
  }

  private static Object limited(Object value, int length) {
    if (value instanceof InputStream stream) {
      return new Bytes(stream, length);
    }
    return value instanceof Reader reader ? new Characters(reader, length) : value;
  }
}
