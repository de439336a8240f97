package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;

/** A scanner for servers that follow the standard, and fold names to upper case. */
public final class StandardLexer extends Lexer {
  /** What a server scans beyond the standard. */
  public enum Rule {
    /** Backticks quote a name, which is folded all the same. */
    BACKTICK_NAMES,

    /** {@code $$text$$}. */
    DOLLAR_QUOTES,

    /** {@code :name}. */
    NAMED_PLACEHOLDERS,

    /** Two slashes start a comment. */
    SLASH_COMMENTS,

    /** {@code 0x1F}, {@code 1_000} and {@code 1L}, in place of {@code 1F} and {@code 1D}. */
    RADIX_NUMERALS,

    /** {@code X'1F'}. */
    HEX_STRINGS,

    /** {@code q'[text]'}. */
    DELIMITED_STRINGS,

    /** {@code U&"name"}. */
    UNICODE_NAMES,

    /** A carriage return ends a line comment. */
    RETURN_ENDS_COMMENT,

    /** A block comment may hold another. */
    NESTED_COMMENTS,

    /** A name may hold {@code #}. */
    HASH_IN_NAMES
  }

  private static final String[] SYMBOLS = {
    "<=", "<>", ">=", "!=", "^=", "&&", "||", ":=", "::", "=>", ".."
  };

  private final Set<Rule> rules;

  public StandardLexer(String sql, Syntax syntax, Set<Rule> rules) {
    super(sql, syntax);
    this.rules = rules;
  }

  @Override
  public void scan() throws SQLException {
    while (at < sql.length()) {
      char c = sql.charAt(at);
      char next = charAt(at + 1);
      if (c <= ' ' || Character.isSpaceChar(c)) {
        at++;
      } else if (isDigit(c) || (c == '.' && isDigit(next))) {
        numeral();
      } else if (c == '\'') {
        int end = closingQuote(at, false);
        add(Kind.STRING, unquote(at, end), "", end);
      } else if (c == '"' || (c == '`' && rules.contains(Rule.BACKTICK_NAMES))) {
        int end = closingQuote(at, false);
        String name = unquote(at, end);
        add(Kind.QUOTED, c == '`' ? name.toUpperCase(Locale.ROOT) : name, "", end);
      } else if (c == '$' && next == '$' && rules.contains(Rule.DOLLAR_QUOTES)) {
        taggedString("$$");
      } else if (c != '$' && Character.isJavaIdentifierStart(sql.codePointAt(at))) {
        word();
      } else if (c == '?') {
        add(Kind.PLACEHOLDER, "?", "", at + 1);
      } else if (c == '@'
          || (c == ':'
              && rules.contains(Rule.NAMED_PLACEHOLDERS)
              && Character.isLetterOrDigit(next))) {
        int end = afterName(at + 1);
        // ojdbc takes :name as one more placeholder. In a trigger it is a row.
        boolean binds = c == ':' && !tokens.isEmpty() && !tokens.get(0).is("CREATE");
        add(
            binds ? Kind.PLACEHOLDER : Kind.VARIABLE,
            binds ? "?" : sql.substring(at, end),
            "",
            end);
      } else if (c == next && (c == '-' || (c == '/' && rules.contains(Rule.SLASH_COMMENTS)))) {
        lineComment();
      } else if (c == '/' && next == '*') {
        blockComment();
      } else {
        symbol(SYMBOLS);
      }
    }
  }

  private void numeral() throws SQLException {
    int start = at;
    number();
    char suffix = Character.toUpperCase(charAt(at));
    // Hexadecimal, grouped and suffixed numbers stay whole, so that none is read as an alias.
    if (rules.contains(Rule.RADIX_NUMERALS)
        ? "XOBL_".indexOf(suffix) >= 0
        : suffix == 'F' || suffix == 'D') {
      int end = afterName(at);
      if (end == at + 1
          || (rules.contains(Rule.RADIX_NUMERALS) && (suffix == '_' || sql.charAt(start) == '0'))) {
        tokens.remove(tokens.size() - 1);
        at = start;
        add(Kind.FLOAT, sql.substring(start, end), "", end);
      }
    }
  }

  private void word() throws SQLException {
    int end = afterName(at);
    String word = sql.substring(at, end).toUpperCase(Locale.ROOT);
    boolean quoteFollows = charAt(end) == '\'';
    if (quoteFollows && word.equals("N")) {
      int close = closingQuote(end, false);
      add(Kind.STRING, unquote(end, close), "", close);
    } else if (quoteFollows && rules.contains(Rule.HEX_STRINGS) && word.equals("X")) {
      int close = closingQuote(end, false);
      String digits = unquote(end, close).replace(" ", "");
      if (digits.length() % 2 != 0 || !digits.matches("\\p{XDigit}*")) {
        throw malformed("a malformed binary literal");
      }
      add(Kind.HEX, digits, "", close);
    } else if (quoteFollows
        && rules.contains(Rule.DELIMITED_STRINGS)
        && (word.equals("Q") || word.equals("NQ"))) {
      delimitedString(end + 1);
    } else if (rules.contains(Rule.UNICODE_NAMES)
        && word.equals("U")
        && charAt(end) == '&'
        && charAt(end + 1) == '"') {
      unicodeName(end + 1);
    } else {
      boolean afterDot = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is(".");
      add(Kind.WORD, word, afterDot ? "" : word, end);
    }
  }

  /** A string as in {@code q'[...]'}. */
  private void delimitedString(int delimiter) throws SQLException {
    int bracket = "[({<".indexOf(charAt(delimiter));
    char closer = bracket < 0 ? charAt(delimiter) : "])}>".charAt(bracket);
    int close = sql.indexOf(closer + "'", delimiter + 1);
    if (close < 0) {
      throw malformed("a quote that is never closed");
    }
    add(Kind.STRING, sql.substring(delimiter + 1, close), "", close + 2);
  }

  /** {@code U&"..."} can spell a protected name with escapes, so it never passes unread. */
  private void unicodeName(int open) throws SQLException {
    int end = closingQuote(open, false);
    String written = unquote(open, end);
    if (sql.substring(end).stripLeading().regionMatches(true, 0, "UESCAPE", 0, 7)) {
      throw malformed("UESCAPE after a name, which Cipolla does not read,");
    }
    StringBuilder name = new StringBuilder();
    int i = 0;
    while (i < written.length()) {
      char c = written.charAt(i++);
      if (c != '\\' || written.startsWith("\\", i)) {
        name.append(c);
        i += c == '\\' ? 1 : 0;
        continue;
      }
      int from = written.startsWith("+", i) ? i + 1 : i;
      i = from + (from > i ? 6 : 4);
      try {
        name.appendCodePoint(Integer.parseInt(written, from, i, 16));
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw malformed("a malformed escape in a name");
      }
    }
    add(Kind.QUOTED, name.toString(), "", end);
  }

  private void lineComment() {
    while (at < sql.length()
        && charAt(at) != '\n'
        && !(rules.contains(Rule.RETURN_ENDS_COMMENT) && charAt(at) == '\r')) {
      at++;
    }
  }

  private void blockComment() throws SQLException {
    int close = sql.indexOf("*/", at + 2);
    if (close < 0) {
      throw malformed("a comment that is never closed");
    }
    at = rules.contains(Rule.NESTED_COMMENTS) ? afterNestedComment() : close + 2;
  }

  private int afterName(int from) {
    int end = from;
    while (end < sql.length()) {
      int c = sql.codePointAt(end);
      if (!Character.isJavaIdentifierPart(c) && (c != '#' || !rules.contains(Rule.HASH_IN_NAMES))) {
        break;
      }
      end += Character.charCount(c);
    }
    return end;
  }
}
