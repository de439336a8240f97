package dev.cipolla.databases.h2;

import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.TypeName;

/** Reads and writes H2's column types. */
public final class H2Types {
  private static final long LONGEST = 1_000_000_000;
  private static final long MOST_DIGITS = 100_000;
  private static final int FLOAT_BITS = 24;

  private H2Types() {}

  /** Reads a type such as {@code CHARACTER VARYING(20)}. Unknown types are OPAQUE. */
  public static SqlType parse(String text) {
    TypeName name = TypeName.of(text);
    return switch (name.words()) {
      case "boolean", "bool", "bit" -> SqlType.of(Kind.BOOLEAN);
      case "tinyint" -> SqlType.of(Kind.TINYINT);
      case "smallint", "int2" -> SqlType.of(Kind.SMALLINT);
      case "integer", "int", "int4", "mediumint" -> SqlType.of(Kind.INT);
      case "bigint", "int8" -> SqlType.BIGINT;
      case "numeric", "decimal", "dec", "number" ->
          SqlType.of(Kind.DECIMAL, name.number(0, MOST_DIGITS), name.scale(1, 0));
      case "real", "float4" -> SqlType.of(Kind.FLOAT);
      case "float" ->
          SqlType.of(name.number(0, Double.SIZE) <= FLOAT_BITS ? Kind.FLOAT : Kind.DOUBLE);
      case "double precision", "double", "float8" -> SqlType.of(Kind.DOUBLE);
      case "date" -> SqlType.of(Kind.DATE);
      case "time", "time without time zone" -> SqlType.of(Kind.TIME, 0, name.scale(0, 0));
      case "timestamp", "timestamp without time zone", "datetime" ->
          SqlType.of(Kind.DATETIME, 0, name.scale(0, 6));
      case "character", "char", "nchar" ->
          SqlType.text(Kind.CHAR, name.number(0, 1), Collations.UTF16_ORDER_PADDED);
      case "character varying",
          "char varying",
          "varchar",
          "varchar2",
          "nvarchar",
          "text",
          "longvarchar" ->
          SqlType.text(Kind.VARCHAR, name.number(0, LONGEST), Collations.UTF16_ORDER);
      case "character large object", "clob" ->
          SqlType.text(
              Kind.TEXT, Math.min(name.number(0, LONGEST), LONGEST), Collations.UTF16_ORDER);
      case "binary" -> SqlType.of(Kind.BINARY, name.number(0, 1), 0);
      case "binary varying", "varbinary", "raw", "bytea" ->
          SqlType.of(Kind.VARBINARY, name.number(0, LONGEST), 0);
      case "binary large object", "blob" ->
          SqlType.of(Kind.BLOB, Math.min(name.number(0, LONGEST), LONGEST), 0);
      default -> SqlType.OPAQUE;
    };
  }

  /** The standard name of a type that {@link #parse} can give, other than OPAQUE. */
  public static String write(SqlType type) {
    String size = type.length() > 0 && type.length() < LONGEST ? "(" + type.length() + ")" : "";
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, BIGINT, DATE -> type.kind().name();
      case INT -> "INTEGER";
      case DECIMAL -> "NUMERIC(" + type.length() + ", " + type.scale() + ")";
      case FLOAT -> "REAL";
      case DOUBLE -> "DOUBLE PRECISION";
      case TIME -> "TIME(" + type.scale() + ")";
      case DATETIME -> "TIMESTAMP(" + type.scale() + ")";
      case CHAR -> "CHARACTER" + size;
      case VARCHAR -> "CHARACTER VARYING" + size;
      case TEXT -> "CHARACTER LARGE OBJECT" + size;
      case BINARY -> "BINARY" + size;
      case VARBINARY -> "BINARY VARYING" + size;
      case BLOB -> "BINARY LARGE OBJECT" + size;
      default -> throw new IllegalArgumentException("H2 has no type " + type.kind());
    };
  }
}
