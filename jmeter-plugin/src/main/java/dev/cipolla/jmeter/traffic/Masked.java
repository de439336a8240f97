package dev.cipolla.jmeter.traffic;

import dev.cipolla.jmeter.traffic.Lexer.Kind;
import dev.cipolla.jmeter.traffic.Lexer.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its values set apart.
 *
 * @param sql with {@code :p0}, {@code :p1} and so on in their place
 * @param key the same for all statements of one shape
 * @param rowOfMany whether this is one row of an INSERT of several
 */
record Masked(String sql, String key, List<Value> values, boolean rowOfMany) {
  private static final int MOST_ROWS = 1000;
  private static final Set<String> BEFORE_SIGN =
      Set.of("(", ",", "=", "<", ">", "between", "and", "then", "else", "when", "interval");
  private static final Set<String> SIZED =
      Set.of(
          "decimal",
          "char",
          "binary",
          "datetime",
          "time",
          "now",
          "sysdate",
          "current_timestamp",
          "utc_timestamp");
  private static final Set<String> COUNTED =
      Set.of("round", "truncate", "format", "substring", "substr", "left", "right");
  private static final Set<String> AFTER_ORDINAL =
      Set.of("", ",", ")", "asc", "desc", "limit", "having", "order", "for", "with");
  private static final Set<String> CLAUSES = Set.of("by", "select", "having", "limit", "union");

  /**
   * A logged value, which is only ever compared with others.
   *
   * @param items how many there were, if it stands for the list of an IN; otherwise 0
   */
  record Value(Kind kind, String text, int items) {}

  /** Where in a pair of brackets the next token stands. */
  private static final class Level {
    private final String function;
    private int argument;
    private String clause = "";

    Level(String function) {
      this.function = function;
    }
  }

  /**
   * An INSERT gives a statement for each row, so that its shape does not depend on their number.
   */
  static List<Masked> of(List<Token> tokens) {
    List<Integer> rowStarts = new ArrayList<>();
    int end = 0;
    int depth = 0;
    boolean inserts = word(tokens, 0).matches("insert|replace");
    for (int i = 0; inserts && i < tokens.size(); i++) {
      String word = word(tokens, i);
      if (word.equals("(")
          && depth++ == 0
          && (rowStarts.isEmpty()
              ? word(tokens, i - 1).matches("values?") && !word(tokens, i - 2).equals("=")
              : i == end + 1 && word(tokens, end).equals(","))) {
        rowStarts.add(i);
        end = -1;
      } else if (word.equals(")") && --depth == 0 && end < 0) {
        end = i + 1;
      }
    }
    if (rowStarts.size() < 2 || end < 0) {
      return List.of(mask(tokens, false));
    }
    List<Masked> rows = new ArrayList<>();
    for (int row = 0; row < Math.min(MOST_ROWS, rowStarts.size()); row++) {
      List<Token> one = new ArrayList<>(tokens.subList(0, rowStarts.get(0)));
      one.addAll(
          tokens.subList(
              rowStarts.get(row), row + 1 < rowStarts.size() ? rowStarts.get(row + 1) - 1 : end));
      one.addAll(tokens.subList(end, tokens.size()));
      rows.add(mask(one, true));
    }
    return rows;
  }

  private static Masked mask(List<Token> logged, boolean rowOfMany) {
    List<Token> tokens = joinSigns(logged);
    StringBuilder sql = new StringBuilder();
    StringJoiner key = new StringJoiner(" ");
    List<Value> values = new ArrayList<>();
    Deque<Level> levels = new ArrayDeque<>(List.of(new Level("")));
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Level level = levels.getFirst();
      String text = token.isValue() ? asSyntax(tokens, i, level) : token.text();
      key.add(text == null ? "?" : token.isValue() ? text : token.word());
      if (text == null) {
        int items = level.function.equals("in") && level.argument == 0 ? items(tokens, i) : 0;
        text = ":p" + values.size();
        values.add(new Value(token.kind(), token.text(), items));
        i += 2 * Math.max(0, items - 1);
      } else if (text.equals("(")) {
        levels.push(new Level(word(tokens, i - 1)));
      } else if (text.equals(")") && levels.size() > 1) {
        levels.pop();
      } else if (text.equals(",")) {
        level.argument++;
      } else if (CLAUSES.contains(token.word())) {
        level.clause = token.word();
      }
      boolean touchesWord =
          token.isValue()
              && !sql.isEmpty()
              && Character.isLetterOrDigit(sql.charAt(sql.length() - 1));
      sql.append(!sql.isEmpty() && (token.spaced() || touchesWord) ? " " : "").append(text);
    }
    return new Masked(sql.toString(), key.toString(), values, rowOfMany);
  }

  /** Makes one value of -1, of DATE '2024-01-31', and of two texts side by side. */
  private static List<Token> joinSigns(List<Token> tokens) {
    List<Token> joined = new ArrayList<>();
    for (Token token : tokens) {
      int last = joined.size() - 1;
      String before = word(joined, last);
      if (token.kind() == Kind.NUMBER
          && before.equals("-")
          && BEFORE_SIGN.contains(word(joined, last - 1))) {
        joined.set(last, new Token(Kind.NUMBER, "-" + token.text(), joined.get(last).spaced()));
      } else if (token.kind() == Kind.TEXT
          && (before.matches("date|time|timestamp")
              || (last >= 0 && joined.get(last).kind() == Kind.TEXT))) {
        joined.set(last, new Token(Kind.TEXT, token.text(), joined.get(last).spaced()));
      } else {
        joined.add(token);
      }
    }
    return joined;
  }

  /** What to write for a constant that is part of the statement's form; null for a value. */
  private static @Nullable String asSyntax(List<Token> tokens, int i, Level level) {
    Token token = tokens.get(i);
    String text = token.text();
    String before = word(tokens, i - 1);
    boolean unknown = token.kind() == Kind.UNKNOWN;
    if (level.clause.equals("limit") && before.matches("limit|offset|,")) {
      return before.equals("offset") || word(tokens, i + 1).equals(",")
          ? "0"
          : text.matches("\\d{1,4}") ? text : unknown ? "10" : "10000";
    }
    if (token.kind() != Kind.TEXT) {
      boolean ordinal =
          level.clause.equals("by")
              && before.matches("by|,")
              && AFTER_ORDINAL.contains(word(tokens, i + 1));
      boolean size =
          before.matches("[(,]")
              && (SIZED.contains(level.function)
                  || (level.argument > 0 && COUNTED.contains(level.function)));
      return (ordinal || size) && (unknown || text.matches("\\d{1,3}"))
          ? (unknown ? "1" : text)
          : null;
    }
    if (before.equals("as")) {
      return "c" + i;
    }
    boolean path =
        (level.function.startsWith("json_") || before.equals(">"))
            && text.matches("'\\$(\\.[\\p{L}_*]\\w*|\\[[\\d*]])*'");
    boolean pattern =
        level.argument == 1
            && level.function.matches("date_format|time_format|str_to_date|from_unixtime")
            && text.matches("'(%[a-zA-Z]|[ T:/.,-])*'");
    boolean signs =
        text.matches("'%?'")
            || (before.matches("escape|separator") && text.matches("'[^\\p{L}\\d']{1,2}'"));
    return path
            || pattern
            || (signs && !before.equals("=") && !word(tokens, 0).matches("insert|replace"))
        ? text
        : null;
  }

  /** The length of a list of nothing but values that starts here; otherwise 0. */
  private static int items(List<Token> tokens, int first) {
    int last = first;
    while (word(tokens, last + 1).equals(",") && word(tokens, last + 2).equals("?")) {
      last += 2;
    }
    return word(tokens, first - 1).equals("(") && word(tokens, last + 1).equals(")")
        ? (last - first) / 2 + 1
        : 0;
  }

  static String word(List<Token> tokens, int index) {
    return index < 0 || index >= tokens.size() ? "" : tokens.get(index).word();
  }
}
