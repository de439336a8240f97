package dev.cipolla.databases.mysql;

import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.NumberTypes;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.TypeName;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the column types of MySQL and MariaDB. */
public final class MySqlTypes {
  private static final long TINY = 0xFFL;
  private static final long NORMAL = 0xFFFFL;
  private static final long MEDIUM = 0xFFFFFFL;
  public static final long LONG = 0xFFFFFFFFL;

  private MySqlTypes() {}

  /**
   * Reads a type as information_schema's COLUMN_TYPE or a CREATE TABLE has it, without its
   * character set. Unknown types are OPAQUE.
   *
   * @param collation used if the type is text
   */
  public static SqlType parse(String text, @Nullable String collation) {
    TypeName name = TypeName.of(text);
    SqlType number = NumberTypes.of(name);
    if (number != null) {
      return number;
    }
    String rules =
        collation == null
            ? null
            : collation.toLowerCase(Locale.ROOT).replaceFirst("^utf8_", "utf8mb3_");
    CharacterSet characters = CharacterSet.of(rules);
    long unit = characters == null ? 1 : characters.maxBytes();
    return switch (name.words()) {
      case "date" -> SqlType.of(Kind.DATE);
      case "time" -> SqlType.of(Kind.TIME, 0, name.scale(0, 0));
      case "datetime" -> SqlType.of(Kind.DATETIME, 0, name.scale(0, 0));
      case "timestamp" -> SqlType.of(Kind.TIMESTAMP, 0, name.scale(0, 0));
      case "char", "character" -> string(Kind.CHAR, Kind.BINARY, name.number(0, 1), rules);
      case "varchar", "character varying", "char varying" ->
          string(Kind.VARCHAR, Kind.VARBINARY, name.number(0, 0), rules);
      case "tinytext", "text", "mediumtext", "longtext" ->
          string(Kind.TEXT, Kind.BLOB, lobSize(name, unit), rules);
      case "binary" -> bytes(Kind.BINARY, name.number(0, 1));
      case "varbinary" -> bytes(Kind.VARBINARY, name.number(0, 0));
      case "tinyblob", "blob", "mediumblob", "longblob" -> bytes(Kind.BLOB, lobSize(name, 1));
      case "enum" -> members(Kind.ENUM, name, rules);
      case "set" -> members(Kind.SET, name, rules);
      case "json" -> SqlType.of(Kind.JSON, LONG, 0);
      default -> SqlType.OPAQUE;
    };
  }

  private static SqlType string(Kind text, Kind binary, long length, @Nullable String collation) {
    return "binary".equals(collation)
        ? bytes(binary, length)
        : SqlType.of(text, length, 0).withCollation(collation, 2);
  }

  private static SqlType bytes(Kind kind, long length) {
    return SqlType.of(kind, length, 0).withCollation(null, 2);
  }

  private static SqlType members(Kind kind, TypeName name, @Nullable String collation) {
    IntStream lengths = name.arguments().stream().mapToInt(m -> m.codePointCount(0, m.length()));
    long length =
        kind == Kind.ENUM ? lengths.max().orElse(0) : lengths.sum() + name.arguments().size() - 1L;
    return new SqlType(kind, length, 0, false, collation, 2, name.arguments());
  }

  private static long lobSize(TypeName name, long unit) {
    String word = name.words();
    long wanted =
        word.startsWith("tiny")
            ? TINY
            : word.startsWith("medium")
                ? MEDIUM
                : word.startsWith("long") ? LONG : name.number(0, 0) * unit;
    return wanted == 0
        ? NORMAL
        : wanted <= TINY ? TINY : wanted <= NORMAL ? NORMAL : wanted <= MEDIUM ? MEDIUM : LONG;
  }

  /** The type as COLUMN_TYPE has it, without the collation. OPAQUE has no such text. */
  public static String write(SqlType type) {
    String word = type.kind().name().toLowerCase(Locale.ROOT);
    String sign = type.zeroFilled() ? " unsigned zerofill" : type.unsigned() ? " unsigned" : "";
    String size = "(" + type.length() + ")";
    String digits = "(" + type.length() + "," + type.scale() + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "tinyint(1)";
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
          word + (type.length() > 0 ? size : "") + sign;
      case DECIMAL, FLOAT, DOUBLE -> word + (type.scale() >= 0 ? digits : "") + sign;
      case BIT, CHAR, VARCHAR, BINARY, VARBINARY -> word + size;
      case YEAR, DATE, JSON -> word;
      case TIME, DATETIME, TIMESTAMP -> word + (type.scale() > 0 ? "(" + type.scale() + ")" : "");
      case TEXT, BLOB -> lobPrefix(type.length()) + word;
      case ENUM, SET ->
          type.members().stream()
              .map(MySqlTypes::quote)
              .collect(Collectors.joining(",", word + "(", ")"));
      case NULL -> "binary(0)";
      case INSTANT, INTERVAL, UUID, OPAQUE ->
          throw new IllegalArgumentException("MySQL has no name for the type");
    };
  }

  private static String lobPrefix(long bytes) {
    return bytes <= TINY ? "tiny" : bytes <= NORMAL ? "" : bytes <= MEDIUM ? "medium" : "long";
  }

  private static String quote(String member) {
    return "'" + member.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
