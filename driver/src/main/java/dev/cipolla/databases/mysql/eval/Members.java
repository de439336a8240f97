package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The numbers behind ENUM and SET values. */
final class Members {
  private Members() {}

  /** An ENUM's position from 1, or a SET's bits. The empty text of a failed write is 0. */
  static Object number(String value, SqlType type) {
    if (type.kind() == Kind.ENUM) {
      return type.members().indexOf(value) + 1L;
    }
    long bits = 0;
    for (String member : value.split(",", -1)) {
      int index = type.members().indexOf(member);
      bits |= index < 0 ? 0 : 1L << index;
    }
    return Numbers.unsigned(bits);
  }

  static String ofBits(long bits, List<String> members) {
    return IntStream.range(0, members.size())
        .filter(i -> (bits >>> i & 1) != 0)
        .mapToObj(members::get)
        .collect(Collectors.joining(","));
  }

  /** Stores into an ENUM or SET column. */
  static Cast assign(SqlType from, Target target, MySqlRules rules) throws SQLException {
    SqlType type = target.type();
    if (Family.of(from).isNumber()) {
      return Read.EXACT
          .from(from)
          .then((value, context) -> byNumber(((BigDecimal) value).toBigInteger(), target, context));
    }
    if (from.kind().isBinary()) {
      throw Unknown.operands();
    }
    String name = Objects.requireNonNull(type.collation());
    Optional<Collation> collation = Library.unlessRefused(() -> rules.collations().get(name));
    return Derivation.reader(type, 2)
        .from(from)
        .then(
            (value, context) -> {
              String text =
                  type.kind() == Kind.ENUM
                      ? Strings.withoutTrailingSpaces((String) value)
                      : (String) value;
              long bits = 0;
              boolean known = true;
              for (String part :
                  type.kind() == Kind.ENUM ? new String[] {text} : text.split(",", -1)) {
                int index = find(part, type, collation, name);
                if (index >= 0 && type.kind() == Kind.ENUM) {
                  return type.members().get(index);
                }
                known &= index >= 0;
                bits |= index < 0 ? 0 : 1L << index;
              }
              if (bits == 0 && text.matches(" *\\+?\\d{1,5}")) {
                BigInteger number = new BigInteger(text.strip());
                return number.signum() == 0 && !(target.mariaDb() && type.kind() == Kind.ENUM)
                    ? ""
                    : byNumber(number, target, context);
              } else if (!known && !(text.isEmpty() && type.kind() == Kind.SET)) {
                target.truncated(context);
                if (target.mariaDb() && !NumberText.of(text, true).isEmpty()) {
                  throw Unknown.value("a number that is no member" + target.place());
                }
              }
              return ofBits(bits, type.members());
            });
  }

  private static int find(String text, SqlType type, Optional<Collation> collation, String name)
      throws SQLException {
    int exact = type.members().indexOf(text);
    if (exact >= 0) {
      return exact;
    }
    Collation rules = collation.orElseThrow(() -> Collations.unsupported(name));
    return IntStream.range(0, type.members().size())
        .filter(i -> rules.compare(type.members().get(i), text) == 0)
        .findFirst()
        .orElse(-1);
  }

  private static String byNumber(BigInteger number, Target target, Context context)
      throws SQLException {
    List<String> members = target.type().members();
    if (target.type().kind() == Kind.SET) {
      if (number.signum() < 0 || number.bitLength() > members.size()) {
        target.truncated(context);
        throw Unknown.value("a number that is no set" + target.place());
      }
      return ofBits(number.longValue(), members);
    } else if (number.signum() > 0 && number.compareTo(BigInteger.valueOf(members.size())) <= 0) {
      return members.get(number.intValue() - 1);
    }
    target.truncated(context);
    return "";
  }
}
