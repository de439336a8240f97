package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Collations;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that cut, join and change strings. */
final class StringFunctions {
  private StringFunctions() {}

  /** A function from strings and integers to a string. */
  @FunctionalInterface
  private interface Edit {
    @Nullable String apply(Arguments arguments) throws SQLException;
  }

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "CONCAT",
        1,
        Library.MANY,
        (call, rules) -> edit(call, rules, "S", width(call), StringFunctions::concat));
    library.add("CONCAT_WS", 2, Library.MANY, StringFunctions::concatWith);
    library.add("ELT", 2, Library.MANY, StringFunctions::element);
    add(library, "SUBSTRING,SUBSTR,MID", 2, "SII", StringFunctions::substring);
    add(library, "LEFT", 2, "SI", a -> Strings.left(a.text(0), a.integer(1)));
    add(
        library,
        "RIGHT",
        2,
        "SI",
        a ->
            a.text(0)
                .substring(
                    Strings.offset(
                        a.text(0), Strings.length(a.text(0)) - Math.max(0, a.integer(1)))));
    add(library, "LTRIM", 1, "S", a -> trim(a.text(0), " ", true, false));
    add(library, "RTRIM", 1, "S", a -> trim(a.text(0), " ", false, true));
    add(library, "REVERSE", 1, "S", a -> new StringBuilder(a.text(0)).reverse().toString());
    add(
        library,
        "REPLACE",
        3,
        "Sss",
        a -> a.text(1).isEmpty() ? a.text(0) : a.text(0).replace(a.text(1), a.text(2)));
    add(library, "INSERT", 4, "SIIs", StringFunctions::insert);
    add(library, "SUBSTRING_INDEX", 3, "SsI", StringFunctions::substringIndex);
    add(library, "LPAD", 3, "SIs", a -> pad(a, true));
    add(library, "RPAD", 3, "SIs", a -> pad(a, false));
    add(library, "REPEAT", 2, "SI", a -> repeat(a.text(0), a.integer(1)));
    library.add(
        "SPACE", 1, 1, (call, rules) -> edit(call, rules, "I", 0, a -> repeat(" ", a.integer(0))));
    library.add(
        "TRIM",
        1,
        2,
        (call, rules) ->
            edit(
                call,
                rules,
                "Ss",
                Types.width(call.type(0)),
                a ->
                    trim(
                        a.text(0),
                        a.size() > 1 ? a.text(1) : " ",
                        !"TRAILING".equals(call.option()),
                        !"LEADING".equals(call.option()))));
    library.add(
        "UPPER,UCASE", 1, 1, (call, rules) -> changeCase(call, rules, Character::toUpperCase));
    library.add(
        "LOWER,LCASE", 1, 1, (call, rules) -> changeCase(call, rules, Character::toLowerCase));
  }

  private static void add(
      Library<MySqlRules> library, String names, int least, String signature, Edit edit) {
    library.add(
        names,
        least,
        signature.length(),
        (call, rules) -> edit(call, rules, signature, Types.width(call.type(0)), edit));
  }

  /**
   * Resolves a function whose result is a string.
   *
   * @param signature a letter for each argument, the last repeating: S for a string that decides
   *     the result's collation, s for one that is converted to it, I for an integer
   */
  private static Scalar edit(Call call, MySqlRules rules, String signature, long width, Edit edit)
      throws SQLException {
    IntUnaryOperator letter = i -> signature.charAt(Math.min(i, signature.length() - 1));
    List<SqlType> deciding =
        IntStream.range(0, call.size())
            .filter(
                i ->
                    letter.applyAsInt(i) == 'S'
                        || (letter.applyAsInt(i) == 's' && rules.isMariaDb()))
            .mapToObj(call::type)
            .toList();
    SqlType type = Derivation.sized(Derivation.of(deciding, rules), width);
    Cast.Reader converted = Derivation.reader(type, call.size());
    // MariaDB takes a number that is padded or cut as latin1, and garbles what else it meets.
    boolean asciiOnly =
        rules.isMariaDb() && signature.contains("s") && !Family.of(call.type(0)).isString();
    Cast.Reader strings =
        !asciiOnly
            ? converted
            : from ->
                converted
                    .from(from)
                    .then(
                        (value, context) -> {
                          if (!CharacterSet.ASCII.holds((String) value)) {
                            throw Unknown.value(
                                "a number and text that is not ASCII in " + call.name());
                          }
                          return value;
                        });
    return call.strict(
        type,
        arguments -> {
          String text = edit.apply(arguments);
          return text == null ? null : Derivation.result(text, type);
        },
        signature
            .chars()
            .mapToObj(c -> c == 'I' ? Read.INTEGER : strings)
            .toArray(Cast.Reader[]::new));
  }

  private static long width(Call call) {
    return call.types().stream().mapToLong(Types::width).sum();
  }

  private static String concat(Arguments arguments) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < arguments.size(); i++) {
      text.append(arguments.text(i));
    }
    return text.toString();
  }

  private static Scalar concatWith(Call call, MySqlRules rules) throws SQLException {
    SqlType type = Derivation.sized(Derivation.of(call.types(), rules), width(call));
    List<Cast> casts = call.casts(Derivation.reader(type, call.size()));
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            if (!(parts[0].evaluate(row, context) instanceof String separator)) {
              return null;
            }
            StringJoiner joined = new StringJoiner(separator);
            for (int i = 1; i < parts.length; i++) {
              if (parts[i].evaluate(row, context) instanceof String part) {
                joined.add(part);
              }
            }
            return Derivation.result(joined.toString(), type);
          };
        });
  }

  private static Scalar element(Call call, MySqlRules rules) throws SQLException {
    SqlType type =
        Derivation.sized(Derivation.of(call.types().subList(1, call.size()), rules), width(call));
    List<Cast> casts = call.casts(Read.INTEGER, Derivation.reader(type, call.size() - 1));
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) ->
              parts[0].evaluate(row, context) instanceof Long index
                      && index > 0
                      && index < parts.length
                      && parts[index.intValue()].evaluate(row, context) instanceof String text
                  ? Derivation.result(text, type)
                  : null;
        });
  }

  private static String substring(Arguments arguments) {
    String text = arguments.text(0);
    long position = arguments.integer(1);
    long skipped = position < 0 ? Strings.length(text) + position : position - 1;
    return skipped < 0
        ? ""
        : Strings.left(
            text.substring(Strings.offset(text, skipped)), arguments.integer(2, Long.MAX_VALUE));
  }

  private static String trim(String text, String removed, boolean leading, boolean trailing) {
    int start = 0;
    int end = removed.isEmpty() ? 0 : text.length();
    while (leading && start < end && text.startsWith(removed, start)) {
      start += removed.length();
    }
    while (trailing
        && end - removed.length() >= start
        && end > 0
        && text.startsWith(removed, end - removed.length())) {
      end -= removed.length();
    }
    return removed.isEmpty() ? text : text.substring(start, end);
  }

  private static String insert(Arguments arguments) throws SQLException {
    String text = arguments.text(0);
    long position = arguments.integer(1);
    if (position < 1 || position > Strings.length(text)) {
      if (position > 0 && position <= text.getBytes(StandardCharsets.UTF_8).length) {
        throw Unknown.value(
            "an INSERT() position between a text's length in characters and in bytes");
      }
      return text;
    }
    String rest = text.substring(Strings.offset(text, position - 1));
    return Strings.left(text, position - 1)
        + arguments.text(3)
        + (arguments.integer(2) < 0
            ? ""
            : rest.substring(Strings.offset(rest, arguments.integer(2))));
  }

  private static String substringIndex(Arguments arguments) {
    String text = arguments.text(0);
    String delimiter = arguments.text(1);
    long count = arguments.integer(2);
    if (delimiter.isEmpty() || count == 0) {
      return "";
    }
    List<Integer> found = new ArrayList<>();
    for (int at = text.indexOf(delimiter);
        at >= 0;
        at = text.indexOf(delimiter, at + delimiter.length())) {
      found.add(at);
    }
    if (count > found.size() || count < -found.size()) {
      return text;
    }
    return count > 0
        ? text.substring(0, found.get((int) count - 1))
        : text.substring(found.get((int) (found.size() + count)) + delimiter.length());
  }

  private static @Nullable String pad(Arguments arguments, boolean left) throws SQLException {
    String text = arguments.text(0);
    String filler = arguments.text(2);
    long length = arguments.integer(1);
    if (length < 0) {
      return null;
    } else if (length <= Strings.length(text)) {
      return Strings.left(text, length);
    } else if (filler.isEmpty()) {
      throw Unknown.value("an empty padding");
    }
    long missing = length - Strings.length(text);
    String padding =
        Strings.left(
            repeat(filler, Strings.checkedLength(missing) / Strings.length(filler) + 1L), missing);
    return left ? padding + text : text + padding;
  }

  private static String repeat(String text, long count) throws SQLException {
    return Strings.checkedLength((double) text.length() * count) == 0
        ? ""
        : text.repeat((int) count);
  }

  private static Scalar changeCase(Call call, MySqlRules rules, IntUnaryOperator change)
      throws SQLException {
    SqlType type = Derivation.of(call.types(), rules);
    if (type.kind().isBinary()) {
      return call.unary(Derivation.sized(type, call.type(0).length()), Cast.SAME);
    } else if (!Collations.supports(Objects.requireNonNull(type.collation()))
        || type.collation().matches(".*_(turkish|tr)_.*")) {
      throw Unknown.operands();
    }
    boolean latin1 = Read.characters(type) == CharacterSet.LATIN1;
    return edit(
        call,
        rules,
        "S",
        Types.width(call.type(0)),
        arguments -> {
          int[] characters = arguments.text(0).codePoints().toArray();
          for (int i = 0; i < characters.length; i++) {
            int changed = change.applyAsInt(characters[i]);
            if (changed != characters[i]
                && !(hasSettledCase(characters[i], latin1) && hasSettledCase(changed, latin1))) {
              throw Unknown.value("the case of a letter on which versions of Unicode differ");
            }
            characters[i] = changed;
          }
          return new String(characters, 0, characters.length);
        });
  }

  /** The Latin, Greek, Cyrillic, Armenian and full-width letters that all case tables agree on. */
  private static boolean hasSettledCase(int c, boolean latin1) {
    return latin1
        ? c < 0xFF
        : c < 0x180
            || c == 0x1A0
            || c == 0x1A1
            || c == 0x1AF
            || c == 0x1B0
            || (c >= 0x1CD && c <= 0x21F)
            || (c >= 0x386 && c <= 0x3CE)
            || (c >= 0x400 && c <= 0x481)
            || (c >= 0x490 && c <= 0x4BF)
            || (c >= 0x4D0 && c <= 0x4F5)
            || (c >= 0x531 && c <= 0x586)
            || (c >= 0x1E00 && c <= 0x1EF9 && c != 0x1E9E)
            || (c >= 0xFF21 && c <= 0xFF5A);
  }
}
