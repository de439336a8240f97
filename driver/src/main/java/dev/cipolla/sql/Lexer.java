package dev.cipolla.sql;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts SQL into the tokens that the server would see. Whether a statement names a protected table
 * is decided on these tokens, so each subclass follows its server's own scanner.
 */
public abstract class Lexer {
  private static final int MAX_TOKENS = 2_000_000;
  private static final String[] SINGLE_SYMBOLS = new String[128];

  static {
    for (char c = 0; c < SINGLE_SYMBOLS.length; c++) {
      SINGLE_SYMBOLS[c] = String.valueOf(c);
    }
  }

  public final String sql;
  public final Syntax syntax;
  public final List<Token> tokens;
  public int at;

  public Lexer(String sql, Syntax syntax) {
    this.sql = sql;
    this.syntax = syntax;
    this.tokens = new ArrayList<>(Math.min(sql.length() / 4 + 4, 1024));
  }

  /** The tokens without comments, and without a token for the end. */
  public static List<Token> tokenize(String sql, Syntax syntax) throws SQLException {
    Lexer lexer = syntax.language().lexer(sql, syntax);
    lexer.scan();
    return lexer.tokens;
  }

  public abstract void scan() throws SQLException;

  /** The character at an offset, or NUL past the end. */
  protected final char charAt(int offset) {
    return offset < sql.length() ? sql.charAt(offset) : 0;
  }

  /** Adds a token that runs from the current offset to {@code end}, and moves on. */
  protected final void add(Kind kind, String text, String key, int end) throws SQLException {
    if (tokens.size() == MAX_TOKENS) {
      throw Errors.limit(
          "SQL with this many words, values and symbols", MAX_TOKENS, "Send it in parts.");
    }
    tokens.add(new Token(kind, text, key, at, end));
    at = end;
  }

  /** Adds the first of these symbols that stands here, or else a single character. */
  protected final void symbol(String[] longSymbols) throws SQLException {
    char c = sql.charAt(at);
    if (c != ',' && c != '(' && c != ')') {
      for (String symbol : longSymbols) {
        if (symbol.charAt(0) == c && sql.startsWith(symbol, at)) {
          add(Kind.SYMBOL, symbol, symbol, at + symbol.length());
          return;
        }
      }
    }
    String symbol = c < SINGLE_SYMBOLS.length ? SINGLE_SYMBOLS[c] : String.valueOf(c);
    add(Kind.SYMBOL, symbol, symbol, at + 1);
  }

  /** The offset after the quote that closes the one at {@code open}. */
  protected final int closingQuote(int open, boolean backslashes) throws SQLException {
    char quote = sql.charAt(open);
    for (int i = open + 1; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if (c == quote) {
        if (charAt(++i) != quote) {
          return i;
        }
      } else if (c == '\\' && backslashes) {
        i++;
      }
    }
    throw malformed("a quote that is never closed");
  }

  /** What stands between a pair of quotes, with doubled quotes made single. */
  protected final String unquote(int open, int end) {
    String quote = SINGLE_SYMBOLS[sql.charAt(open)];
    String inner = sql.substring(open + 1, end - 1);
    return inner.contains(quote) ? inner.replace(quote + quote, quote) : inner;
  }

  /** Adds a string between two equal tags, such as {@code $$}. */
  protected final void taggedString(String tag) throws SQLException {
    int close = sql.indexOf(tag, at + tag.length());
    if (close < 0) {
      throw malformed("a quote that is never closed");
    }
    add(Kind.STRING, sql.substring(at + tag.length(), close), "", close + tag.length());
  }

  /** The offset after the block comment that starts here, and that may hold others. */
  protected final int afterNestedComment() throws SQLException {
    int i = at + 2;
    for (int depth = 1; depth > 0; ) {
      if (i >= sql.length()) {
        throw malformed("a comment that is never closed");
      }
      int change = sql.startsWith("*/", i) ? -1 : sql.startsWith("/*", i) ? 1 : 0;
      depth += change;
      i += change == 0 ? 1 : 2;
    }
    return i;
  }

  /** Adds digits with an optional fraction and exponent. */
  protected final void number() throws SQLException {
    int end = afterDigits(at, 10);
    Kind kind = Kind.INTEGER;
    if (charAt(end) == '.' && charAt(end + 1) != '.') {
      kind = Kind.DECIMAL;
      end = afterDigits(end + 1, 10);
    }
    int exponentEnd = afterExponent(end);
    add(exponentEnd > end ? Kind.FLOAT : kind, sql.substring(at, exponentEnd), "", exponentEnd);
  }

  protected final int afterExponent(int offset) {
    if (charAt(offset) != 'e' && charAt(offset) != 'E') {
      return offset;
    }
    int digits = charAt(offset + 1) == '+' || charAt(offset + 1) == '-' ? offset + 2 : offset + 1;
    return isDigit(charAt(digits)) ? afterDigits(digits, 10) : offset;
  }

  protected final int afterDigits(int offset, int radix) {
    int end = offset;
    while (charAt(end) < 128 && Character.digit(charAt(end), radix) >= 0) {
      end++;
    }
    return end;
  }

  protected static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  protected final SQLException malformed(String what) {
    return Fault.SYNTAX.error(
        "You have an error in your SQL syntax: " + what + " at " + place(sql, at));
  }

  /** Names an offset as "line 2, column 7". */
  static String place(String sql, int offset) {
    int line = 1;
    int lineStart = 0;
    for (int i = 0; i < offset; i++) {
      if (sql.charAt(i) == '\n') {
        line++;
        lineStart = i + 1;
      }
    }
    return "line " + line + ", column " + (offset - lineStart + 1);
  }
}
