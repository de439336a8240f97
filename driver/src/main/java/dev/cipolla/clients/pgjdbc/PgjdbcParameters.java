package dev.cipolla.clients.pgjdbc;

import dev.cipolla.databases.postgresql.eval.PgErrors;
import dev.cipolla.databases.postgresql.eval.PgInput;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.Parameters;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.TimestampUtils;
import org.postgresql.util.PGobject;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/**
 * The types and values that pgjdbc gives parameters. JDBC's own dates and times go as text without
 * a type.
 */
final class PgjdbcParameters implements Parameters {
  private static final Map<Class<?>, String> ELEMENTS =
      Map.of(
          String[].class,
          "varchar",
          Integer[].class,
          "int4",
          int[].class,
          "int4",
          Long[].class,
          "int8",
          long[].class,
          "int8",
          UUID[].class,
          "uuid");

  private final BaseConnection connection;
  private final TimestampUtils dates;
  private final SqlType string;

  private PgjdbcParameters(BaseConnection connection) {
    this.connection = connection;
    this.dates =
        new TimestampUtils(
            true, () -> Objects.requireNonNull(connection.getQueryExecutor().getTimeZone()));
    this.string = connection.getStringVarcharFlag() ? PgTypes.VARCHAR : PgTypes.UNKNOWN;
  }

  static Parameters of(Connection raw) throws SQLException {
    return new PgjdbcParameters(raw.unwrap(BaseConnection.class));
  }

  @Override
  public Value natural(@Nullable Object value, @Nullable Calendar calendar) throws SQLException {
    if (value == null) {
      return Value.NULL;
    } else if (value instanceof String || value instanceof Character) {
      return text(string, value.toString());
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof Boolean) {
      return Value.of(value);
    } else if (value instanceof byte[] bytes) {
      return new Value(PgTypes.BYTEA, bytes.clone());
    } else if (value instanceof UUID) {
      return new Value(PgTypes.UUID, value);
    } else if (value instanceof PGobject object) {
      return read(
          object.getValue(),
          PgTypes.parse(
              object.getType().matches("\\w+")
                  ? object.getType().replaceFirst("^_(.*)", "$1[]")
                  : quoted(object.getType()),
              null));
    } else if (value instanceof Array array) {
      return new Value(PgTypes.opaque(quoted(array.getBaseTypeName()) + "[]"), array.toString());
    } else if (ELEMENTS.containsKey(value.getClass())) {
      return natural(connection.createArrayOf(ELEMENTS.get(value.getClass()), value), null);
    } else if (value instanceof Blob || value instanceof Clob) {
      throw Errors.refusal(
          "a large object in a statement on a protected table, as the server would get it in the clear",
          "Use bytea or text, with setBytes or setString.");
    }
    return temporal(value, calendar);
  }

  /** The name goes into SQL. */
  private static String quoted(String type) throws SQLException {
    if (!type.matches("[\\w .\"]+(\\[])?") || type.chars().filter(c -> c == '"').count() % 2 != 0) {
      throw Errors.refusal(
          "a parameter of a type with this name", "Pass text, and cast it in the statement.");
    }
    return type;
  }

  private static Value text(SqlType type, String text) throws SQLException {
    if (text.indexOf(0) >= 0) {
      throw PgErrors.of("22021", "invalid byte sequence for encoding \"UTF8\": 0x00");
    }
    return new Value(type, text);
  }

  private static Value number(Number number) throws SQLException {
    if (number instanceof Integer || number instanceof Long) {
      return Value.of(number);
    } else if (number instanceof Short || number instanceof Byte) {
      return new Value(PgTypes.INT2, number.longValue());
    } else if (number instanceof Double || number instanceof Float) {
      return new Value(
          number instanceof Float ? PgTypes.FLOAT4 : PgTypes.FLOAT8, number.doubleValue());
    }
    return number instanceof BigDecimal exact && exact.scale() >= 0
        ? new Value(PgTypes.NUMERIC, exact)
        : read(number.toString(), PgTypes.NUMERIC);
  }

  private static Value read(@Nullable String text, SqlType type) throws SQLException {
    return new Value(
        type,
        text == null
            ? null
            : PgInput.read(
                text,
                type,
                () -> {
                  throw Errors.refusal(
                      "a parameter of timestamptz without an offset", "Pass an OffsetDateTime.");
                }));
  }

  private Value temporal(Object value, @Nullable Calendar calendar) throws SQLException {
    if (value instanceof Timestamp moment) {
      return new Value(PgTypes.UNKNOWN, dates.toString(calendar, moment));
    } else if (value instanceof Date day) {
      return new Value(PgTypes.UNKNOWN, dates.toString(calendar, day));
    } else if (value instanceof Time time) {
      return new Value(PgTypes.UNKNOWN, dates.toString(calendar, time));
    } else if (value instanceof LocalDate day) {
      return read(dates.toString(day), PgTypes.DATE);
    } else if (value instanceof LocalTime time) {
      return read(dates.toString(time), PgTypes.TIME);
    } else if (value instanceof LocalDateTime moment) {
      return read(dates.toString(moment), PgTypes.TIMESTAMP);
    } else if (value instanceof OffsetDateTime instant) {
      return read(dates.toString(instant), PgTypes.TIMESTAMPTZ);
    } else if (value instanceof Map || value instanceof OffsetTime || value.getClass().isArray()) {
      throw Errors.refusal(
          "a parameter of "
              + value.getClass().getTypeName()
              + " in a statement on a protected table",
          "Pass it as a PGobject or a java.sql.Array.");
    }
    throw new PSQLException(
        "Can't infer the SQL type to use for an instance of "
            + value.getClass().getName()
            + ". Use setObject() with an explicit Types value to specify the type to use.",
        PSQLState.INVALID_PARAMETER_TYPE);
  }

  private SqlType typeOf(int jdbcType) {
    return switch (jdbcType) {
      case Types.TINYINT, Types.SMALLINT -> PgTypes.INT2;
      case Types.INTEGER -> PgTypes.INT4;
      case Types.BIGINT -> PgTypes.INT8;
      case Types.REAL -> PgTypes.FLOAT4;
      case Types.FLOAT, Types.DOUBLE -> PgTypes.FLOAT8;
      case Types.DECIMAL, Types.NUMERIC -> PgTypes.NUMERIC;
      case Types.CHAR -> PgTypes.BPCHAR;
      case Types.VARCHAR, Types.LONGVARCHAR -> string;
      case Types.DATE -> PgTypes.DATE;
      case Types.BOOLEAN, Types.BIT -> PgTypes.BOOLEAN;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> PgTypes.BYTEA;
      default -> SqlType.NULL;
    };
  }

  @Override
  public Value typed(@Nullable Object value, int jdbcType, int scale) throws SQLException {
    SqlType type = typeOf(jdbcType);
    if (value == null) {
      return new Value(type, null);
    } else if (jdbcType == Types.OTHER
        && !(value instanceof PGobject || value instanceof UUID || value instanceof Map)) {
      return text(PgTypes.UNKNOWN, value.toString());
    }
    try {
      return switch (type.kind()) {
        case CHAR, VARCHAR -> text(type, value.toString());
        case SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL ->
            number(converted(value, type.kind(), scale));
        case BOOLEAN ->
            read(
                value instanceof Number number
                    ? new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()
                    : value.toString(),
                type);
        default -> natural(asTime(value, jdbcType), null);
      };
    } catch (IllegalArgumentException | ClassCastException showsValue) {
      throw new PSQLException(
          "Cannot convert a parameter of "
              + value.getClass().getName()
              + " to SQL type "
              + jdbcType
              + ".",
          PSQLState.INVALID_PARAMETER_TYPE);
    }
  }

  private static Number converted(Object value, Kind kind, int scale) {
    Number number =
        value instanceof Boolean truth
            ? (Number) (truth ? 1 : 0)
            : value instanceof String text
                ? (kind.isInteger() ? (Number) Long.valueOf(text) : new BigDecimal(text))
                : (Number) value;
    return switch (kind) {
      case SMALLINT -> value instanceof String text ? Short.parseShort(text) : number.shortValue();
      case INT -> value instanceof String text ? Integer.parseInt(text) : number.intValue();
      case BIGINT -> number.longValue();
      case FLOAT -> number.floatValue();
      case DOUBLE -> number.doubleValue();
      default -> {
        BigDecimal exact =
            number instanceof Float
                ? BigDecimal.valueOf(number.doubleValue())
                : new BigDecimal(number.toString());
        yield scale < 0 ? exact : exact.setScale(scale, RoundingMode.HALF_UP);
      }
    };
  }

  /** Text, and a java.util.Date of another class, become the class that the type asks for. */
  private Object asTime(Object value, int jdbcType) throws SQLException {
    if (!(value instanceof String || value instanceof java.util.Date)) {
      return value;
    }
    long millis = value instanceof java.util.Date date ? date.getTime() : 0;
    return switch (jdbcType) {
      case Types.DATE -> value instanceof String text ? Date.valueOf(text) : new Date(millis);
      case Types.TIME -> value instanceof String text ? Time.valueOf(text) : new Time(millis);
      case Types.TIMESTAMP ->
          value instanceof String text
              ? Timestamp.valueOf(text)
              : value instanceof Timestamp ? value : new Timestamp(millis);
      default -> throw new ClassCastException();
    };
  }
}
