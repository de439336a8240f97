package dev.cipolla.databases.oracle;

import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.TypeName;
import dev.cipolla.value.Value;
import java.nio.charset.StandardCharsets;

/**
 * Reads and writes Oracle's column types. All numbers are DECIMAL, with scale -1 for a NUMBER
 * without precision, and DATE and TIMESTAMP are DATETIMEs with the 7 and 11 bytes that they take as
 * their lengths. Text that is measured in characters, not bytes, is marked as unsigned.
 */
public final class OracleTypes {
  public static final int DIGITS = 38;
  public static final SqlType NUMBER = SqlType.of(Kind.DECIMAL, DIGITS, -1);
  public static final SqlType DATE = SqlType.of(Kind.DATETIME, 7, 0);
  private static final long LOB = 0xFFFFFFFFL;

  private OracleTypes() {}

  /**
   * Reads a type such as {@code VARCHAR2(20 CHAR)}. Unknown types and negative scales are OPAQUE.
   */
  public static SqlType parse(String text) {
    TypeName name = TypeName.of(text);
    boolean characters = name.arguments().stream().anyMatch(size -> size.matches("(?i)\\d+char"));
    return switch (name.words()) {
      case "number" -> name.arguments().isEmpty() ? NUMBER : exact(name);
      case "numeric", "decimal", "dec", "integer", "int", "smallint" -> exact(name);
      case "date" -> DATE;
      case "timestamp" -> timestamp(name.scale(0, 6));
      case "char", "character" ->
          SqlType.text(Kind.CHAR, name.number(0, 1), Collations.CODE_POINT_ORDER_PADDED)
              .withUnsigned(characters);
      case "varchar2", "varchar", "character varying" ->
          SqlType.text(Kind.VARCHAR, name.number(0, 4000), Collations.CODE_POINT_ORDER)
              .withUnsigned(characters);
      case "clob" -> SqlType.text(Kind.TEXT, LOB, Collations.CODE_POINT_ORDER);
      case "raw" -> SqlType.of(Kind.VARBINARY, name.number(0, 2000), 0);
      case "blob" -> SqlType.of(Kind.BLOB, LOB, 0);
      default -> SqlType.OPAQUE;
    };
  }

  public static SqlType timestamp(int scale) {
    return SqlType.of(Kind.DATETIME, 11, scale);
  }

  public static boolean isTimestamp(SqlType type) {
    return type.equals(timestamp(type.scale()));
  }

  public static SqlType inCharacters(SqlType text) {
    return text.withUnsigned(true);
  }

  public static boolean countsCharacters(SqlType text) {
    return text.unsigned() || text.kind() == Kind.TEXT;
  }

  /** A text literal is a CHAR of its own length. */
  public static Value literal(String text) {
    SqlType type = SqlType.of(Kind.CHAR, text.getBytes(StandardCharsets.UTF_8).length, 0);
    return text.isEmpty() ? Value.NULL : new Value(type.withCollation(null, 4), text);
  }

  private static SqlType exact(TypeName name) {
    int scale = name.scale(1, 0);
    return scale < 0 ? SqlType.OPAQUE : SqlType.of(Kind.DECIMAL, name.number(0, DIGITS), scale);
  }

  /** The name of a type that {@link #parse} can give, other than OPAQUE. */
  public static String write(SqlType type) {
    String size = "(" + type.length() + (type.unsigned() ? " CHAR)" : ")");
    return switch (type.kind()) {
      case DECIMAL ->
          type.scale() < 0 ? "NUMBER" : "NUMBER(" + type.length() + "," + type.scale() + ")";
      case DATETIME -> type.equals(DATE) ? "DATE" : "TIMESTAMP(" + type.scale() + ")";
      case DATE -> "DATE";
      case TINYINT, SMALLINT, INT -> "INTEGER";
      case BIGINT -> "NUMBER(19,0)";
      case CHAR -> "CHAR" + size;
      case VARCHAR -> "VARCHAR2" + size;
      case TEXT -> "CLOB";
      case VARBINARY -> "RAW" + size;
      case BLOB -> "BLOB";
      default -> throw new IllegalArgumentException("Oracle has no type " + type.kind());
    };
  }
}
