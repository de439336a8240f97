package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions. MySQL uses ICU and MariaDB PCRE; the driver takes the syntax that both share
 * with Java, and refuses any other.
 */
final class Regexps {
  private static final String LETTERS = "dDsSwWtnr";

  /** Among them the signs for kelvin, ångström and ohm, and the iota below a letter. */
  private static final String DOUBTFUL_CASE = "İıẞϴ\u212A\u212B\u2126\u0345";

  private static final Map<String, String> CLASSES =
      Map.of(
          "alpha", "Alpha", "digit", "Digit", "alnum", "Alnum", "space", "Space", "upper", "Upper",
          "lower", "Lower", "xdigit", "XDigit", "blank", "Blank", "cntrl", "Cntrl");
  private static final Map<String, String> PCRE_CLASSES =
      Map.of(
          "[:alpha:]",
          "\\p{L}",
          "[:alnum:]",
          "\\p{L}\\p{N}",
          "[:upper:]",
          "\\p{Lu}",
          "[:lower:]",
          "\\p{Ll}",
          "[:punct:]",
          "\\p{P}\\$\\+<=>\\^`\\|~");

  /**
   * What is part of a word or a hexadecimal digit in only some of Java and the versions of PCRE.
   */
  private static final Pattern DOUBTFUL_IN_WORDS =
      Pattern.compile("[\\w\\p{No}&&[^\\p{L}\\p{Nd}\\p{Nl}_]]", Pattern.UNICODE_CHARACTER_CLASS);

  private static final Pattern DOUBTFUL_DIGIT =
      Pattern.compile("[\\p{XDigit}&&[^0-9a-fA-F]]", Pattern.UNICODE_CHARACTER_CLASS);
  private static final Pattern READS_WORDS = Pattern.compile("\\\\[wWbB]|\\[:(word|<|>):]");

  /** Third forms of a letter, such as the long s and the micro sign. */
  private static final int[] VARIANTS =
      IntStream.range(0x80, 0x2200)
          .filter(c -> c != 'İ' && c != 'ı' && c != fold(c) && c != Character.toUpperCase(fold(c)))
          .toArray();

  private static final List<String> SCRIPTS =
      List.of("Han", "Hiragana", "Katakana", "Hangul", "Thai");
  private static final Pattern CLASS = Pattern.compile("\\[:\\w+:]|\\\\p\\{\\w+}");
  private static final Pattern REPETITION = Pattern.compile("\\{\\d{1,3}(,\\d{0,3})?}");

  private static final String CHARACTER =
      "\\\\[pP]\\{(?:[LNPSZ]|Nd|Sc|Zs)}|\\\\x\\{(?:\\p{XDigit}{1,3}|[0-9a-cefA-CEF]\\p{XDigit}{3}|1\\p{XDigit}{4})}"
          + "|\\\\x\\p{XDigit}{2}|\\\\u[0-9a-cA-C]\\p{XDigit}{3}";
  private static final Pattern SHARED_IN_SET = Pattern.compile(CHARACTER + "|(?<group>(?!))");

  /** Anchors, back references, look-ahead, and look-behind of a fixed length. */
  private static final Pattern SHARED =
      Pattern.compile(
          CHARACTER
              + "|\\\\[bBAz](?![*+?{])|\\\\(?<group>[1-9])(?!\\d)|\\(\\?[=!]|\\(\\?<[=!](?=[^()*+?{|]+\\))");

  private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\u[0-9a-cA-C]\\p{XDigit}{3}");
  private static final Pattern GROUP = Pattern.compile("(?<![\\\\\\[])\\((?!\\?)");
  private static final Pattern CASE_FLAG = Pattern.compile("\\(\\?-?i\\)");
  private static final Pattern LOOKS_BACK = Pattern.compile("(?<!\\[)\\^|\\\\[bBA]|\\(\\?<");

  private Regexps() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "REGEXP,REGEXP_LIKE",
        2,
        3,
        (call, rules) ->
            resolve(call, rules, Types.TRUTH, 2, (match, a) -> Logic.of(match.find())));
    library.add(
        "REGEXP_INSTR",
        2,
        6,
        (call, rules) -> resolve(call, rules, Types.integer(11, false), 5, Regexps::position));
    library.add(
        "REGEXP_SUBSTR",
        2,
        5,
        (call, rules) ->
            resolve(
                call,
                rules,
                textType(call, 2, rules),
                4,
                (match, a) -> seek(match, a, 2) ? match.group() : rules.isMariaDb() ? "" : null));
    library.add(
        "REGEXP_REPLACE",
        3,
        6,
        (call, rules) ->
            resolve(
                call, rules, textType(call, 3, rules), 5, (match, a) -> replace(match, a, rules)));
  }

  /**
   * Finds a match by the arguments at {@code index} and after it: where to start, and which one.
   */
  private static boolean seek(Matcher match, Arguments arguments, int index) throws SQLException {
    boolean found = match.find(start(arguments, index));
    for (long i = 1; found && i < arguments.integer(index + 1, 1); i++) {
      found = match.find();
    }
    return found;
  }

  /** MySQL's functions disagree on whether ^ and look-behind see what comes before the start. */
  private static int start(Arguments arguments, int index) throws SQLException {
    long position = arguments.integer(index, 1);
    if (position != 1
        && (position < 1
            || position > Strings.length(arguments.text(0))
            || LOOKS_BACK.matcher(arguments.text(1)).find())) {
      throw Unknown.value("a position outside of the text, or after a pattern's anchor");
    }
    return Strings.offset(arguments.text(0), position - 1);
  }

  private static Object position(Matcher match, Arguments arguments) throws SQLException {
    long wantsEnd = arguments.integer(4, 0);
    if (wantsEnd != 0 && wantsEnd != 1) {
      throw Fault.WRONG_ARGUMENTS.error(
          "Incorrect arguments to regexp_instr: return_option must be 1 or 0.");
    }
    return seek(match, arguments, 2)
        ? arguments.text(0).codePointCount(0, wantsEnd == 1 ? match.end() : match.start()) + 1L
        : 0L;
  }

  @FunctionalInterface
  private interface Outcome {
    @Nullable Object of(Matcher match, Arguments arguments) throws SQLException;
  }

  private static SqlType textType(Call call, int texts, MySqlRules rules) throws SQLException {
    return Derivation.sized(
        Derivation.of(call.types().subList(0, texts), rules), Types.width(call.type(0)));
  }

  /** {@code options} is the index of the argument with letters for flags, which may be left out. */
  private static Scalar resolve(
      Call call, MySqlRules rules, SqlType result, int options, Outcome outcome)
      throws SQLException {
    SqlType type = Derivation.forComparison(call.types().subList(0, 2), rules);
    Object letters = call.size() > options ? call.constant(options) : "";
    // MariaDB 10.11 ignores case under the uca1400 collations that do not.
    if (String.valueOf(type.collation()).matches(".*_uca1400_.*_cs")
        || Family.any(call.types(), Family.BYTES)
        || rules.mode(Environment.REGEX_FLAGS)
        || !(letters instanceof String given && given.matches("[cimnu]*"))) {
      throw Unknown.operands();
    }
    boolean anyCase =
        given.matches(".*[ci].*")
            ? given.lastIndexOf('i') > given.lastIndexOf('c')
            : Objects.requireNonNull(type.collation()).endsWith("_ci");
    int flags =
        Pattern.UNICODE_CHARACTER_CLASS
            | (anyCase ? Pattern.CASE_INSENSITIVE : 0)
            | (given.contains("m") ? Pattern.MULTILINE : 0)
            | (given.contains("n") ? Pattern.DOTALL : 0)
            | (given.contains("u") || rules.isMariaDb() ? Pattern.UNIX_LINES : 0);
    boolean constant = call.operands().get(1).isConstant();
    int texts = call.name().equals("REGEXP_REPLACE") ? 3 : 2;
    Cast.Reader strings = Derivation.reader(type, 2);
    return call.strict(
        result,
        arguments -> {
          Context.Loader<Pattern> compile =
              () -> compile(arguments.text(1), flags, rules.isMariaDb());
          Pattern pattern = constant ? arguments.context().memo(call, compile) : compile.load();
          requirePlain(
              arguments.text(0),
              arguments.text(1),
              (pattern.flags() & Pattern.CASE_INSENSITIVE) != 0);
          if (rules.isMariaDb()) {
            requireClearClasses(arguments.text(0), arguments.text(1));
          }
          if ((flags & Pattern.MULTILINE) != 0
              && (arguments.text(0).isEmpty() || arguments.text(0).matches("(?s).*[\\r\\n]"))) {
            throw Unknown.value("an empty last line under the flag m");
          }
          try {
            return outcome.of(pattern.matcher(arguments.text(0)), arguments);
          } catch (StackOverflowError e) {
            throw Unknown.value("so long a text under this regular expression");
          }
        },
        IntStream.range(0, call.size())
            .mapToObj(i -> i < texts || i == options ? strings : Read.INTEGER)
            .toArray(Cast.Reader[]::new));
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
              || (anyCase && DOUBTFUL_CASE.indexOf(c) >= 0);
      boolean mark =
          c >= 0x300
              && Character.getType(c) == Character.NON_SPACING_MARK
              && pattern.toLowerCase(Locale.ROOT).contains("\\b");
      boolean unpaired =
          !upper.isEmpty()
              && c != 'ß'
              && (Character.isLowerCase(c) || Character.isUpperCase(c))
              && Character.toUpperCase(c) == Character.toLowerCase(c)
              && (pattern.contains("[:upper:]") || pattern.contains("[:lower:]"));
      if (folds
          || mark
          || unpaired
          || c == 0x0B
          || c == '\f'
          || c == 0x85
          || c == 0x2028
          || c == 0x2029) {
        throw Unknown.value("a character on which engines for regular expressions differ");
      }
    }
  }

  private static void requireClearClasses(String text, String pattern) throws SQLException {
    if ((READS_WORDS.matcher(pattern).find() && DOUBTFUL_IN_WORDS.matcher(text).find())
        || (pattern.contains("[:xdigit:]") && DOUBTFUL_DIGIT.matcher(text).find())) {
      throw Unknown.value("a character on which engines for regular expressions differ");
    }
  }

  private static int fold(int c) {
    return Character.toLowerCase(Character.toUpperCase(c));
  }

  /**
   * Without regard to case, Java finds a letter by its variant only if that is spelt, not if it
   * lies in a range.
   */
  private static void spellVariants(StringBuilder java, int set) {
    int first = set + (java.charAt(set + 1) == '^' ? 2 : 1);
    String members =
        java.substring(first).replaceAll("\\\\(?:[pP]\\{\\w+}|[wWdDsS])|(\\\\.)", "$1");
    if (members.lastIndexOf('-') > 0) {
      Pattern ranges = Pattern.compile("[[a]" + members);
      String variants =
          IntStream.of(VARIANTS)
              .mapToObj(Character::toString)
              .filter(ranges.asMatchPredicate())
              .collect(Collectors.joining());
      java.insert(first, variants.isEmpty() ? "" : "[" + variants + "]");
    }
  }

  private static Pattern compile(String written, int given, boolean pcre) throws SQLException {
    Matcher start = CASE_FLAG.matcher(written);
    String pattern = start.lookingAt() ? written.substring(start.end()) : written;
    boolean anyCase =
        start.lookingAt() ? !start.group().contains("-") : (given & Pattern.CASE_INSENSITIVE) != 0;
    requirePlain(pattern, pattern, anyCase);
    if (pcre && anyCase && (pattern.contains("[:upper:]") || pattern.contains("[:lower:]"))) {
      throw unknown();
    }
    try {
      if (pcre && UNICODE_ESCAPE.matcher(pattern).find()) {
        throw unknown();
      }
      return Pattern.compile(
          translate(
              pcre
                  ? pattern.replace("[[:<:]]", "\\b(?=\\w)").replace("[[:>:]]", "\\b(?<=\\w)")
                  : pattern,
              spellings(pcre, anyCase),
              anyCase),
          anyCase ? given | Pattern.CASE_INSENSITIVE : given & ~Pattern.CASE_INSENSITIVE);
    } catch (PatternSyntaxException quotesThePattern) {
      throw unknown();
    }
  }

  /** Java's spelling of the classes that depend on the engine or on the regard for case. */
  private static Map<String, String> spellings(boolean pcre, boolean anyCase) {
    Map<String, String> spellings = new HashMap<>();
    CLASSES.forEach((name, java) -> spellings.put("[:" + name + ":]", "\\p{" + java + "}"));
    spellings.put("[:word:]", "\\w");
    spellings.put("[:punct:]", "\\p{P}");
    if (pcre) {
      spellings.putAll(PCRE_CLASSES);
    }

    if (!anyCase) {
      spellings.put("\\p{Lu}", "\\p{Lu}");
      spellings.put("\\p{Ll}", "\\p{Ll}");
    }
    if (!pcre) {
      // Newer versions of PCRE count the punctuation that a script shares with others.
      SCRIPTS.forEach(script -> spellings.put("\\p{" + script + "}", "\\p{Is" + script + "}"));
    }
    return spellings;
  }

  private static String translate(String pattern, Map<String, String> spellings, boolean anyCase)
      throws SQLException {
    StringBuilder java = new StringBuilder();
    int set = 0;
    boolean inSet = false;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      char next = i + 1 < pattern.length() ? pattern.charAt(i + 1) : 0;
      Matcher named = CLASS.matcher(pattern).region(i, pattern.length());
      Matcher repetition = REPETITION.matcher(pattern).region(i, pattern.length());
      Matcher shared =
          (inSet ? SHARED_IN_SET : SHARED).matcher(pattern).region(i, pattern.length());
      if (shared.lookingAt()
          && (shared.group("group") == null || hasGroups(java, shared.group("group")))) {
        java.append(shared.group());
        i = shared.end() - 1;
      } else if (c == '\\'
          && next < 0x80
          && (!Character.isLetterOrDigit(next) || LETTERS.indexOf(next) >= 0)) {
        java.append(c).append(next == 0 ? "" : pattern.charAt(++i));
      } else if ((inSet || c == '\\')
          && named.lookingAt()
          && spellings.containsKey(named.group())) {
        java.append(spellings.get(named.group()));
        i = named.end() - 1;
      } else if (!inSet && i > 0 && repetition.lookingAt()) {
        java.append(repetition.group());
        i = repetition.end() - 1;
      } else if (c == '\\'
          || (inSet ? c == '[' || (c == next && "&-".indexOf(c) >= 0) : isUnshared(pattern, i))) {
        throw unknown();
      } else {
        set = inSet ? set : java.length();
        java.append(c);
        if (inSet && c == ']' && anyCase) {
          spellVariants(java, set);
        }
        inSet = inSet ? c != ']' : c == '[';
      }
    }
    if (pattern.isEmpty()) {
      throw unknown();
    }
    return java.toString();
  }

  /** Java takes a reference to a group that is not there, which the others reject. */
  private static boolean hasGroups(CharSequence pattern, String count) {
    return GROUP.matcher(pattern).results().count() >= Integer.parseInt(count);
  }

  private static boolean isUnshared(String pattern, int at) {
    return (pattern.startsWith("(?", at) && !pattern.startsWith("(?:", at))
        || Stream.of("{", "}", "[:", "[]", "[^]", "^*", "^+", "^?", "$*", "$+", "$?")
            .anyMatch(start -> pattern.startsWith(start, at));
  }

  /** MySQL writes a group as $1, and MariaDB as \1. */
  private static Object replace(Matcher match, Arguments arguments, MySqlRules rules)
      throws SQLException {
    String group = "([0-" + Math.min(9, match.groupCount()) + "])(?!\\d)";
    String written = arguments.text(2);
    String plain = written.replaceAll((rules.isMariaDb() ? "\\\\" : "\\$") + group, "");
    if (plain.contains("\\") || (plain.contains("$") && !rules.isMariaDb())) {
      throw unknown();
    }
    String replacement =
        rules.isMariaDb()
            ? written.replace("$", "\\$").replaceAll("\\\\" + group, "\\$$1")
            : written;
    long wanted = arguments.integer(4, 0);
    if (wanted < 0) {
      throw unknown();
    }
    StringBuilder result = new StringBuilder();
    boolean found = match.find(start(arguments, 3));
    for (long count = 1; found && (wanted == 0 || count <= wanted); count++, found = match.find()) {
      if (match.start() == match.end()
          && (rules.isMariaDb()
              || !CharacterSet.UTF8MB3.holds(arguments.text(0))
              || arguments.text(0).isEmpty())) {
        throw Unknown.value("a pattern that matches nothing at all in REGEXP_REPLACE");
      } else if (wanted == 0 || count == wanted) {
        match.appendReplacement(result, replacement);
      }
    }
    return match.appendTail(result).toString();
  }

  private static SQLException unknown() {
    return Errors.refusal(
        "this regular expression on protected text",
        "Keep to characters, classes, groups, anchors, look-around and repetition.");
  }
}
