package dev.cipolla.jdbc;

import java.sql.Types;
import java.util.Map;

/** An SQL type as JDBC describes it. */
public record ColumnType(
    int jdbcType,
    String name,
    Class<?> javaClass,
    int precision,
    int scale,
    boolean signed,
    boolean caseSensitive) {
  public ColumnType as(int newType, String newName, Class<?> newClass) {
    return new ColumnType(newType, newName, newClass, precision, scale, signed, caseSensitive);
  }

  /** The name, or that of the serial type if the column counts. */
  String nameIfCounting(boolean counts) {
    return !counts
        ? name
        : Map.of(Types.SMALLINT, "smallserial", Types.INTEGER, "serial", Types.BIGINT, "bigserial")
            .getOrDefault(jdbcType, name);
  }

  /** A length as JDBC's {@code int}. */
  public static int clamp(long length) {
    return (int) Math.min(length, Integer.MAX_VALUE);
  }
}
