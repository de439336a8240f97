package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the driver knows of the server's collations. Under all that it accepts, texts are equal only
 * if their bytes are. It sorts under those that go by code points, and under no other.
 *
 * @param provider the database's, as {@code pg_database} has it: c for libc, i for ICU, b for built
 *     in
 * @param sorting the locale by which the database sorts
 * @param casing the locale by which it changes case
 */
public record PgCollations(String provider, String sorting, String casing) {
  public static final String DEFAULT = "default";

  private static final Pattern BY_CODE_POINT =
      Pattern.compile("(?i)C|POSIX|C\\.utf-?8|ucs_basic|pg_c_utf8|pg_unicode_fast");
  private static final Pattern ASCII_ONLY = Pattern.compile("(?i)C|POSIX|ucs_basic");
  private static final Pattern OWN_RULES_FOR_I =
      Pattern.compile("(?i)(tr|az|lt|tt|crh|ku|turk|azer|lith)([-_a-z].*)?");

  /**
   * Latin, Greek and Cyrillic letters whose cases pair up alike in every version of every library.
   */
  private static final Pattern COMMON =
      Pattern.compile(
          "[\\x00-\\xB4\\xB6-\\xDE\\xE0-\\u012F\\u0132-\\u0148\\u014A-\\u017E\\u0218-\\u021B\\u0386-\\u038F\\u0391-\\u03A1\\u03A4-\\u03AF\\u03B1-\\u03C1\\u03C3-\\u03CE\\u0400-\\u045F\\u1EA0-\\u1EF9\\p{IsLo}\\p{P}\\p{Z}\\p{Sc}\\p{Sm}\\x{1F300}-\\x{1FAFF}]");

  /** The name under which a type carries the collation. */
  static String stored(String name, boolean padded) {
    return (padded ? Collations.BYTEWISE_PADDED : Collations.BYTEWISE) + name;
  }

  /** The server's name for a type's collation. */
  public static String nameOf(SqlType type) {
    String stored = type.collation();
    return stored == null ? DEFAULT : stored.substring(stored.indexOf('/') + 1);
  }

  /** Refuses a type whose order the driver cannot reproduce. */
  void requireOrder(SqlType type) throws SQLException {
    String name = nameOf(type);
    boolean own = name.equals(DEFAULT);
    if (PgTypes.isString(type)
        && ((own && provider.equals("i"))
            || !BY_CODE_POINT.matcher(own ? sorting : name).matches())) {
      throw Errors.refusal(
          "to order text in the driver under the collation "
              + (own ? sorting : name)
              + ", whose rules only the server has",
          "Add COLLATE \"C\" to the expression or to the column's definition, or sort in the application.");
    }
  }

  boolean isIcu(SqlType type) {
    String name = nameOf(type);
    return name.equals(DEFAULT)
        ? provider.equals("i")
        : name.endsWith("-icu") || name.equalsIgnoreCase("unicode");
  }

  /** Any other collation may take different texts as equal, or may not exist. */
  String known(String name) throws SQLException {
    if (!Set.of(DEFAULT, "C", "POSIX", "C.utf8", "ucs_basic", "pg_c_utf8").contains(name)) {
      throw Unknown.operands();
    }
    return name;
  }

  /** Changes one character at a time, and refuses those on which the server's libraries differ. */
  String changeCase(String text, boolean upper, SqlType type) throws SQLException {
    String name = nameOf(type);
    String locale = name.equals(DEFAULT) ? casing : name;
    boolean icu = isIcu(type);
    boolean asciiOnly = !icu && ASCII_ONLY.matcher(locale).matches();
    boolean oneForOne = !icu && !locale.equalsIgnoreCase("pg_unicode_fast");
    if (OWN_RULES_FOR_I.matcher(locale).matches()) {
      throw Unknown.value("a change of case in the locale " + locale);
    }
    StringBuilder changed = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if (c >= 128
          && !asciiOnly
          && !COMMON.matcher(Character.toString(c)).matches()
          && !(oneForOne && "ßΣς".indexOf(c) >= 0)) {
        throw Unknown.value("the case of a rare letter");
      }
      changed.appendCodePoint(
          c >= 128 && asciiOnly ? c : upper ? Character.toUpperCase(c) : Character.toLowerCase(c));
    }
    return changed.toString();
  }

  /** A string type with the collation that wins among those of these types. */
  static SqlType derive(Kind kind, List<SqlType> types) throws SQLException {
    String name = DEFAULT;
    int rank = 4;
    for (SqlType type : types) {
      String own = nameOf(type);
      if (!PgTypes.isString(type)
          || (own.equals(DEFAULT) && type.coercibility() > 0)
          || type.coercibility() > rank) {
        continue;
      }
      if (type.coercibility() == rank && !name.equals(DEFAULT) && !name.equalsIgnoreCase(own)) {
        throw Unknown.operands();
      }
      name = own;
      rank = type.coercibility();
    }
    return PgTypes.text(kind, PgTypes.UNLIMITED, name, rank);
  }
}
