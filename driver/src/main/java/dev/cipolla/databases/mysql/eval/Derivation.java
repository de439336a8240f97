package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Chooses the collation in which several strings meet, by their coercibility. */
final class Derivation {
  static final int EXPLICIT = 0;
  static final int NONE = 1;
  static final int IMPLICIT = 2;
  static final int SYSTEM = 3;
  static final int COERCIBLE = 4;
  private static final int NUMERIC = 5;
  private static final long LONGEST_VARCHAR = 16_383;

  private Derivation() {}

  /** The VARCHAR or VARBINARY type of a result that is made from these, without a length. */
  static SqlType of(List<SqlType> types, MySqlRules rules) throws SQLException {
    SqlType result = null;
    for (SqlType type : types) {
      if (type.kind() != Kind.NULL) {
        SqlType own = own(type, rules);
        result = result == null ? own : merge(result, own, types.size());
      }
    }
    return result == null || result.coercibility() == NUMERIC ? rules.text(0) : result;
  }

  /** As {@link #of}, where the strings are compared. */
  static SqlType forComparison(List<SqlType> types, MySqlRules rules) throws SQLException {
    SqlType type = of(types, rules);
    if (type.coercibility() == NONE) {
      throw illegalMix(types.size());
    }
    return type;
  }

  static SqlType sized(SqlType type, long length) {
    boolean binary = type.kind().isBinary();
    Kind kind =
        length > LONGEST_VARCHAR * (binary ? 4 : 1)
            ? binary ? Kind.BLOB : Kind.TEXT
            : binary ? Kind.VARBINARY : Kind.VARCHAR;
    return SqlType.of(kind, Math.min(length, 0xFFFFFFFFL), 0)
        .withCollation(type.collation(), type.coercibility());
  }

  private static SqlType own(SqlType type, MySqlRules rules) {
    if (type.kind() == Kind.JSON) {
      return sized(JsonValues.asText(type), 0);
    } else if (!Family.of(type).isString()) {
      return rules.text(0).withCollation(rules.environment().collation(), NUMERIC);
    }
    SqlType typed = rules.constantType(type);
    // A binary column's type may have been made without a rank.
    return sized(
        typed.coercibility() == NUMERIC ? typed.withCollation(typed.collation(), IMPLICIT) : typed,
        0);
  }

  private static SqlType merge(SqlType left, SqlType right, int count) throws SQLException {
    SqlType strong = left.coercibility() <= right.coercibility() ? left : right;
    SqlType weak = strong == left ? right : left;
    boolean tie = left.coercibility() == right.coercibility();
    String a = strong.collation();
    String b = weak.collation();
    if (a == null || b == null) {
      return tie && b == null ? weak : strong;
    } else if (a.equals(b) || (!tie && weak.coercibility() >= SYSTEM)) {
      return strong;
    }
    CharacterSet first = Read.characters(strong);
    CharacterSet second = Read.characters(weak);
    if (first != second) {
      if (!tie && first.compareTo(second) < 0 && first != CharacterSet.UTF8MB3) {
        throw Unknown.operands();
      }
      return tie && first.compareTo(second) < 0 ? weak : strong;
    } else if (!tie) {
      return strong;
    } else if (strong.coercibility() == EXPLICIT) {
      throw illegalMix(count);
    } else if (a.endsWith("_bin") != b.endsWith("_bin")) {
      return a.endsWith("_bin") ? strong : weak;
    }
    return strong.withCollation(first.name().toLowerCase(Locale.ROOT) + "_bin", NONE);
  }

  /**
   * Reads values as {@link Read#STRING} does, in the character set of a derived type.
   *
   * @param count how many strings meet, which decides the error code
   */
  static Cast.Reader reader(SqlType target, int count) {
    return from -> {
      if (target.kind().isBinary()) {
        return from.kind().isBinary()
            ? Read.STRING.from(from)
            : Read.BYTES.from(from).then(Read.STRING.from(target));
      } else if (!Family.of(from).isString()
          || Objects.equals(from.collation(), target.collation())) {
        return Read.STRING.from(from);
      }
      CharacterSet characters = Read.characters(target);
      if (from.kind().isBinary()) {
        return (value, context) -> {
          String text = characters.decode((byte[]) value);
          if (text == null) {
            throw Fault.error(
                "HY000", 3854, "Cannot convert a binary string to " + target.collation());
          }
          return text;
        };
      }
      return characters == CharacterSet.UTF8MB4
          ? Cast.SAME
          : (value, context) -> {
            if (!characters.holds((String) value)) {
              throw illegalMix(count);
            }
            return value;
          };
    };
  }

  /** Undoes {@link #reader} for a result. */
  static Object result(String text, SqlType type) {
    return type.kind().isBinary() ? text.getBytes(StandardCharsets.ISO_8859_1) : text;
  }

  private static SQLException illegalMix(int count) {
    return Fault.error(
        "HY000", count == 2 ? 1267 : count == 3 ? 1270 : 1271, "Illegal mix of collations");
  }
}
