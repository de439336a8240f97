package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The functions that spell text or bits in a code of their own, and those that describe text. */
final class TextCodes {
  /** The digit of each letter from A to Z. */
  private static final String SOUNDS = "01230120022455012623010202";

  private static final int SHORTEST_SOUND = 4;

  private TextCodes() {}

  static void addTo(Library<MySqlRules> library) {
    library.add("SOUNDEX", 1, 1, TextCodes::soundex);
    library.add("QUOTE", 1, 1, TextCodes::quote);
    library.add("MAKE_SET", 2, Library.MANY, TextCodes::makeSet);
    library.add("EXPORT_SET", 3, 5, TextCodes::exportSet);
    library.add(
        "CHARSET",
        1,
        1,
        (call, rules) -> description(call, rules, name -> name.replaceFirst("_.*", "")));
    library.add("COLLATION", 1, 1, (call, rules) -> description(call, rules, name -> name));
  }

  private static SqlType text(List<SqlType> sources, long length, MySqlRules rules)
      throws SQLException {
    SqlType type = Derivation.of(sources, rules);
    if (type.kind().isBinary()) {
      throw Unknown.operands();
    }
    return Derivation.sized(type, length);
  }

  private static Scalar soundex(Call call, MySqlRules rules) throws SQLException {
    SqlType type = text(call.types(), Math.max(SHORTEST_SOUND, Types.width(call.type(0))), rules);
    boolean bytewise = Read.characters(type).maxBytes() == 1;
    return call.strict(type, a -> soundex(a.text(0), bytewise), Read.STRING);
  }

  /** Vowels, and letters beyond A to Z, do not part two consonants of one digit. */
  private static String soundex(String text, boolean bytewise) throws SQLException {
    StringBuilder sound = new StringBuilder();
    char last = '0';
    for (int c : text.codePoints().toArray()) {
      int upper = c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
      boolean latin = upper >= 'A' && upper <= 'Z';
      char digit = latin ? SOUNDS.charAt(upper - 'A') : '0';
      if (sound.isEmpty()
          && bytewise
          && c >= 0x80
          && !(c >= 0xC0 && c <= 0xFF && Character.isLetter(c))) {
        throw Unknown.value("a symbol of latin1 before the first letter in SOUNDEX");
      } else if (sound.isEmpty() && (latin || c >= 0xC0)) {
        sound.appendCodePoint(upper);
        last = digit;
      } else if (digit != '0' && digit != last) {
        sound.append(digit);
        last = digit;
      }
    }
    int missing = sound.isEmpty() ? 0 : SHORTEST_SOUND - Strings.length(sound.toString());
    return sound + "0".repeat(Math.max(0, missing));
  }

  private static Scalar quote(Call call, MySqlRules rules) throws SQLException {
    if (call.type(0).kind() == Kind.NULL && rules.isMariaDb()) {
      throw Unknown.operands();
    }
    SqlType type = text(call.types(), 2 * Types.width(call.type(0)) + SHORTEST_SOUND, rules);
    Cast text = call.casts(Read.STRING).get(0);
    return Call.of(
        type,
        inputs -> {
          Evaluator input = text.after(inputs.get(0));
          return (row, context) ->
              input.evaluate(row, context) instanceof String value
                  ? "'"
                      + value
                          .replaceAll("['\\\\]", "\\\\$0")
                          .replace("\0", "\\0")
                          .replace("\032", "\\Z")
                      + "'"
                  : "NULL";
        });
  }

  private static Scalar makeSet(Call call, MySqlRules rules) throws SQLException {
    List<SqlType> members = call.types().subList(1, call.size());
    SqlType type =
        text(members, members.stream().mapToLong(own -> Types.width(own) + 1).sum(), rules);
    List<Cast> casts = call.casts(Read::whole, Derivation.reader(type, members.size()));
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            if (!(parts[0].evaluate(row, context) instanceof Number bits)) {
              return null;
            }
            StringJoiner set = new StringJoiner(",");
            for (int i = 1; i < parts.length && i <= Long.SIZE; i++) {
              if ((bits.longValue() >>> (i - 1) & 1) != 0
                  && parts[i].evaluate(row, context) instanceof String member) {
                set.add(member);
              }
            }
            return set.toString();
          };
        });
  }

  private static Scalar exportSet(Call call, MySqlRules rules) throws SQLException {
    List<SqlType> texts = call.types().subList(1, Math.min(call.size(), 4));
    SqlType type =
        text(texts, Long.SIZE * (texts.stream().mapToLong(Types::width).sum() + 1), rules);
    Cast.Reader strings = Derivation.reader(type, texts.size());
    return call.strict(
        type,
        a -> {
          long bits = ((Number) a.get(0)).longValue();
          long count = a.integer(4, Long.SIZE);
          return IntStream.range(0, count < 0 || count > Long.SIZE ? Long.SIZE : (int) count)
              .mapToObj(i -> a.text((bits >>> i & 1) != 0 ? 1 : 2))
              .collect(Collectors.joining(a.size() > 3 ? a.text(3) : ","));
        },
        Read::whole,
        strings,
        strings,
        strings,
        Read.INTEGER);
  }

  private static Scalar description(Call call, MySqlRules rules, UnaryOperator<String> part)
      throws SQLException {
    SqlType type = JsonValues.asText(call.type(0));
    if (!Family.of(type).isString()) {
      throw Unknown.operands();
    }
    String name =
        part.apply(Objects.requireNonNullElse(rules.constantType(type).collation(), "binary"));
    return Call.of(
        rules.text(Long.SIZE).withCollation("utf8mb3_general_ci", Derivation.COERCIBLE),
        inputs -> (row, context) -> name);
  }
}
