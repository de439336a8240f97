package dev.cipolla.dialect;

import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Moves the driver's values through JDBC's standard getters and setters. */
public final class JdbcValues {
  private JdbcValues() {}

  public static @Nullable Object read(ResultSet rows, int column, SqlType type)
      throws SQLException {
    return switch (type.kind()) {
      case NULL -> null;
      case BOOLEAN -> unlessNull(rows.getBoolean(column) ? 1L : 0L, rows);
      case TINYINT, SMALLINT, MEDIUMINT, INT, YEAR -> unlessNull(rows.getLong(column), rows);
      case BIGINT, BIT ->
          type.unsigned() || type.kind() == Kind.BIT
              ? wide(rows.getBigDecimal(column))
              : unlessNull(rows.getLong(column), rows);
      case DECIMAL -> rows.getBigDecimal(column);
      case FLOAT -> unlessNull((double) (float) rows.getDouble(column), rows);
      case DOUBLE -> unlessNull(rows.getDouble(column), rows);
      case DATE -> rows.getObject(column, LocalDate.class);
      case TIME -> sinceMidnight(rows.getObject(column, LocalTime.class));
      case DATETIME, TIMESTAMP -> rows.getObject(column, LocalDateTime.class);
      case CHAR, VARCHAR, TEXT, ENUM, SET, JSON -> rows.getString(column);
      case BINARY, VARBINARY, BLOB -> rows.getBytes(column);
      case INSTANT -> rows.getObject(column, OffsetDateTime.class);
      case UUID -> rows.getObject(column, UUID.class);
      case OPAQUE, INTERVAL -> rows.getObject(column);
    };
  }

  private static @Nullable Object unlessNull(Object value, ResultSet rows) throws SQLException {
    return rows.wasNull() ? null : value;
  }

  private static @Nullable Object wide(@Nullable BigDecimal number) {
    BigInteger whole = number == null ? null : number.toBigInteger();
    return whole != null && whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }

  private static @Nullable Duration sinceMidnight(@Nullable LocalTime time) {
    return time == null ? null : Duration.ofNanos(time.toNanoOfDay());
  }

  public static void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value instanceof byte[] bytes) {
      statement.setBytes(index, bytes);
    } else if (value == null) {
      statement.setNull(index, Types.NULL);
    } else if (value instanceof Long number) {
      statement.setLong(index, number);
    } else if (value instanceof String text) {
      statement.setString(index, text);
    } else if (value instanceof PartialDate date) {
      statement.setString(index, date.toString());
    } else if (value instanceof BigInteger number) {
      statement.setBigDecimal(index, new BigDecimal(number));
    } else if (value instanceof Duration time) {
      statement.setObject(index, LocalTime.MIDNIGHT.plus(time));
    } else {
      statement.setObject(index, value);
    }
  }

  /** A constant as standard SQL, or null where its spelling would depend on the session. */
  public static @Nullable String literal(Value value) {
    Object content = value.content();
    if (content == null) {
      return "NULL";
    }
    if (content instanceof String text) {
      return text.chars().allMatch(c -> c >= ' ' && c <= '~' && "'\\?{}".indexOf(c) < 0)
          ? "'" + text + "'"
          : null;
    }
    if (content instanceof PartialDate) {
      return null;
    }
    if (content instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
    return switch (value.type().kind()) {
      case BOOLEAN -> content.equals(0L) ? "FALSE" : "TRUE";
      case DATE -> "DATE '" + Text.of(content, value.type()) + "'";
      case TIME -> "TIME '" + Text.of(content, value.type()) + "'";
      case DATETIME, TIMESTAMP -> "TIMESTAMP '" + Text.of(content, value.type()) + "'";
      case FLOAT, DOUBLE -> "(" + content + (content.toString().contains("E") ? ")" : "E0)");
      default ->
          signed(
              content instanceof BigDecimal number ? number.toPlainString() : content.toString());
    };
  }

  private static String signed(String number) {
    return number.startsWith("-") ? "(" + number + ")" : number;
  }

  /** What the server computed with an unknown type, such as a user variable, as it turns out. */
  public static Value typed(@Nullable Object content) {
    if (content instanceof java.sql.Timestamp moment) {
      return Value.of(moment.toLocalDateTime());
    } else if (content instanceof java.sql.Date date) {
      return Value.of(date.toLocalDate());
    }
    return Value.of(content instanceof java.sql.Time time ? time.toLocalTime() : content);
  }
}
