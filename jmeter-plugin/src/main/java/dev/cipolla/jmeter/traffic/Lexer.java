package dev.cipolla.jmeter.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts SQL into tokens. A quote or comment that never ends reaches to the end, so no value escapes.
 */
final class Lexer {
  private static final String TEXT = "(?:_\\w+\\s*|[nNxXbB])?'(?:[^'\\\\]++|\\\\.?|'')*+'?";
  private static final String DOUBLE_QUOTED = "\"(?:[^\"\\\\]++|\\\\.?|\"\")*+\"?";
  private static final String NUMBER =
      "0[xX]\\p{XDigit}+|0[bB][01]+|(?:\\d++\\.?\\d*+|(?<![\\w`])\\.\\d++)(?:[eE][-+]?\\d+)?(?![\\p{L}_])";
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<gap>\\s++|--(?=\\s|$)[^\\n]*+|#[^\\n]*+|/\\*.*?(?:\\*/|\\z))|(?<text>"
              + TEXT
              + ")|(?<quoted>"
              + DOUBLE_QUOTED
              + ")|(?<number>"
              + NUMBER
              + ")|`(?:[^`]++|``)*+`|[\\p{L}\\d_$@]++|.",
          Pattern.DOTALL);

  enum Kind {
    SYNTAX,
    TEXT,
    NUMBER,

    /** A placeholder, whose value the log does not have. */
    UNKNOWN
  }

  /**
   * A word, a sign or a value.
   *
   * @param spaced whether a gap comes before it
   */
  record Token(Kind kind, String text, boolean spaced) {
    boolean isValue() {
      return kind != Kind.SYNTAX;
    }

    /** In lower case and without quotes; for a value, a question mark. */
    String word() {
      return isValue() ? "?" : unquoted(text);
    }
  }

  private Lexer() {}

  /** The statements between semicolons. */
  static List<List<Token>> statements(String sql, boolean doubleQuotesNames) {
    List<List<Token>> statements = new ArrayList<>();
    List<Token> tokens = new ArrayList<>();
    boolean spaced = false;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.start("gap") < 0 && token.group().equals(";")) {
        statements.add(tokens);
        tokens = new ArrayList<>();
      } else if (token.start("gap") < 0) {
        boolean text =
            token.start("text") >= 0 || (token.start("quoted") >= 0 && !doubleQuotesNames);
        Kind kind =
            text
                ? Kind.TEXT
                : token.start("number") >= 0
                    ? Kind.NUMBER
                    : token.group().equals("?") ? Kind.UNKNOWN : Kind.SYNTAX;
        tokens.add(new Token(kind, token.group(), spaced));
      }
      spaced = token.start("gap") >= 0;
    }
    statements.add(tokens);
    statements.removeIf(List::isEmpty);
    return statements;
  }

  /** Whether the last line has a semicolon that is the text's last token. */
  static boolean endsStatement(StringBuilder text) {
    if (text.indexOf(";", text.lastIndexOf("\n", text.length() - 2)) < 0) {
      return false;
    }
    boolean ended = false;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      ended = token.start("gap") >= 0 ? ended : token.group().equals(";");
    }
    return ended;
  }

  static String unquoted(String name) {
    return name.replace("`", "").replace("\"", "").toLowerCase(Locale.ROOT);
  }
}
