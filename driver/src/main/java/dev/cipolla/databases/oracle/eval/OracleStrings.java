package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.LikePattern;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The functions on text. They count characters, and an empty result is NULL. */
final class OracleStrings {
  private OracleStrings() {}

  /** Computes text from arguments that are not NULL. */
  @FunctionalInterface
  private interface Body {
    String apply(Arguments arguments) throws SQLException;
  }

  static void addTo(Library<OracleRules> library) {
    library.add("||,CONCAT", 2, 2, OracleStrings::concatenation);
    library.add(
        "UPPER", 1, 1, (call, rules) -> recased(call, rules, text -> recase(text, i -> true)));
    library.add(
        "LOWER", 1, 1, (call, rules) -> recased(call, rules, text -> recase(text, i -> false)));
    library.add(
        "INITCAP",
        1,
        1,
        (call, rules) ->
            text(
                call,
                arguments ->
                    recase(
                        arguments.text(0),
                        i -> i == 0 || !Character.isLetterOrDigit(arguments.text(0).charAt(i - 1))),
                rules.casts()::text));
    library.add(
        "LENGTH",
        1,
        1,
        (call, rules) ->
            call.strict(
                OracleTypes.NUMBER,
                arguments -> BigDecimal.valueOf(length(arguments.text(0))),
                rules.casts()::text));
    library.add(
        "SUBSTR",
        2,
        3,
        (call, rules) ->
            text(call, OracleStrings::substring, rules.casts()::text, rules.casts()::whole));
    library.add(
        "INSTR",
        2,
        4,
        (call, rules) ->
            call.strict(
                OracleTypes.NUMBER,
                OracleStrings::position,
                rules.casts()::text,
                rules.casts()::text,
                rules.casts()::whole));
    library.add(
        "LPAD,RPAD",
        2,
        3,
        (call, rules) ->
            text(
                call,
                arguments -> pad(arguments, call.name().equals("LPAD")),
                rules.casts()::text,
                rules.casts()::whole,
                rules.casts()::text));
    library.add(
        "TRIM,LTRIM,RTRIM",
        1,
        2,
        (call, rules) -> text(call, arguments -> trim(arguments, call), rules.casts()::text));
    library.add("REPLACE", 2, 3, OracleStrings::replace);
    library.add("TO_CHAR", 1, 2, OracleStrings::toChar);
    library.add(
        "RAWTOHEX",
        1,
        1,
        (call, rules) ->
            call.strict(
                OracleRules.VARCHAR2,
                arguments -> arguments.get(0),
                from -> only(from.kind() == Kind.VARBINARY).then(rules.casts().text(from))));
    library.add(
        "HEXTORAW",
        1,
        1,
        (call, rules) ->
            call.strict(
                SqlType.BYTES,
                arguments -> OracleCasts.raw(arguments.text(0)),
                from -> only(OracleRules.isString(from))));
    library.add(Op.LIKE, 2, 2, OracleStrings::like);
  }

  private static Cast only(boolean known) throws SQLException {
    if (!known) {
      throw Unknown.operands();
    }
    return Cast.SAME;
  }

  private static SqlType result(Call call) {
    return call.types().stream()
        .filter(type -> type.kind() == Kind.TEXT)
        .findFirst()
        .orElse(OracleRules.VARCHAR2);
  }

  private static @Nullable String checked(String text, SqlType type) throws SQLException {
    if (type.kind() != Kind.TEXT
        && OracleCasts.length(text, OracleRules.VARCHAR2) > OracleRules.VARCHAR2.length()) {
      throw Unknown.value("text of more than 4,000 bytes");
    }
    return text.isEmpty() ? null : text;
  }

  private static Scalar text(Call call, Body body, Cast.Reader... readers) throws SQLException {
    SqlType type = result(call);
    return call.strict(type, arguments -> checked(body.apply(arguments), type), readers);
  }

  /** Computes text from arguments in which NULL is empty text. */
  @FunctionalInterface
  interface Joining {
    String apply(List<String> texts) throws SQLException;
  }

  /** A function that takes NULL as empty text. */
  static Scalar lenient(Call call, OracleRules rules, SqlType type, Joining body)
      throws SQLException {
    List<Cast> casts = call.casts(rules.casts()::text);
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            List<String> texts = new ArrayList<>();
            for (Evaluator part : parts) {
              texts.add(Objects.toString(part.evaluate(row, context), ""));
            }
            return checked(body.apply(texts), type);
          };
        });
  }

  private static Scalar concatenation(Call call, OracleRules rules) throws SQLException {
    boolean fixed =
        !rules.nls().h2() && call.types().stream().allMatch(type -> type.kind() == Kind.CHAR);
    SqlType type =
        fixed
            ? SqlType.text(
                Kind.CHAR,
                call.type(0).length() + call.type(1).length(),
                Collations.CODE_POINT_ORDER_PADDED)
            : result(call);
    return lenient(call, rules, type, texts -> texts.get(0) + texts.get(1));
  }

  private static Scalar replace(Call call, OracleRules rules) throws SQLException {
    return lenient(
        call,
        rules,
        result(call),
        texts ->
            texts.get(1).isEmpty()
                ? texts.get(0)
                : texts.get(0).replace(texts.get(1), texts.size() > 2 ? texts.get(2) : ""));
  }

  /** UPPER and LOWER keep a CHAR a CHAR. */
  private static Scalar recased(Call call, OracleRules rules, Recase change) throws SQLException {
    SqlType type =
        call.type(0).kind() == Kind.CHAR && !rules.nls().h2() ? call.type(0) : result(call);
    return call.strict(type, arguments -> change.apply(arguments.text(0)), rules.casts()::text);
  }

  @FunctionalInterface
  private interface Recase {
    String apply(String text) throws SQLException;
  }

  private static String recase(String text, IntPredicate capital) throws SQLException {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      char upper = Character.toUpperCase(letters[i]);
      char lower = Character.toLowerCase(letters[i]);
      if (Character.toLowerCase(upper) != lower || Character.toUpperCase(lower) != upper) {
        throw Unknown.value("a letter whose capital and small forms do not map to each other");
      }
      letters[i] = capital.test(i) ? upper : lower;
    }
    return new String(letters);
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static String slice(String text, long from, long count) {
    int[] kept = text.codePoints().skip(from).limit(count).toArray();
    return new String(kept, 0, kept.length);
  }

  private static String substring(Arguments arguments) {
    long start = arguments.integer(1);
    long from = start < 0 ? length(arguments.text(0)) + start : Math.max(start - 1, 0);
    long count = arguments.integer(2, Long.MAX_VALUE);
    return from < 0 || count < 1 ? "" : slice(arguments.text(0), from, count);
  }

  private static Object position(Arguments arguments) throws SQLException {
    int[] text = arguments.text(0).codePoints().toArray();
    int[] part = arguments.text(1).codePoints().toArray();
    long start = arguments.integer(2, 1);
    long left = arguments.integer(3, 1);
    if (left < 1) {
      throw OracleErrors.error(1428, "argument is out of range");
    }
    int step = start < 0 ? -1 : 1;
    for (long i = start < 0 ? text.length + start : start - 1;
        i >= 0 && i < text.length;
        i += step) {
      int end = (int) Math.min(i + part.length, text.length);
      if (Arrays.equals(text, (int) i, end, part, 0, part.length) && --left == 0) {
        return BigDecimal.valueOf(i + 1);
      }
    }
    return BigDecimal.ZERO;
  }

  /** Oracle pads to a width on the screen, which is the length only for narrow characters. */
  private static String pad(Arguments arguments, boolean left) throws SQLException {
    String text = arguments.text(0);
    String filler = arguments.size() > 2 ? arguments.text(2) : " ";
    long width = Math.max(arguments.integer(1), 0);
    if (width > OracleRules.VARCHAR2.length()
        || (text + filler).chars().anyMatch(c -> c >= 0x300)) {
      throw Unknown.value("padding beyond 4,000 characters, or of other than Latin text");
    }
    String padding =
        slice(
            filler.repeat((int) width / filler.length() + 1),
            0,
            Math.max(width - text.length(), 0));
    return slice(left ? padding + text : text + padding, 0, width);
  }

  private static String trim(Arguments arguments, Call call) throws SQLException {
    int[] text = arguments.text(0).codePoints().toArray();
    String set = arguments.size() > 1 ? arguments.text(1) : " ";
    if (call.name().equals("TRIM") && length(set) > 1) {
      throw OracleErrors.error(30001, "trim set should have only one character");
    }
    int from = 0;
    int to = text.length;
    while (!call.name().equals("RTRIM")
        && !"TRAILING".equals(call.option())
        && from < to
        && set.indexOf(text[from]) >= 0) {
      from++;
    }
    while (!call.name().equals("LTRIM")
        && !"LEADING".equals(call.option())
        && from < to
        && set.indexOf(text[to - 1]) >= 0) {
      to--;
    }
    return new String(text, from, to - from);
  }

  private static Scalar toChar(Call call, OracleRules rules) throws SQLException {
    SqlType from = call.type(0);
    OracleCasts casts = rules.casts();
    if (OracleRules.isMoment(from) && call.size() > 1) {
      return text(
          call,
          arguments ->
              DateModel.of(arguments.text(1), rules.nls()).write(arguments.moment(0), from),
          type -> casts.to(type, from),
          casts::text);
    } else if (call.size() == 1 && !OracleRules.isNumber(from)) {
      return call.strict(
          OracleRules.VARCHAR2,
          arguments -> checked(arguments.text(0), OracleRules.VARCHAR2),
          casts::text);
    }
    rules.nls().requirePoint();
    return text(
        call,
        arguments ->
            arguments.size() > 1
                ? NumberModel.of(arguments.text(1)).write(arguments.decimal(0))
                : OracleCasts.numeral(arguments.get(0)),
        casts::number,
        casts::text);
  }

  /** Oracle has no escape character unless one is named. H2 has one, and ignores CHAR's blanks. */
  private static Scalar like(Call call, OracleRules rules) throws SQLException {
    String option = call.option();
    boolean h2 = rules.nls().h2();
    only(!"".equals(option) && !(h2 && OracleRules.isCharColumn(call.type(0))));
    int escape = option == null ? LikePattern.NO_ESCAPE : option.codePointAt(0);
    return LikePattern.scalar(
        call,
        OracleRules.CONDITION,
        rules.casts()::text,
        () ->
            pattern -> {
              if (h2 && option == null && pattern.contains("\\")) {
                throw Unknown.value("a backslash in a LIKE pattern without ESCAPE on H2");
              }
              int[] parts = pattern.codePoints().toArray();
              for (int i = 0; i < parts.length; i++) {
                if (parts[i] == escape
                    && (++i == parts.length
                        || (parts[i] != '%' && parts[i] != '_' && parts[i] != escape))) {
                  throw OracleErrors.error(
                      1424, "missing or illegal character following the escape character");
                }
              }
              return new LikePattern(pattern, escape, c -> c)::matches;
            });
  }
}
