package dev.cipolla.value;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numeric types that may be UNSIGNED or ZEROFILL, under all their names. */
public final class NumberTypes {
  private static final int FLOAT_BITS = 24;
  private static final Pattern ZERO_FILLED =
      Pattern.compile(
          "(?i)\\s*\\w+(\\s+precision)?\\s*(\\([\\d,\\s]*\\))?\\s*((un)?signed\\s+)?zerofill\\b");

  private NumberTypes() {}

  /** Null for any other type. */
  public static @Nullable SqlType of(TypeName name) {
    SqlType type = number(name.words().replaceAll(" ((un)?signed|zerofill)\\b", ""), name);
    List<String> words = List.of(name.words().split(" ", -1));
    if (type == null || !words.contains("zerofill")) {
      return type != null && words.contains("unsigned") ? type.withUnsigned(true) : type;
    }
    long length = type.length() > 0 ? type.length() : usualWidth(type.kind());
    return SqlType.of(type.kind(), length, type.scale()).withUnsigned(true).withZeroFill(true);
  }

  /** The ZEROFILL type with which a column's definition starts, if it does. */
  public static @Nullable SqlType zeroFilledIn(String definition) {
    Matcher type = ZERO_FILLED.matcher(definition);
    return type.lookingAt() ? of(TypeName.of(type.group())) : null;
  }

  /** The characters up to which a ZEROFILL value is padded. */
  static long width(SqlType type) {
    return switch (type.kind()) {
      case DECIMAL -> type.length() + (type.scale() > 0 ? 1 : 0);
      case FLOAT -> type.length() > 0 ? type.length() : 12;
      case DOUBLE -> type.length() > 0 ? type.length() : 22;
      default -> type.length();
    };
  }

  private static long usualWidth(Kind kind) {
    return switch (kind) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case MEDIUMINT -> 8;
      case INT -> 10;
      case BIGINT -> 20;
      default -> 0;
    };
  }

  private static @Nullable SqlType number(String word, TypeName name) {
    return switch (word) {
      case "bool", "boolean" -> SqlType.of(Kind.TINYINT, 1, 0);
      case "tinyint", "int1" -> SqlType.of(Kind.TINYINT, name.number(0, 0), 0);
      case "smallint", "int2" -> SqlType.of(Kind.SMALLINT, name.number(0, 0), 0);
      case "mediumint", "int3", "middleint" -> SqlType.of(Kind.MEDIUMINT, name.number(0, 0), 0);
      case "int", "integer", "int4" -> SqlType.of(Kind.INT, name.number(0, 0), 0);
      case "bigint", "int8" -> SqlType.of(Kind.BIGINT, name.number(0, 0), 0);
      case "decimal", "numeric", "dec", "fixed" ->
          SqlType.of(Kind.DECIMAL, name.number(0, 10), name.scale(1, 0));
      case "float", "float4" ->
          name.arguments().size() == 2
              ? SqlType.of(Kind.FLOAT, name.number(0, 0), name.scale(1, -1))
              : SqlType.of(name.number(0, 0) > FLOAT_BITS ? Kind.DOUBLE : Kind.FLOAT);
      case "double", "double precision", "real", "float8" ->
          SqlType.of(Kind.DOUBLE, name.number(0, 0), name.scale(1, -1));
      case "bit" -> SqlType.of(Kind.BIT, name.number(0, 1), 0).withUnsigned(true);
      case "year" -> SqlType.of(Kind.YEAR);
      default -> null;
    };
  }
}
