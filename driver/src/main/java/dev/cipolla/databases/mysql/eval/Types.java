package dev.cipolla.databases.mysql.eval;

import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.util.List;

/**
 * Builds and measures result types. A computed BIGINT keeps its number of digits as its length,
 * because that decides whether FLOOR of a later quotient is an integer or a DECIMAL.
 */
final class Types {
  static final int MAX_DIGITS = 65;
  static final int MAX_SCALE = 30;
  private static final int MARIADB_MAX_SCALE = 38;
  static final int MICROS = 6;
  static final SqlType TRUTH = integer(1, false).asTruth();
  static final SqlType UNSIGNED = SqlType.BIGINT.withUnsigned(true);
  static final SqlType DOUBLE = SqlType.of(Kind.DOUBLE);
  static final SqlType YEAR = SqlType.of(Kind.YEAR).withCollation(null, Derivation.COERCIBLE);
  static final SqlType DATE = SqlType.of(Kind.DATE);

  private Types() {}

  static SqlType integer(long digits, boolean unsigned) {
    return SqlType.of(Kind.BIGINT, Math.max(1, Math.min(digits, MAX_DIGITS)), 0)
        .withUnsigned(unsigned);
  }

  /** An INT that is computed, and so has its digits as its length. Its rank marks it. */
  static SqlType small(long digits, boolean unsigned) {
    return SqlType.of(Kind.INT, digits, 0)
        .withUnsigned(unsigned)
        .withCollation(null, Derivation.COERCIBLE);
  }

  static boolean isSmall(SqlType type) {
    return type.kind() == Kind.INT
        && (type.coercibility() == Derivation.COERCIBLE || type.isTruth());
  }

  /** The type without what only marks the expression that it came from. */
  static SqlType detached(SqlType type) {
    if (type.isTruth()) {
      return isSmall(type) ? small(type.length(), false) : integer(type.length(), false);
    }
    return MariaDbJson.isExtracted(type) ? MariaDbJson.asJson(type) : type;
  }

  /** True for an integer of at most nine characters, which the server would keep in an INT. */
  static boolean isShort(SqlType type) {
    return width(type) <= 9;
  }

  static SqlType decimal(long wholeDigits, int scale) {
    return withDecimals(wholeDigits, Math.min(scale, MAX_SCALE));
  }

  /** For a result that may have as many decimals as this server allows. */
  static SqlType decimal(long wholeDigits, int scale, MySqlRules rules) {
    return withDecimals(
        wholeDigits, Math.min(scale, rules.isMariaDb() ? MARIADB_MAX_SCALE : MAX_SCALE));
  }

  private static SqlType withDecimals(long wholeDigits, int kept) {
    return SqlType.of(Kind.DECIMAL, Math.max(1, Math.min(wholeDigits + kept, MAX_DIGITS)), kept);
  }

  /** A DOUBLE that is shown with a fixed number of decimals, unless that is -1 or too many. */
  static SqlType real(int scale) {
    return SqlType.of(Kind.DOUBLE, 0, scale > MAX_SCALE ? -1 : scale);
  }

  static SqlType dateTime(int scale) {
    return SqlType.of(Kind.DATETIME, 0, scale);
  }

  static SqlType time(int scale) {
    return SqlType.of(Kind.TIME, 0, scale);
  }

  static SqlType bytes(long length) {
    return SqlType.of(Kind.VARBINARY, length, 0).withCollation(null, Derivation.COERCIBLE);
  }

  /**
   * Marks text or a DOUBLE that the server does not convert from this type, but from that of what
   * lies behind it: DAYNAME() + 0 is a weekday's number. Such a conversion is refused. The mark is
   * a scale, or a rank, that no other type of the kind has.
   */
  static SqlType facade(SqlType type) {
    return type.kind().isText()
        ? SqlType.of(type.kind(), type.length(), -1)
            .withCollation(type.collation(), type.coercibility())
        : type.withCollation(null, Derivation.EXPLICIT);
  }

  static boolean isFacade(SqlType type) {
    return type.kind().isText()
        ? type.scale() < 0
        : Family.of(type) == Family.REAL && type.coercibility() == Derivation.EXPLICIT;
  }

  /** The parser marks such literals as unsigned. */
  static boolean isHexLiteral(SqlType type) {
    return type.kind().isBinary() && type.unsigned();
  }

  static boolean isUnsigned(SqlType type) {
    return type.unsigned() || type.kind() == Kind.YEAR;
  }

  /** The decimals that a value has as a number; -1 where that varies. */
  static int scale(SqlType type) {
    return type.kind() == Kind.JSON || (Family.of(type).isString() && !isHexLiteral(type))
        ? -1
        : type.scale();
  }

  static int largestScale(List<SqlType> types) {
    return types.stream()
        .mapToInt(Types::scale)
        .reduce(0, (a, b) -> a < 0 || b < 0 ? -1 : Math.max(a, b));
  }

  /** The digits of seconds that a value has as a time. */
  static int fraction(SqlType type) {
    return scale(type) < 0 ? MICROS : Math.min(type.scale(), MICROS);
  }

  static long wholeDigits(SqlType type) {
    return switch (type.kind()) {
      case NULL -> 0;
      case BOOLEAN, TINYINT -> 3;
      case YEAR -> 4;
      case SMALLINT -> 5;
      case TIME -> 7;
      case MEDIUMINT, DATE -> 8;
      case INT -> isSmall(type) ? type.length() : 10;
      case DATETIME, TIMESTAMP -> 14;
      case BIGINT -> type.length() > 0 ? type.length() : type.unsigned() ? 20 : 19;
      case DECIMAL -> type.length() - type.scale();
      default -> type.length();
    };
  }

  /** The most characters that a value has as text. */
  static long width(SqlType type) {
    int fraction = type.scale() > 0 ? type.scale() + 1 : 0;
    return switch (Family.of(type)) {
      case INTEGER, DECIMAL -> wholeDigits(type) + fraction + (isUnsigned(type) ? 0 : 1);
      case REAL -> 22;
      case MOMENT -> type.kind() == Kind.DATE ? 10 : 19 + fraction;
      case TIME -> 10 + fraction;
      default -> type.length();
    };
  }
}
