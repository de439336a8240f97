package dev.cipolla.jdbc;

/** An SQL type as JDBC describes it. */
record ColumnType(
    int jdbcType,
    String name,
    Class<?> javaClass,
    int precision,
    int scale,
    boolean signed,
    boolean caseSensitive) {}
