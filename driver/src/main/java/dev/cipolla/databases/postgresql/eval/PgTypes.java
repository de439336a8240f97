package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.TypeName;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's types. One that the driver does not compute with is OPAQUE, has its name as its one
 * member, and has text for values.
 */
public final class PgTypes {
  /** The length of a type without one. No value is longer. */
  public static final long UNLIMITED = 1L << 30;

  public static final int MICROS = 6;
  public static final SqlType BOOLEAN = SqlType.of(Kind.BOOLEAN);
  public static final SqlType INT2 = SqlType.of(Kind.SMALLINT);
  public static final SqlType INT4 = SqlType.of(Kind.INT);
  public static final SqlType INT8 = SqlType.BIGINT;
  public static final SqlType NUMERIC = SqlType.of(Kind.DECIMAL, 0, SqlType.OWN_SCALE);
  public static final SqlType FLOAT4 = SqlType.of(Kind.FLOAT);
  public static final SqlType FLOAT8 = SqlType.of(Kind.DOUBLE);
  public static final SqlType DATE = SqlType.of(Kind.DATE);
  public static final SqlType TIME = SqlType.of(Kind.TIME, 0, MICROS);
  public static final SqlType TIMESTAMP = SqlType.of(Kind.DATETIME, 0, MICROS);
  public static final SqlType TIMESTAMPTZ = SqlType.of(Kind.INSTANT, 0, MICROS);
  public static final SqlType INTERVAL = SqlType.of(Kind.INTERVAL, 0, MICROS);
  public static final SqlType UUID = SqlType.of(Kind.UUID);
  public static final SqlType BYTEA = SqlType.of(Kind.VARBINARY, UNLIMITED, 0);
  public static final SqlType JSONB = SqlType.of(Kind.JSON);

  /** Told from jsonb by its length: it keeps a document as it was written. */
  public static final SqlType JSON = SqlType.of(Kind.JSON, UNLIMITED, 0);

  public static final SqlType TEXT = text(Kind.TEXT, UNLIMITED, PgCollations.DEFAULT, 4);
  public static final SqlType VARCHAR = text(Kind.VARCHAR, UNLIMITED, PgCollations.DEFAULT, 4);
  public static final SqlType BPCHAR = text(Kind.CHAR, UNLIMITED, PgCollations.DEFAULT, 4);

  /**
   * A string in quotes, or a parameter without a type, which takes the type that its place asks
   * for.
   */
  public static final SqlType UNKNOWN = text(Kind.VARCHAR, UNLIMITED, PgCollations.DEFAULT, 6);

  private static final int FLOAT_BITS = 24;

  private PgTypes() {}

  /** The rank is 0 under COLLATE, 2 for a column and 4 for a constant. */
  static SqlType text(Kind kind, long length, String collation, int rank) {
    return SqlType.of(kind, length, 0)
        .withCollation(PgCollations.stored(collation, kind == Kind.CHAR), rank);
  }

  public static SqlType opaque(String name) {
    return new SqlType(Kind.OPAQUE, 0, 0, false, null, 5, List.of(name));
  }

  public static boolean isUnknown(SqlType type) {
    return type.coercibility() == UNKNOWN.coercibility();
  }

  /** Whether it leaves its type to its place. */
  static boolean isOpen(SqlType type) {
    return isUnknown(type) || type.kind() == Kind.NULL;
  }

  static boolean isString(SqlType type) {
    return type.kind().isText() && type.kind() != Kind.JSON;
  }

  static boolean isExact(SqlType type) {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
  }

  static boolean isFloat(SqlType type) {
    return type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE;
  }

  static boolean isNumber(SqlType type) {
    return isExact(type) || isFloat(type);
  }

  static boolean isMoment(SqlType type) {
    return type.kind().hasDate() || type.kind() == Kind.INSTANT;
  }

  static boolean isTemporal(SqlType type) {
    return isMoment(type) || type.kind() == Kind.TIME || type.kind() == Kind.INTERVAL;
  }

  /** Reads a type as SQL spells it. The collation is the server's name for one. */
  public static SqlType parse(String text, @Nullable String collation) {
    TypeName name = TypeName.of(text);
    String order = collation == null ? PgCollations.DEFAULT : collation;
    int digits = Math.min(name.scale(0, MICROS), MICROS);
    return switch (name.words()) {
      case "boolean", "bool" -> BOOLEAN;
      case "smallint", "int2", "smallserial", "serial2" -> INT2;
      case "integer", "int", "int4", "serial", "serial4" -> INT4;
      case "bigint", "int8", "bigserial", "serial8" -> INT8;
      case "numeric", "decimal", "dec" ->
          name.arguments().isEmpty()
              ? NUMERIC
              : name.scale(1, 0) < 0
                      || name.scale(1, 0) > name.number(0, 0)
                      || name.number(0, 0) < 1
                  ? opaque(text)
                  : SqlType.of(Kind.DECIMAL, name.number(0, 0), name.scale(1, 0));
      case "real", "float4" -> FLOAT4;
      case "float" -> name.number(0, Double.SIZE) <= FLOAT_BITS ? FLOAT4 : FLOAT8;
      case "double precision", "float8" -> FLOAT8;
      case "date" -> DATE;
      case "time", "time without time zone" -> SqlType.of(Kind.TIME, 0, digits);
      case "timestamp", "timestamp without time zone" -> SqlType.of(Kind.DATETIME, 0, digits);
      case "timestamptz", "timestamp with time zone" -> SqlType.of(Kind.INSTANT, 0, digits);
      case "interval" -> name.arguments().isEmpty() ? INTERVAL : opaque(text);
      case "character", "char", "nchar" -> text(Kind.CHAR, name.number(0, 1), order, 2);
      case "bpchar" -> text(Kind.CHAR, name.number(0, UNLIMITED), order, 2);
      case "character varying", "char varying", "varchar" ->
          text(Kind.VARCHAR, name.number(0, UNLIMITED), order, 2);
      case "text" -> text(Kind.TEXT, UNLIMITED, order, 2);
      case "bytea" -> BYTEA;
      case "uuid" -> UUID;
      case "json" -> JSON;
      case "jsonb" -> JSONB;
      default -> opaque(text);
    };
  }

  /** Without a length, a precision or a scale, as a function's result is. */
  public static SqlType bare(SqlType type) {
    return switch (type.kind()) {
      case DECIMAL -> NUMERIC;
      case TIME, DATETIME, INSTANT -> SqlType.of(type.kind(), 0, MICROS);
      case CHAR, VARCHAR, TEXT ->
          text(type.kind(), UNLIMITED, PgCollations.nameOf(type), type.coercibility());
      case VARBINARY -> BYTEA;
      default -> type;
    };
  }

  /** As the server's catalog and pgjdbc call it. */
  public static String name(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "bool";
      case TINYINT, SMALLINT -> "int2";
      case INT -> "int4";
      case BIGINT -> "int8";
      case DECIMAL -> "numeric";
      case FLOAT -> "float4";
      case DOUBLE -> "float8";
      case DATE -> "date";
      case TIME -> "time";
      case DATETIME -> "timestamp";
      case INSTANT -> "timestamptz";
      case INTERVAL -> "interval";
      case CHAR -> "bpchar";
      case VARCHAR -> isUnknown(type) ? "text" : "varchar";
      case VARBINARY -> "bytea";
      case UUID -> "uuid";
      case JSON -> type.length() == 0 ? "jsonb" : "json";
      case OPAQUE -> type.members().isEmpty() ? "unknown" : type.members().get(0);
      default -> "text";
    };
  }

  /** As the server shows it in a definition. */
  public static String sql(SqlType type) {
    String size = type.length() > 0 && type.length() < UNLIMITED ? "(" + type.length() + ")" : "";
    String digits = type.scale() == MICROS ? "" : "(" + type.scale() + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case TINYINT, SMALLINT -> "smallint";
      case INT -> "integer";
      case BIGINT -> "bigint";
      case DECIMAL ->
          type.scale() < 0 ? "numeric" : "numeric(" + type.length() + "," + type.scale() + ")";
      case FLOAT -> "real";
      case DOUBLE -> "double precision";
      case TIME -> "time" + digits + " without time zone";
      case DATETIME -> "timestamp" + digits + " without time zone";
      case INSTANT -> "timestamp" + digits + " with time zone";
      case CHAR -> size.isEmpty() ? "bpchar" : "character" + size;
      case VARCHAR -> isUnknown(type) ? "unknown" : "character varying" + size;
      default -> name(type);
    };
  }

  /** The label of a cast to this type. */
  public static String label(String text) {
    String element = text.replace("[]", "");
    SqlType type = parse(element, null);
    if (type.kind() != Kind.OPAQUE) {
      return name(type);
    }
    String words = element.replaceFirst("\\(.*\\)", "");
    return switch (words) {
      case "time with time zone" -> "timetz";
      case "bit varying" -> "varbit";
      default ->
          words.startsWith("interval ")
              ? "interval"
              : words.substring(words.lastIndexOf('.') + 1).replace("\"", "");
    };
  }

  /** The type of an array's elements; null if it is none, or if they are of no known type. */
  static @Nullable SqlType elementOf(SqlType array) {
    String name = name(array);
    SqlType element =
        name.endsWith("[]") ? parse(name.substring(0, name.length() - 2), null) : SqlType.OPAQUE;
    return element.kind() == Kind.OPAQUE
        ? null
        : element.collation() == null ? element : element.withCollation(element.collation(), 4);
  }

  static SqlType arrayOf(SqlType element) {
    return opaque(name(element) + "[]");
  }
}
