package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions. MySQL uses ICU and MariaDB PCRE; the driver takes the syntax that both share
 * with Java, and refuses any other.
 */
final class Regexps {
  private static final String LETTERS = "dDsSwWtnr";
  private static final Map<String, String> CLASSES =
      Map.of(
          "alpha", "Alpha", "digit", "Digit", "alnum", "Alnum", "space", "Space", "upper", "Upper",
          "lower", "Lower", "xdigit", "XDigit");
  private static final Pattern CLASS = Pattern.compile("\\[:(\\w+):]");
  private static final Pattern REPETITION = Pattern.compile("\\{\\d{1,3}(,\\d{0,3})?}");

  private Regexps() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "REGEXP,REGEXP_LIKE",
        2,
        2,
        (call, rules) -> resolve(call, rules, Types.TRUTH, (match, a) -> Logic.of(match.find())));
    library.add(
        "REGEXP_INSTR",
        2,
        2,
        (call, rules) ->
            resolve(
                call,
                rules,
                Types.integer(11, false),
                (match, a) -> match.find() ? a.text(0).codePointCount(0, match.start()) + 1L : 0L));
    library.add(
        "REGEXP_SUBSTR",
        2,
        2,
        (call, rules) ->
            resolve(
                call,
                rules,
                textType(call, rules),
                (match, a) -> match.find() ? match.group() : rules.isMariaDb() ? "" : null));
    library.add(
        "REGEXP_REPLACE",
        3,
        3,
        (call, rules) ->
            resolve(call, rules, textType(call, rules), (match, a) -> replace(match, a, rules)));
  }

  @FunctionalInterface
  private interface Outcome {
    @Nullable Object of(Matcher match, Arguments arguments) throws SQLException;
  }

  private static SqlType textType(Call call, MySqlRules rules) throws SQLException {
    return Derivation.sized(Derivation.of(call.types(), rules), Types.width(call.type(0)));
  }

  private static Scalar resolve(Call call, MySqlRules rules, SqlType result, Outcome outcome)
      throws SQLException {
    SqlType type = Derivation.forComparison(call.types().subList(0, 2), rules);
    if (Family.any(call.types(), Family.BYTES) || rules.mode(Environment.REGEX_FLAGS)) {
      throw Unknown.operands();
    }
    boolean anyCase = Objects.requireNonNull(type.collation()).endsWith("_ci");
    boolean constant = call.operands().get(1).isConstant();
    return call.strict(
        result,
        arguments -> {
          Context.Loader<Pattern> compile =
              () -> compile(arguments.text(1), anyCase, rules.isMariaDb());
          Pattern pattern = constant ? arguments.context().memo(call, compile) : compile.load();
          requirePlain(arguments.text(0), arguments.text(1), anyCase);
          try {
            return outcome.of(pattern.matcher(arguments.text(0)), arguments);
          } catch (StackOverflowError e) {
            throw Unknown.value("so long a text under this regular expression");
          }
        },
        Derivation.reader(type, 2));
  }

  /**
   * The engines differ on rare line ends, on the Turkish i, and on a letter that folds to several
   * if the pattern has those, as with ß and ss.
   */
  private static void requirePlain(String text, String pattern, boolean anyCase)
      throws SQLException {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      String upper = anyCase && c >= 0x80 ? String.valueOf(c).toUpperCase(Locale.ROOT) : "";
      boolean folds =
          (upper.length() > 1 && pattern.toUpperCase(Locale.ROOT).contains(upper))
              || (anyCase && "İıẞ".indexOf(c) >= 0);
      if (folds || c == 0x0B || c == '\f' || c == 0x85 || c == 0x2028 || c == 0x2029) {
        throw Unknown.value("a character on which engines for regular expressions differ");
      }
    }
  }

  private static Pattern compile(String pattern, boolean anyCase, boolean pcre)
      throws SQLException {
    requirePlain(pattern, pattern, anyCase);
    if (pcre && anyCase && (pattern.contains("[:upper:]") || pattern.contains("[:lower:]"))) {
      throw unknown();
    }
    int flags =
        Pattern.UNICODE_CHARACTER_CLASS
            | (anyCase ? Pattern.CASE_INSENSITIVE : 0)
            | (pcre ? Pattern.UNIX_LINES : 0);
    try {
      return Pattern.compile(translate(pattern), flags);
    } catch (PatternSyntaxException quotesThePattern) {
      throw unknown();
    }
  }

  private static String translate(String pattern) throws SQLException {
    StringBuilder java = new StringBuilder();
    boolean inSet = false;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      char next = i + 1 < pattern.length() ? pattern.charAt(i + 1) : 0;
      Matcher named = CLASS.matcher(pattern).region(i, pattern.length());
      Matcher repetition = REPETITION.matcher(pattern).region(i, pattern.length());
      if (c == '\\'
          && next < 0x80
          && (!Character.isLetterOrDigit(next) || LETTERS.indexOf(next) >= 0)) {
        java.append(c).append(next == 0 ? "" : pattern.charAt(++i));
      } else if (inSet && named.lookingAt() && CLASSES.containsKey(named.group(1))) {
        java.append("\\p{").append(CLASSES.get(named.group(1))).append('}');
        i = named.end() - 1;
      } else if (!inSet && i > 0 && repetition.lookingAt()) {
        java.append(repetition.group());
        i = repetition.end() - 1;
      } else if (c == '\\'
          || (inSet ? c == '[' || (c == next && "&-".indexOf(c) >= 0) : isUnshared(pattern, i))) {
        throw unknown();
      } else {
        inSet = inSet ? c != ']' : c == '[';
        java.append(c);
      }
    }
    if (pattern.isEmpty()) {
      throw unknown();
    }
    return java.toString();
  }

  private static boolean isUnshared(String pattern, int at) {
    return (pattern.startsWith("(?", at) && !pattern.startsWith("(?:", at))
        || Stream.of("{", "}", "[:", "[]", "[^]", "^*", "^+", "^?", "$*", "$+", "$?")
            .anyMatch(start -> pattern.startsWith(start, at));
  }

  private static Object replace(Matcher match, Arguments arguments, MySqlRules rules)
      throws SQLException {
    String replacement = arguments.text(2);
    String plain =
        rules.isMariaDb()
            ? replacement
            : replacement.replaceAll("\\$[0-" + Math.min(9, match.groupCount()) + "](?!\\d)", "");
    if (plain.contains("$") || plain.contains("\\") || match.pattern().matcher("").find()) {
      throw unknown();
    }
    return match.replaceAll(replacement);
  }

  private static SQLException unknown() {
    return Errors.refusal(
        "this regular expression on protected text",
        "Keep to characters, classes, groups, anchors and repetition.");
  }
}
