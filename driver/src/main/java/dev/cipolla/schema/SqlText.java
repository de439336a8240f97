package dev.cipolla.schema;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Pieces of SQL as definitions keep them: in the database's default mode. */
public final class SqlText {
  private SqlText() {}

  /**
   * The tokens from one index up to another, with quotes and escapes as the default mode has them.
   */
  public static String standard(Tokens tokens, int from, int to) throws SQLException {
    Syntax syntax = tokens.syntax();
    Syntax standard = syntax.standard();
    if (syntax.equals(standard)) {
      return tokens.source(from, to);
    }
    StringBuilder text = new StringBuilder();
    for (int i = from; i < to; i++) {
      Token token = tokens.get(i);
      if (token.is("||") && syntax.pipesConcatenate() != standard.pipesConcatenate()) {
        throw Errors.refusal("|| in a definition under PIPES_AS_CONCAT", "Write CONCAT().");
      }
      text.append(i > from && tokens.get(i - 1).end() < token.start() ? " " : "");
      text.append(
          switch (token.kind()) {
            case STRING -> string(token.text(), standard);
            case QUOTED -> name(token.text(), standard);
            default -> tokens.source(i, i + 1);
          });
    }
    return text.toString();
  }

  /** Takes tokens as {@link Tokens#until} does. */
  public static String until(Tokens tokens, String... stops) throws SQLException {
    int from = tokens.position();
    tokens.until(stops);
    return standard(tokens, from, tokens.position());
  }

  /** Takes all further tokens but a closing semicolon. Comments stay where that is safe. */
  public static String rest(Tokens tokens) throws SQLException {
    int from = tokens.position();
    while (!tokens.atEnd()) {
      tokens.next();
    }
    int to = tokens.position() - (tokens.peek(-1).is(";") ? 1 : 0);
    String written =
        from < to ? tokens.sql().substring(tokens.get(from).start(), tokens.get(to - 1).end()) : "";
    // An executable comment may begin or end outside the range.
    boolean verbatim =
        tokens.syntax().equals(tokens.syntax().standard())
            && !tokens.sql().matches("(?s).*/\\*M?!.*");
    return verbatim ? written : standard(tokens, from, to);
  }

  /** Takes a parenthesis, and gives what is in it. */
  public static String balanced(Tokens tokens) throws SQLException {
    tokens.expect("(");
    String inner = until(tokens);
    tokens.expect(")");
    return inner;
  }

  public static String string(String value, Syntax syntax) {
    String escaped =
        syntax.backslashEscapes()
            ? value
                .replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\0", "\\0")
            : value;
    return "'" + escaped.replace("'", "''") + "'";
  }

  public static String name(String identifier, Syntax syntax) {
    String quote = syntax.ansiQuotes() ? "\"" : "`";
    return quote + identifier.replace(quote, quote + quote) + quote;
  }

  /** The names that could be columns or tables, in lower case. */
  public static Set<String> names(String sql, Syntax syntax) throws SQLException {
    Set<String> names = new HashSet<>();
    for (Token token : Lexer.tokenize(sql, syntax)) {
      if (token.isName()) {
        names.add(token.text().toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }
}
