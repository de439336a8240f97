package dev.cipolla.jdbc;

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

  /** A length as JDBC's {@code int}. */
  public static int clamp(long length) {
    return (int) Math.min(length, Integer.MAX_VALUE);
  }
}
