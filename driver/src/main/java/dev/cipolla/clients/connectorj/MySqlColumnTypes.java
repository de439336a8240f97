package dev.cipolla.clients.connectorj;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.jdbc.ColumnType;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.UUID;

/** How Connector/J describes MySQL's types. */
public final class MySqlColumnTypes {
  private MySqlColumnTypes() {}

  /** True for a TINYINT(1) that is read as a Boolean. */
  public static boolean isFlag(SqlType type, DriverOptions options) {
    return type.kind() == Kind.TINYINT
        && type.length() == 1
        && !type.unsigned()
        && options.tinyIntIsBit;
  }

  static ColumnType describe(SqlType type, DriverOptions options) {
    if (isFlag(type, options) || type.kind() == Kind.BOOLEAN) {
      return options.bitIsBoolean
          ? new ColumnType(Types.BOOLEAN, "BOOLEAN", Boolean.class, 3, 0, false, true)
          : other(Types.BIT, "BIT", Boolean.class, 1);
    }
    boolean unsigned = type.unsigned();
    int fraction = type.scale() > 0 ? type.scale() + 1 : 0;
    return switch (type.kind()) {
      case TINYINT -> number(type, Types.TINYINT, Integer.class, 3);
      case SMALLINT -> number(type, Types.SMALLINT, Integer.class, 5);
      case MEDIUMINT -> number(type, Types.INTEGER, Integer.class, unsigned ? 8 : 7);
      case INT -> number(type, Types.INTEGER, unsigned ? Long.class : Integer.class, 10);
      case BIGINT ->
          number(type, Types.BIGINT, unsigned ? BigInteger.class : Long.class, unsigned ? 20 : 19);
      case DECIMAL -> number(type, Types.DECIMAL, BigDecimal.class, type.length());
      case FLOAT -> number(type, Types.REAL, Float.class, type.length() > 0 ? type.length() : 12);
      case DOUBLE ->
          number(type, Types.DOUBLE, Double.class, type.length() > 0 ? type.length() : 22);
      case BIT -> other(Types.BIT, "BIT", Boolean.class, type.length());
      case YEAR ->
          options.yearIsDate
              ? other(Types.DATE, "YEAR", Date.class, 4)
              : other(Types.SMALLINT, "YEAR", Short.class, 4);
      case DATE -> other(Types.DATE, "DATE", Date.class, 10);
      case TIME -> other(Types.TIME, "TIME", Time.class, 10 + fraction);
      case DATETIME -> other(Types.TIMESTAMP, "DATETIME", LocalDateTime.class, 19 + fraction);
      case TIMESTAMP -> other(Types.TIMESTAMP, "TIMESTAMP", Timestamp.class, 19 + fraction);
      case CHAR, ENUM, SET -> text(type, Types.CHAR, "CHAR", type.length());
      case VARCHAR -> text(type, Types.VARCHAR, "VARCHAR", type.length());
      case TEXT ->
          text(
              type,
              isTiny(type) ? Types.VARCHAR : Types.LONGVARCHAR,
              lobName(type),
              characters(type));
      case JSON ->
          new ColumnType(
              Types.LONGVARCHAR, "JSON", String.class, Integer.MAX_VALUE, 0, false, true);
      case BINARY -> bytes(type, Types.BINARY, "BINARY");
      case VARBINARY -> bytes(type, Types.VARBINARY, "VARBINARY");
      case BLOB -> bytes(type, isTiny(type) ? Types.VARBINARY : Types.LONGVARBINARY, lobName(type));
      case NULL -> new ColumnType(Types.NULL, "NULL", Object.class, 0, 0, false, true);
      case BOOLEAN, INSTANT, INTERVAL, UUID, OPAQUE ->
          other(Types.OTHER, "UNKNOWN", Object.class, 0);
    };
  }

  private static ColumnType number(SqlType type, int jdbcType, Class<?> javaClass, long digits) {
    String name = type.kind().name() + (type.unsigned() ? " UNSIGNED" : "");
    return new ColumnType(
        jdbcType,
        name,
        javaClass,
        ColumnType.clamp(digits),
        Math.max(type.scale(), 0),
        !type.unsigned(),
        jdbcType == Types.DECIMAL);
  }

  private static ColumnType text(SqlType type, int jdbcType, String name, long length) {
    String collation = type.collation();
    return new ColumnType(
        jdbcType,
        name,
        String.class,
        ColumnType.clamp(length),
        0,
        false,
        collation != null && !collation.endsWith("_ci"));
  }

  private static ColumnType bytes(SqlType type, int jdbcType, String name) {
    return new ColumnType(
        jdbcType, name, byte[].class, ColumnType.clamp(type.length()), 0, false, true);
  }

  private static ColumnType other(int jdbcType, String name, Class<?> javaClass, long precision) {
    return new ColumnType(jdbcType, name, javaClass, ColumnType.clamp(precision), 0, false, false);
  }

  private static boolean isTiny(SqlType type) {
    return type.length() <= 0xFF;
  }

  private static String lobName(SqlType type) {
    return MySqlTypes.write(type).toUpperCase(Locale.ROOT);
  }

  private static long characters(SqlType type) {
    CharacterSet set = CharacterSet.of(type.collation());
    return ColumnType.clamp(type.length()) / (set == null ? 4 : set.maxBytes());
  }
}
