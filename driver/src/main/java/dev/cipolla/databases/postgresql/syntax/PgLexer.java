package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Token.Kind;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows PostgreSQL's scanner, and pgjdbc's reading of question marks. */
final class PgLexer extends Lexer {
  private static final String OPERATOR = "+-*/<>=~!@#%^&|`";
  private static final String[] SYMBOLS = {"::", ":="};
  private static final Pattern TAG =
      Pattern.compile("\\$([A-Za-z_[^\\x00-\\x7F]][\\w[^\\x00-\\x7F]]*+)?\\$");
  private static final Pattern CONTINUATION =
      Pattern.compile("[ \\t\\f]*+(--[^\\n\\r]*+)?[\\n\\r](\\s|--[^\\n\\r]*+)*+'");

  /** No placeholder can stand before these, so the question mark is one of JSON's operators. */
  private static final Pattern KEY_TEST = Pattern.compile("(?i)\\?(\\s*'|[|&]\\s*('|array))");

  private static final Pattern NUMERAL_OF_16 =
      Pattern.compile(
          "(?i)0x(_?[0-9a-f])++|0o(_?[0-7])++|0b(_?[01])++|\\d++(_\\d++)++(\\.[\\d_]*+)?");
  private static final int LONGEST_NUMERAL = 100;

  private int depth;
  private boolean inAtomicBody;

  PgLexer(String sql, Syntax syntax) {
    super(sql, syntax);
  }

  @Override
  public void scan() throws SQLException {
    while (at < sql.length()) {
      char c = sql.charAt(at);
      char next = charAt(at + 1);
      if (c <= ' ') {
        at++;
      } else if (isDigit(c) || (c == '.' && isDigit(next))) {
        numeral();
      } else if (c == '\'') {
        string(at, syntax.backslashEscapes(), false);
      } else if (c == '"') {
        int end = closingQuote(at, false);
        add(Kind.QUOTED, PgNames.clip(unquote(at, end)), "", end);
      } else if (c == '$') {
        dollar();
      } else if (startsName(c)) {
        word();
      } else if (c == '-' && next == '-') {
        while (at < sql.length() && charAt(at) != '\n' && charAt(at) != '\r') {
          at++;
        }
      } else if (c == '/' && next == '*') {
        at = afterNestedComment();
      } else if (c == '?') {
        questionMark(next);
      } else if (OPERATOR.indexOf(c) >= 0) {
        operator();
      } else if (c == ';' && (depth > 0 || inAtomicBody)) {
        // It belongs to a rule or a function, and ends no statement.
        add(Kind.SYMBOL, ";", "", at + 1);
      } else {
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        symbol(SYMBOLS);
      }
    }
  }

  private static boolean startsName(char c) {
    return c >= 128 || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }

  private Matcher here(Pattern pattern, int offset) {
    return pattern.matcher(sql).region(offset, sql.length());
  }

  private void numeral() throws SQLException {
    Matcher modern =
        startsName(charAt(afterDigits(at, 10))) && syntax.version() >= 160_000
            ? here(NUMERAL_OF_16, at)
            : null;
    if (modern != null && modern.lookingAt() && modern.end() - at < LONGEST_NUMERAL) {
      String digits = modern.group().replace("_", "").toLowerCase(Locale.ROOT);
      int radix =
          digits.startsWith("0x")
              ? 16
              : digits.startsWith("0o") ? 8 : digits.startsWith("0b") ? 2 : 10;
      add(
          digits.contains(".") ? Kind.DECIMAL : Kind.INTEGER,
          radix == 10 ? digits : new BigInteger(digits.substring(2), radix).toString(),
          "",
          modern.end());
    } else {
      number();
    }
    if (startsName(charAt(at))) {
      throw malformed("trailing junk after a number");
    }
  }

  private void dollar() throws SQLException {
    Matcher tag = here(TAG, at);
    if (tag.lookingAt()) {
      taggedString(tag.group());
    } else {
      int end = afterDigits(at + 1, 10);
      add(Kind.VARIABLE, sql.substring(at, end), "", end);
    }
  }

  private void word() throws SQLException {
    int end = at;
    while (startsName(charAt(end)) || isDigit(charAt(end)) || charAt(end) == '$') {
      end++;
    }
    String name = PgNames.fold(sql.substring(at, end));
    if (charAt(end) == '\'' && name.equals("e")) {
      string(end, true, false);
    } else if (charAt(end) == '\'' && (name.equals("b") || name.equals("x"))) {
      // The driver does not compute with strings of bits.
      add(Kind.VARIABLE, "$", "", closingQuote(end, false));
    } else if (name.equals("u") && sql.startsWith("&'", end)) {
      string(end + 1, false, true);
    } else if (name.equals("u") && sql.startsWith("&\"", end)) {
      int close = closingQuote(end + 1, false);
      add(Kind.QUOTED, PgNames.clip(unicode(unquote(end + 1, close), close)), "", close);
    } else {
      Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
      inAtomicBody |= last != null && last.is("BEGIN") && name.equals("atomic");
      boolean isKeyword = (last == null || !last.is(".")) && PgNames.isAscii(name);
      add(Kind.WORD, PgNames.clip(name), isKeyword ? name.toUpperCase(Locale.ROOT) : "", end);
    }
  }

  /** A string goes on in the next one if a line break stands between them. */
  private void string(int open, boolean backslashes, boolean codePoints) throws SQLException {
    StringBuilder text = new StringBuilder();
    int end = open;
    for (int from = open; from >= 0; ) {
      end = closingQuote(from, backslashes);
      text.append(backslashes ? unescape(sql.substring(from + 1, end - 1)) : unquote(from, end));
      Matcher more = charAt(end) <= ' ' || charAt(end) == '-' ? here(CONTINUATION, end) : null;
      from = more != null && more.lookingAt() ? more.end() - 1 : -1;
    }
    add(Kind.STRING, codePoints ? unicode(text.toString(), end) : text.toString(), "", end);
  }

  private String unescape(String written) throws SQLException {
    String text = StringEscapes.backslashes(written);
    if (text == null) {
      throw malformed("an escape that spells no character");
    }
    return text;
  }

  /** Escapes can spell a protected name, so they never pass unread. */
  private String unicode(String written, int end) throws SQLException {
    String text = StringEscapes.codePoints(written);
    if (sql.substring(end).stripLeading().regionMatches(true, 0, "UESCAPE", 0, 7)) {
      throw Errors.refusal("UESCAPE", "Write the escapes with backslashes.");
    } else if (text == null) {
      throw malformed("an escape that spells no character");
    }
    return text;
  }

  private void questionMark(char next) throws SQLException {
    if (next != '?' && !here(KEY_TEST, at).lookingAt()) {
      add(Kind.PLACEHOLDER, "?", "", at + 1);
      return;
    }
    int end = at + (next == '?' ? 2 : 1);
    String symbol = charAt(end) == '|' || charAt(end) == '&' ? "?" + charAt(end++) : "?";
    add(Kind.SYMBOL, symbol, symbol, end);
  }

  private void operator() throws SQLException {
    int end = at + 1;
    while (OPERATOR.indexOf(charAt(end)) >= 0
        && !sql.startsWith("--", end)
        && !sql.startsWith("/*", end)) {
      end++;
    }
    // So that "a<-1" is a comparison, only an operator with a rarer character may end in a sign.
    if (sql.substring(at, end).chars().allMatch(c -> "+-*/<>=".indexOf(c) >= 0)) {
      while (end > at + 1 && (charAt(end - 1) == '+' || charAt(end - 1) == '-')) {
        end--;
      }
    }
    String symbol = sql.substring(at, end);
    add(Kind.SYMBOL, symbol, symbol, end);
  }
}
