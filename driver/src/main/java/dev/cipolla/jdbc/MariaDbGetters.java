package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.Time;
import java.time.Duration;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** The classes and text forms of MariaDB's own driver, where they are not Connector/J's. */
final class MariaDbGetters extends MySqlGetters {
  private static final int MICROS = 6;

  private final boolean binary;

  MariaDbGetters(DriverOptions options, boolean binary) {
    super(options, binary);
    this.binary = binary;
  }

  private static boolean isShort(SqlType type) {
    return type.kind() == Kind.SMALLINT && !type.unsigned();
  }

  @Override
  ColumnType describe(SqlType type) {
    ColumnType usual = super.describe(type);
    return !isShort(type)
        ? usual
        : new ColumnType(
            usual.jdbcType(), usual.name(), Short.class, usual.precision(), 0, true, false);
  }

  @Override
  @Nullable Object object(ResultColumn column, Object value) throws SQLException {
    if (value instanceof Duration time) {
      return new Time(time.toMillis() - options.localZone.getOffset(0));
    }
    return isShort(column.type())
        ? (Object) numbers.toShort(column, value)
        : super.object(column, value);
  }

  /** Mostly the server's own text. */
  @Override
  String string(ResultColumn column, Object value) {
    SqlType type = column.type();
    if (type.kind() == Kind.BIT) {
      String bits = new BigInteger(value.toString()).toString(2).replaceFirst("^0$", "");
      return type.length() == 1 ? Boolean.toString(!bits.isEmpty()) : "b'" + bits + "'";
    } else if (value instanceof LocalDateTime moment) {
      return Text.dateTime(moment, moment.getNano() == 0 ? type.scale() : MICROS);
    } else if (binary && value instanceof Duration time && time.getNano() != 0) {
      return Text.time(time, MICROS);
    } else if (binary && value instanceof Double number) {
      return type.kind() == Kind.FLOAT ? Float.toString(number.floatValue()) : number.toString();
    }
    return Text.of(value, type);
  }
}
