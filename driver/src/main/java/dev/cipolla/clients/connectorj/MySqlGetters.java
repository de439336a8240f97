package dev.cipolla.clients.connectorj;

import dev.cipolla.jdbc.ColumnType;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.NumberGetters;
import dev.cipolla.jdbc.TimeGetters;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Connector/J's classes and text forms. */
public class MySqlGetters extends Getters {
  private final boolean datetimeIsTimestamp = options.flag("treatMysqlDatetimeAsTimestamp", true);

  public MySqlGetters(DriverOptions options, boolean binary) {
    super(options, new NumberGetters(options, !binary));
  }

  @Override
  public ColumnType describe(SqlType type) {
    return MySqlColumnTypes.describe(type, options);
  }

  @Override
  public @Nullable Object object(ResultColumn column, Object value) throws SQLException {
    SqlType type = column.type();
    return switch (type.kind()) {
      case VARCHAR, TEXT, JSON, INSTANT, INTERVAL, UUID, OPAQUE, NULL -> value;
      case CHAR, ENUM, SET -> string(column, value);
      case BOOLEAN -> numbers.bool(column, value);
      case TINYINT ->
          MySqlColumnTypes.isFlag(type, options)
              ? numbers.bool(column, value)
              : (Object) numbers.toInt(column, value);
      case SMALLINT, MEDIUMINT -> numbers.toInt(column, value);
      case INT -> type.unsigned() ? value : (Object) numbers.toInt(column, value);
      case BIGINT ->
          type.unsigned() && value instanceof Long whole ? BigInteger.valueOf(whole) : value;
      case DECIMAL -> numbers.toDecimal(column, value);
      case FLOAT -> numbers.toFloat(column, value);
      case DOUBLE -> numbers.toDouble(column, value);
      case BIT -> type.length() == 1 ? numbers.bool(column, value) : bytes(column, value);
      case YEAR ->
          options.yearIsDate
              ? times.date(column, value, null)
              : (Object) numbers.toShort(column, value);
      case DATE -> times.date(column, value, null);
      case TIME -> times.time(column, value, null);
      case DATETIME ->
          datetimeIsTimestamp
              ? times.timestamp(column, value, null)
              : times.local(LocalDateTime.class, column, value);
      case TIMESTAMP -> times.timestamp(column, value, null);
      case BINARY, VARBINARY, BLOB -> bytes(column, value);
    };
  }

  @Override
  public String string(ResultColumn column, Object value) {
    SqlType type = column.type();
    if (value instanceof String text) {
      boolean pad =
          options.padsChars
              && (type.kind() == Kind.CHAR || type.kind() == Kind.ENUM || type.kind() == Kind.SET);
      return pad && text.length() < type.length()
          ? text + " ".repeat((int) type.length() - text.length())
          : text;
    } else if (value instanceof Long year && type.kind() == Kind.YEAR) {
      return options.yearIsDate ? Text.date(TimeGetters.newYear(year)) : year.toString();
    } else if (value instanceof Number number) {
      Number shown = numbers.received(type, number);
      if (type.zeroFilled()) {
        // It pads to the type's precision, whatever width the column has.
        return Text.padded(shown.toString(), describe(type).precision());
      }
      return type.kind() == Kind.BIT ? Long.toString(shown.longValue()) : shown.toString();
    } else if (value instanceof LocalDateTime moment) {
      return Text.dateTime(moment, moment.getNano() == 0 ? 0 : type.scale());
    } else if (value instanceof PartialDate date) {
      return date.text(date.time().getNano() == 0 ? SqlType.of(type.kind()) : type);
    } else if (value instanceof Duration time) {
      return Text.time(time, time.getNano() == 0 ? 0 : type.scale());
    }
    return Text.of(value, type);
  }

  /** Numbers and dates come as text, where the binary protocol would give its own bytes. */
  @Override
  public byte[] bytes(ResultColumn column, Object value) {
    SqlType type = column.type();
    if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (type.kind() == Kind.BIT) {
      byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(((Number) value).longValue()).array();
      return Arrays.copyOfRange(
          all, type.length() == 0 ? 0 : Long.BYTES - (int) (type.length() + 7) / 8, Long.BYTES);
    }
    CharacterSet characters = CharacterSet.of(type.collation());
    return (characters == null ? CharacterSet.UTF8MB4 : characters).encode(Text.of(value, type));
  }
}
