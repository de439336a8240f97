package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.LikePattern;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** LIKE, and the regular expressions that mean the same to the server and to Java. */
final class PgPatterns {
  private static final String CLASS = "\\[\\^?(?:[^\\[\\]\\\\&]|\\\\[dws\\p{Punct}])++\\]";
  private static final String ATOM =
      "(?:[^\\\\\\[\\]{}()*+?|^$]|\\\\[dwsDWSnt\\p{Punct}]|" + CLASS + ")";
  private static final String TIMES = "(?:[*+?]|\\{\\d{1,2}(?:,\\d{0,2})?\\})";
  private static final Pattern PIECE =
      Pattern.compile("(?:" + ATOM + "|\\))(?:" + TIMES + "\\??)?|\\((?:\\?:)?|[|^$]");

  /** The server takes the longest match and Java the first, which are the same for these. */
  private static final Pattern ONE_WAY =
      Pattern.compile("\\^?" + ATOM + "*?(?:" + ATOM + TIMES + ")?\\$?");

  private static final int LONGEST = 1000;

  private PgPatterns() {}

  static void addTo(Library<PgRules> library) {
    library.add(Op.LIKE + ",ILIKE", 2, 2, PgPatterns::like);
    library.add(
        "~,~*,!~,!~*",
        2,
        2,
        (call, rules) -> {
          boolean wanted = !call.name().startsWith("!");
          return call.strict(
              PgTypes.BOOLEAN,
              given -> {
                Matcher matcher = matcher(given, call.name().endsWith("*"));
                return Logic.of(withinStack(matcher::find) == wanted);
              },
              PgStrings.PADDED,
              PgStrings.TEXT);
        });
    library.add(
        "REGEXP_REPLACE",
        3,
        4,
        (call, rules) ->
            call.strict(PgStrings.resultOf(call), PgPatterns::replace, PgStrings.TEXT));
  }

  private static Scalar like(Call call, PgRules rules) throws SQLException {
    String option = call.option();
    int escape =
        option == null ? '\\' : option.isEmpty() ? LikePattern.NO_ESCAPE : option.codePointAt(0);
    if (call.types().stream().anyMatch(type -> !PgTypes.isString(type) && !PgTypes.isOpen(type))) {
      throw call.type(0).kind().isBinary()
          ? Unknown.operands()
          : PgErrors.noOperator(call.name(), call.types());
    } else if (call.type(1).kind() == Kind.CHAR || Character.isLetter(escape)) {
      throw Unknown.operands();
    }
    SqlType type = PgStrings.resultOf(call);
    Cast folded =
        call.name().equals(Op.LIKE)
            ? Cast.SAME
            : (value, context) -> rules.collations().changeCase((String) value, false, type);
    return LikePattern.scalar(
        call,
        PgTypes.BOOLEAN,
        from -> folded,
        () ->
            pattern -> {
              int escapes = 0;
              for (int end = pattern.length();
                  end > 0 && pattern.codePointBefore(end) == escape;
                  end = pattern.offsetByCodePoints(end, -1)) {
                escapes++;
              }
              // The server fails on it only for the rows that match up to there.
              if (escapes % 2 == 1) {
                throw Unknown.value("a pattern that ends in its escape character");
              }
              return new LikePattern(pattern, escape, c -> c)::matches;
            });
  }

  private static Matcher matcher(Arguments given, boolean caseless) throws SQLException {
    String pattern = given.text(1);
    StringBuilder regex = new StringBuilder();
    Matcher piece = PIECE.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = piece.end()) {
      if (pattern.length() > LONGEST || !piece.region(at, pattern.length()).lookingAt()) {
        throw unknown();
      }
      regex.append(piece.group().equals("$") ? "\\z" : piece.group());
    }
    if ((caseless || pattern.matches("(?is).*\\\\[dws].*"))
        && !(given.text(0) + pattern).chars().allMatch(c -> c < 128 && (c >= ' ' || c < 0x1C))) {
      throw Unknown.value(
          "a class or the case of a character outside ASCII in a regular expression");
    }
    try {
      return Pattern.compile(
              regex.toString(), Pattern.DOTALL | (caseless ? Pattern.CASE_INSENSITIVE : 0))
          .matcher(given.text(0));
    } catch (PatternSyntaxException showsValue) {
      throw unknown();
    }
  }

  private static SQLException unknown() {
    return Unknown.value("this regular expression");
  }

  private static <T> T withinStack(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (StackOverflowError tooLong) {
      throw unknown();
    }
  }

  private static String replace(Arguments given) throws SQLException {
    String flags = given.size() > 3 ? given.text(3) : "";
    Matcher matcher = matcher(given, flags.contains("i"));
    if (!flags.matches("[gi]*")
        || !ONE_WAY.matcher(given.text(1)).matches()
        || given.text(2).contains("\\")
        || matcher.pattern().matcher("").find()) {
      throw unknown();
    }
    String replacement = Matcher.quoteReplacement(given.text(2));
    return withinStack(
        () ->
            flags.contains("g")
                ? matcher.replaceAll(replacement)
                : matcher.replaceFirst(replacement));
  }
}
