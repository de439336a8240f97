package dev.cipolla.databases.mysql;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Token.Kind;
import dev.cipolla.sql.Tokens;

/** The labels that MySQL and MariaDB give to the items of a select list. */
final class MySqlLabels {
  private static final int MAX_BYTES = 255;

  private MySqlLabels() {}

  /** For the expression in the tokens from {@code start} up to {@code end}. */
  static String of(Expr expr, Tokens in, int start, int end) {
    return asName(written(expr, in, start, end));
  }

  private static String written(Expr expr, Tokens in, int start, int end) {
    if (expr instanceof Expr.Literal || expr instanceof Expr.Parameter) {
      // Strings, numbers and NULL are labelled before parentheses and plus signs are.
      int i = start;
      while (in.get(i).kind() == Kind.SYMBOL || in.get(i).kind() == Kind.INTRODUCER) {
        i += in.get(i).is("{") ? 2 : 1;
      }
      Token token = in.get(i);
      boolean mariaDb = MySqlFamily.isMariaDb(in.syntax());
      if (token.kind() == Kind.STRING && mariaDb) {
        return adjacentStrings(in, i);
      } else if (token.kind() == Kind.STRING || token.isNumber()) {
        return token.text();
      } else if (token.is("NULL") || (mariaDb && (token.is("TRUE") || token.is("FALSE")))) {
        return token.key();
      } else if (token.kind() == Kind.PLACEHOLDER) {
        return "?";
      }
    }
    StringBuilder label = new StringBuilder();
    int escapeEnd = -1;
    for (int i = start; i < end; i++) {
      Token token = in.get(i);
      if (token.is("{")) {
        escapeEnd = i + 2;
      }
      // The JDBC driver drops "{fn " and "}" before the server sees them.
      if (i > start && i != escapeEnd && i + 1 != escapeEnd) {
        label.append(withoutExecutableMarks(in.sql(), in.get(i - 1).end(), token.start()));
      }
      if (i >= escapeEnd && !token.is("}")) {
        label.append(in.sql(), token.start(), token.end());
      }
    }
    return label.toString();
  }

  private static String adjacentStrings(Tokens in, int first) {
    StringBuilder text = new StringBuilder();
    for (int i = first; in.get(i).kind() == Kind.STRING; i++) {
      text.append(in.get(i).text());
    }
    return text.toString();
  }

  /** The gap between two tokens: ordinary comments stay in a label, and versioned ones do not. */
  private static String withoutExecutableMarks(String sql, int from, int to) {
    String gap = sql.substring(from, to);
    if (gap.indexOf('*') < 0) {
      return gap;
    }
    StringBuilder kept = new StringBuilder();
    int i = 0;
    while (i < gap.length()) {
      int close = gap.indexOf("*/", i + 2);
      if (gap.startsWith("/*!", i)) {
        i = close < 0 ? gap.length() - trailingSpaces(gap) : close + 2;
      } else if (gap.startsWith("*/", i)) {
        i += 2;
      } else {
        int next = gap.startsWith("/*", i) && close >= 0 ? close + 2 : i + 1;
        kept.append(gap, i, next);
        i = next;
      }
    }
    return kept.toString();
  }

  private static int trailingSpaces(String text) {
    return text.length() - text.stripTrailing().length();
  }

  /** Names are kept in three-byte UTF-8, without leading spaces and cut to length. */
  static String asName(String text) {
    StringBuilder name = new StringBuilder();
    int bytes = 0;
    int i = 0;
    while (i < text.length()) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if (name.isEmpty() && (c <= ' ' || c == 127)) {
        continue;
      }
      char stored = Character.isBmpCodePoint(c) ? (char) c : '?';
      bytes += stored < 0x80 ? 1 : stored < 0x800 ? 2 : 3;
      if (c == 0 || bytes > MAX_BYTES) {
        break;
      }
      name.append(stored);
    }
    return name.toString();
  }
}
