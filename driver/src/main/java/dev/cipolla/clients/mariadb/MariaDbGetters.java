package dev.cipolla.clients.mariadb;

import dev.cipolla.clients.connectorj.MySqlColumnTypes;
import dev.cipolla.clients.connectorj.MySqlGetters;
import dev.cipolla.jdbc.ColumnType;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Instants;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Where the classes and text forms of MariaDB's driver differ from Connector/J's. */
final class MariaDbGetters extends MySqlGetters {
  private static final int MICROS = 6;

  private final boolean binary;

  MariaDbGetters(DriverOptions options, boolean binary) {
    super(options, binary);
    this.binary = binary;
  }

  @Override
  public ColumnType describe(SqlType type) {
    ColumnType usual = super.describe(type);
    if (MySqlColumnTypes.isFlag(type, options)) {
      return usual.as(Types.BOOLEAN, "BOOLEAN", Boolean.class);
    }
    return switch (type.kind()) {
      case SMALLINT ->
          type.unsigned() ? usual : usual.as(Types.SMALLINT, usual.name(), Short.class);
      case INT ->
          usual.as(Types.INTEGER, usual.name().replace("INT", "INTEGER"), usual.javaClass());
      case BIT ->
          type.length() == 1
              ? usual.as(Types.BOOLEAN, "BIT", Boolean.class)
              : usual.as(Types.BIT, "BIT", byte[].class);
      case DATETIME -> usual.as(Types.TIMESTAMP, usual.name(), Timestamp.class);
      case TEXT ->
          type.length() > 0xFFFFFF ? usual : usual.as(Types.VARCHAR, usual.name(), String.class);
      case BINARY, BLOB ->
          type.length() > 0xFFFFFF ? usual : usual.as(Types.VARBINARY, usual.name(), byte[].class);
      default -> usual;
    };
  }

  @Override
  public @Nullable Object object(ResultColumn column, Object value) throws SQLException {
    if (column.type().kind() == Kind.SMALLINT && !column.type().unsigned()) {
      return numbers.toShort(column, value);
    } else if (value instanceof PartialDate date && !date.isZero()) {
      // Its calendar is lenient, so the day 0 is the last of the month before.
      LocalDate day =
          LocalDate.of(date.year(), 1, 1).plusMonths(date.month() - 1L).plusDays(date.day() - 1L);
      return super.object(column, day.atTime(date.time()));
    } else if (value instanceof Duration time) { // A Time may lie outside of its day here.
      return new Time(
          Instants.millis(
              LocalDate.EPOCH.atStartOfDay().plus(time), null, options.localZone, true));
    }
    return super.object(column, value);
  }

  @Override
  public String string(ResultColumn column, Object value) {
    SqlType type = column.type();
    if (type.kind() == Kind.BIT) {
      long bits = ((Number) value).longValue();
      return type.length() == 1
          ? Boolean.toString(bits != 0)
          : "b'" + (bits == 0 ? "" : Long.toBinaryString(bits)) + "'";
    } else if (value instanceof LocalDateTime moment) {
      return Text.dateTime(moment, moment.getNano() != 0 ? MICROS : type.scale());
    } else if (binary && value instanceof Duration time) {
      return Text.time(time, time.getNano() != 0 ? MICROS : type.scale());
    } else if (binary && value instanceof Double number) {
      return type.kind() == Kind.FLOAT ? Float.toString(number.floatValue()) : number.toString();
    } else if (binary && type.kind().isInteger()) {
      return value.toString();
    }
    return Text.of(value, type);
  }
}
