package dev.cipolla.databases.mysql;

import dev.cipolla.sql.Keywords;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;

/** The scanner of MySQL and MariaDB. */
final class MySqlLexer extends Lexer {
  private static final String[] SYMBOLS = {
    "<=>", "<=", "<>", "<<", ">=", ">>", "!=", "&&", "||", ":=", "->>", "->"
  };

  private static final Set<String> CHARACTER_SETS =
      Keywords.setOf(
          """
          armscii8 ascii big5 binary cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8
          eucjpms euckr gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1
          latin2 latin5 latin7 macce macroman sjis swe7 tis620 ucs2 ujis utf16 utf16le utf32 utf8
          utf8mb3 utf8mb4""");

  private boolean inExecutableComment;

  MySqlLexer(String sql, Syntax syntax) {
    super(sql, syntax);
  }

  @Override
  public void scan() throws SQLException {
    while (at < sql.length()) {
      char c = sql.charAt(at);
      char next = charAt(at + 1);
      if (isSpace(c)) {
        at++;
      } else if (isDigit(c)) {
        numberOrName();
      } else if (isNamePart(c)) {
        word(c, next);
      } else if (c == '\'' || (c == '"' && !syntax.ansiQuotes())) {
        string();
      } else if (c == '`' || c == '"') {
        int end = closingQuote(at, false);
        add(Kind.QUOTED, unquote(at, end), "", end);
      } else if (c == '?') {
        add(Kind.PLACEHOLDER, "?", "", at + 1);
      } else if (c == '@') {
        variable(next);
      } else if (c == '.' && isDigit(next)) {
        number();
      } else if (c == '#' || (c == '-' && next == '-' && endsDashes(charAt(at + 2)))) {
        lineComment();
      } else if (c == '/' && next == '*') {
        blockComment();
      } else if (c == '*' && next == '/' && inExecutableComment) {
        inExecutableComment = false;
        at += 2;
      } else if (c == '.' && isNamePart(next)) {
        qualifiedParts();
      } else {
        symbol(SYMBOLS);
      }
    }
    if (inExecutableComment) {
      throw malformed("a comment that is never closed");
    }
  }

  private void word(char first, char second) throws SQLException {
    if (second == '\'' && prefixedLiteral(first)) {
      return;
    }
    int end = afterName(at);
    if (first == '$' && !MySqlFamily.isMariaDb(syntax) && syntax.version() >= 80100) {
      String name = sql.substring(at, end);
      int tagEnd = name.indexOf('$', 1);
      if (tagEnd > 0) {
        taggedString(name.substring(0, tagEnd + 1));
        return;
      }
    }
    String text = sql.substring(at, end);
    if (charAt(end) == '.' && isNamePart(charAt(end + 1))) {
      add(Kind.WORD, text, "", end);
      qualifiedParts();
      return;
    }
    String charset = first == '_' ? text.substring(1).toLowerCase(Locale.ROOT) : "";
    if (!charset.isEmpty() && CHARACTER_SETS.contains(charset)) {
      add(Kind.INTRODUCER, charset, "", end);
    } else {
      add(Kind.WORD, text, keyOf(text), end);
    }
  }

  /** After a dot even {@code 1e5} and {@code order} are names. */
  private void qualifiedParts() throws SQLException {
    while (charAt(at) == '.' && isNamePart(charAt(at + 1))) {
      add(Kind.SYMBOL, ".", ".", at + 1);
      int end = afterName(at);
      add(Kind.WORD, sql.substring(at, end), "", end);
    }
  }

  /** Only ASCII spells a keyword, though Java would fold a dotless i to I. */
  private static String keyOf(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (word.charAt(i) >= 128) {
        return "";
      }
    }
    return word.toUpperCase(Locale.ROOT);
  }

  private boolean prefixedLiteral(char prefix) throws SQLException {
    switch (prefix) {
      case 'n', 'N' -> add(Kind.INTRODUCER, "utf8mb3", "", at + 1);
      case 'x', 'X' -> quotedDigits(Kind.HEX, 16);
      case 'b', 'B' -> quotedDigits(Kind.BITS, 2);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void quotedDigits(Kind kind, int radix) throws SQLException {
    int end = afterDigits(at + 2, radix);
    if (charAt(end) != '\'' || (kind == Kind.HEX && (end - at) % 2 != 0)) {
      throw malformed("a malformed binary literal");
    }
    add(kind, sql.substring(at + 2, end), "", end + 1);
  }

  /** A name may start with digits. */
  private void numberOrName() throws SQLException {
    char base = sql.charAt(at) == '0' ? charAt(at + 1) : 0;
    if (base == 'x' || base == 'b') {
      int end = afterDigits(at + 2, base == 'x' ? 16 : 2);
      if (end > at + 2 && !isNamePart(charAt(end))) {
        add(base == 'x' ? Kind.HEX : Kind.BITS, sql.substring(at + 2, end), "", end);
        return;
      }
    }
    int digitsEnd = afterDigits(at, 10);
    if (isNamePart(charAt(digitsEnd)) && afterExponent(digitsEnd) == digitsEnd) {
      word(sql.charAt(at), charAt(at + 1));
      return;
    }
    number();
    boolean decimal = tokens.get(tokens.size() - 1).kind() == Kind.DECIMAL;
    if (decimal && (charAt(at) == 'e' || charAt(at) == 'E')) {
      throw malformed("an exponent without digits");
    }
  }

  private void string() throws SQLException {
    int end = closingQuote(at, syntax.backslashEscapes());
    String inner = sql.substring(at + 1, end - 1);
    boolean escapes = syntax.backslashEscapes() && inner.indexOf('\\') >= 0;
    add(Kind.STRING, escapes ? unescape(inner, sql.charAt(at)) : unquote(at, end), "", end);
  }

  private static String unescape(String inner, char quote) {
    StringBuilder text = new StringBuilder(inner.length());
    for (int i = 0; i < inner.length(); i++) {
      char c = inner.charAt(i);
      if (c != '\\') {
        text.append(c);
        i += c == quote ? 1 : 0;
        continue;
      }
      char escaped = inner.charAt(++i);
      switch (escaped) {
        case '0' -> text.append('\0');
        case 'b' -> text.append('\b');
        case 'n' -> text.append('\n');
        case 'r' -> text.append('\r');
        case 't' -> text.append('\t');
        case 'Z' -> text.append('\032');
        // These two keep their backslash, for LIKE.
        case '%', '_' -> text.append('\\').append(escaped);
        default -> text.append(escaped);
      }
    }
    return text.toString();
  }

  private void variable(char next) throws SQLException {
    int end = next == '@' ? at + 2 : at + 1;
    char first = charAt(end);
    if (first == '\'' || first == '"' || first == '`') {
      boolean name = first == '`' || (first == '"' && syntax.ansiQuotes());
      end = closingQuote(end, !name && syntax.backslashEscapes());
    } else {
      while (isNamePart(charAt(end)) || charAt(end) == '.') {
        end++;
      }
    }
    add(Kind.VARIABLE, sql.substring(at, end), "", end);
  }

  private void lineComment() {
    while (charAt(at) != '\n' && charAt(at) != 0) {
      at++;
    }
  }

  private void blockComment() throws SQLException {
    boolean mariaDb = MySqlFamily.isMariaDb(syntax);
    boolean forMariaDb = mariaDb && sql.startsWith("M!", at + 2);
    if (charAt(at + 2) != '!' && !forMariaDb) {
      at = afterComment(at + 2, false);
      return;
    }
    int body = forMariaDb ? at + 4 : at + 3;
    int digits = afterDigits(body, 10) - body;
    if (digits >= 5) {
      boolean readsSix = mariaDb || (syntax.version() >= 80034 && isSpace(charAt(body + 6)));
      int versionEnd = digits >= 6 && readsSix ? body + 6 : body + 5;
      int version = Integer.parseInt(sql, body, versionEnd, 10);
      boolean forMySqlOnly = mariaDb && !forMariaDb && version >= 50700 && version <= 99999;
      if (version > syntax.version() || forMySqlOnly) {
        at = afterComment(body, true);
        return;
      }
      body = versionEnd;
    }
    inExecutableComment = true;
    at = body;
  }

  /** Only a comment that is skipped for its version may hold another. */
  private int afterComment(int from, boolean mayNest) throws SQLException {
    int i = from;
    while (i < sql.length()) {
      if (mayNest && sql.startsWith("/*", i)) {
        i = afterComment(i + 2, false);
      } else if (sql.startsWith("*/", i)) {
        return i + 2;
      } else {
        i++;
      }
    }
    throw malformed("a comment that is never closed");
  }

  private int afterName(int from) {
    int end = from;
    while (isNamePart(charAt(end))) {
      end++;
    }
    return end;
  }

  /** Two dashes start a comment only before a space or a control character. */
  private static boolean endsDashes(char c) {
    return c <= ' ' || c == 127;
  }

  private static boolean isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  private static boolean isNamePart(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || isDigit(c)
        || c == '_'
        || c == '$'
        || c >= 128;
  }
}
