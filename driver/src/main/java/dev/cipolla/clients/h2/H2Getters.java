package dev.cipolla.clients.h2;

import dev.cipolla.databases.h2.H2Types;
import dev.cipolla.jdbc.ColumnType;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.MemoryBlob;
import dev.cipolla.jdbc.MemoryClob;
import dev.cipolla.jdbc.NumberGetters;
import dev.cipolla.jdbc.TimeText;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** The classes that JDBC maps SQL types to, and H2's text forms. */
public final class H2Getters extends Getters {
  public H2Getters(DriverOptions options) {
    super(options, new NumberGetters(options, false));
  }

  @Override
  public ColumnType describe(SqlType type) {
    int length = (int) Math.min(type.length(), Integer.MAX_VALUE);
    int lobLength = length < 1_000_000_000 ? length : Integer.MAX_VALUE;
    int fraction = type.scale() > 0 ? type.scale() + 1 : 0;
    return switch (type.kind()) {
      case NULL -> new ColumnType(Types.NULL, "NULL", Void.class, 1, 0, false, true);
      case BOOLEAN -> named(type, Types.BOOLEAN, Boolean.class, 1);
      case TINYINT -> named(type, Types.TINYINT, Integer.class, Byte.SIZE);
      case SMALLINT -> named(type, Types.SMALLINT, Integer.class, Short.SIZE);
      case INT -> named(type, Types.INTEGER, Integer.class, Integer.SIZE);
      case BIGINT -> named(type, Types.BIGINT, Long.class, Long.SIZE);
      case DECIMAL -> named(type, Types.NUMERIC, BigDecimal.class, length);
      case FLOAT -> named(type, Types.REAL, Float.class, 24);
      case DOUBLE -> named(type, Types.DOUBLE, Double.class, 53);
      case DATE -> named(type, Types.DATE, Date.class, 10);
      case TIME -> named(type, Types.TIME, Time.class, 8 + fraction);
      case DATETIME -> named(type, Types.TIMESTAMP, Timestamp.class, 19 + fraction);
      case CHAR -> named(type, Types.CHAR, String.class, length);
      case VARCHAR -> named(type, Types.VARCHAR, String.class, length);
      case TEXT -> named(type, Types.CLOB, Clob.class, lobLength);
      case BINARY -> named(type, Types.BINARY, byte[].class, length);
      case VARBINARY -> named(type, Types.VARBINARY, byte[].class, length);
      case BLOB -> named(type, Types.BLOB, Blob.class, lobLength);
      default -> new ColumnType(Types.OTHER, "OTHER", Object.class, 0, 0, false, true);
    };
  }

  @Override
  public int displaySize(SqlType type) {
    int precision = describe(type).precision();
    return switch (type.kind()) {
      case BOOLEAN -> "FALSE".length();
      case TINYINT, SMALLINT, INT, BIGINT -> Long.toString(-1L << (precision - 1)).length();
      case DECIMAL -> precision + "-.".length();
      case FLOAT -> 15;
      case DOUBLE -> 24;
      case BINARY, VARBINARY -> 2 * precision;
      default -> precision;
    };
  }

  private static ColumnType named(SqlType type, int jdbcType, Class<?> javaClass, int precision) {
    String name = H2Types.write(type).replaceFirst("\\(.*", "");
    return new ColumnType(
        jdbcType,
        name,
        javaClass,
        precision,
        Math.max(type.scale(), 0),
        Number.class.isAssignableFrom(javaClass),
        true);
  }

  @Override
  public @Nullable Object object(ResultColumn column, Object value) throws SQLException {
    return switch (column.type().kind()) {
      case BOOLEAN -> numbers.bool(column, value);
      case TINYINT, SMALLINT, INT -> numbers.toInt(column, value);
      case DECIMAL -> numbers.toDecimal(column, value);
      case FLOAT -> numbers.toFloat(column, value);
      case DATE -> times.date(column, value, null);
      case TIME -> times.time(column, value, null);
      case DATETIME, TIMESTAMP -> times.timestamp(column, value, null);
      case TEXT -> new MemoryClob(string(column, value));
      case BINARY, VARBINARY -> bytes(column, value);
      case BLOB -> new MemoryBlob(bytes(column, value));
      default -> value;
    };
  }

  @Override
  public String string(ResultColumn column, Object value) throws SQLException {
    return switch (column.type().kind()) {
      case BOOLEAN -> numbers.bool(column, value) ? "TRUE" : "FALSE";
      case DECIMAL -> numbers.toDecimal(column, value).toPlainString();
      case FLOAT -> Float.toString(numbers.toFloat(column, value));
      case DOUBLE, OPAQUE -> value.toString();
      case TIME, DATETIME, TIMESTAMP -> TimeText.shortest(value);
      default -> Text.of(value, column.type());
    };
  }

  @Override
  public BigInteger bigInteger(ResultColumn column, Object value) throws SQLException {
    return numbers.toDecimal(column, value).toBigInteger();
  }
}
