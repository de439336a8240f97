package dev.cipolla.sql;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A cursor over tokens. Keywords are given in upper case, and what is not as expected is a refusal
 * that names the place but no literal.
 */
public final class Tokens {
  private final String sql;
  private final Syntax syntax;
  private final List<Token> tokens;
  private final Token end;
  private int position;

  Tokens(String sql, Syntax syntax, List<Token> tokens) {
    this.sql = sql;
    this.syntax = syntax;
    this.tokens = tokens;
    int last = tokens.isEmpty() ? 0 : tokens.get(tokens.size() - 1).end();
    this.end = new Token(Kind.END, "", "", last, last);
  }

  public static Tokens of(String sql, Syntax syntax) throws SQLException {
    return new Tokens(sql, syntax, Lexer.tokenize(sql, syntax));
  }

  /** The text that the tokens' offsets refer to. */
  public String sql() {
    return sql;
  }

  public Syntax syntax() {
    return syntax;
  }

  /** The index of the next token. */
  public int position() {
    return position;
  }

  public void seek(int index) {
    position = index;
  }

  public Token get(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : end;
  }

  public Token peek() {
    return get(position);
  }

  public Token peek(int ahead) {
    return get(position + ahead);
  }

  public Token next() {
    Token token = peek();
    position = Math.min(position + 1, tokens.size());
    return token;
  }

  public boolean atEnd() {
    return position >= tokens.size();
  }

  public boolean at(String key) {
    return peek().is(key);
  }

  /** True if these keywords or symbols come next, one after the other. */
  public boolean at(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    return true;
  }

  public boolean accept(String key) {
    boolean found = at(key);
    position += found ? 1 : 0;
    return found;
  }

  /** Takes the whole sequence or nothing. */
  public boolean accept(String... sequence) {
    boolean found = at(sequence);
    position += found ? sequence.length : 0;
    return found;
  }

  /** Takes one of the alternatives, if one comes next. */
  public boolean acceptAny(String... alternatives) {
    for (String key : alternatives) {
      if (accept(key)) {
        return true;
      }
    }
    return false;
  }

  public void expect(String... sequence) throws SQLException {
    for (String key : sequence) {
      if (!accept(key)) {
        throw unexpected(Character.isLetter(key.charAt(0)) ? key : "'" + key + "'");
      }
    }
  }

  /** Allows a closing semicolon. */
  public void expectEnd() throws SQLException {
    accept(";");
    if (!atEnd()) {
      throw unexpected("the end of the statement");
    }
  }

  /** True before a quoted name, or a word that is not reserved. */
  public boolean atIdentifier() {
    Token token = peek();
    return token.isName() && !Keywords.isReserved(token.key(), syntax.language());
  }

  /** Takes any word or quoted name. */
  public String identifier() throws SQLException {
    if (!peek().isName()) {
      throw unexpected("a name");
    }
    return next().text();
  }

  /** The parts of {@code a}, {@code a.b} or {@code a.b.c}. */
  public List<String> qualifiedName() throws SQLException {
    List<String> parts = new ArrayList<>(2);
    do {
      parts.add(identifier());
    } while (accept("."));
    return List.copyOf(parts);
  }

  /** The names in {@code (a, b)}. */
  public List<String> identifierList() throws SQLException {
    expect("(");
    List<String> names = new ArrayList<>();
    do {
      names.add(identifier());
    } while (accept(","));
    expect(")");
    return List.copyOf(names);
  }

  /** Takes a string, and those that directly follow it. */
  public String string() throws SQLException {
    if (peek().kind() != Kind.STRING) {
      throw unexpected("a string");
    }
    String first = next().text();
    if (peek().kind() != Kind.STRING) {
      return first;
    }
    StringBuilder text = new StringBuilder(first);
    while (peek().kind() == Kind.STRING) {
      text.append(next().text());
    }
    return text.toString();
  }

  public long integer() throws SQLException {
    if (peek().kind() != Kind.INTEGER || peek().text().length() > 18) {
      throw unexpected("a whole number");
    }
    return Long.parseLong(next().text());
  }

  /** Takes a parenthesis up to its partner, and gives the SQL between them. */
  public String balanced() throws SQLException {
    expect("(");
    String inner = until();
    expect(")");
    return inner;
  }

  /**
   * Takes tokens up to one of these outside parentheses, an unmatched ")" or the end, and gives
   * their SQL.
   */
  public String until(String... stops) {
    List<String> stopKeys = List.of(stops);
    int from = position;
    int depth = 0;
    for (; !atEnd(); position++) {
      if (depth == 0 && (at(")") || stopKeys.contains(peek().key()))) {
        break;
      }
      depth += at("(") || at("[") ? 1 : at(")") || at("]") ? -1 : 0;
    }
    return source(from, position);
  }

  /** The SQL of the tokens from one index up to another, with a space for each comment. */
  public String source(int from, int to) {
    StringBuilder text = new StringBuilder();
    for (int i = from; i < to; i++) {
      Token token = get(i);
      if (i > from) {
        String gap = sql.substring(get(i - 1).end(), token.start());
        text.append(gap.isBlank() ? gap : " ");
      }
      text.append(sql, token.start(), token.end());
    }
    return text.toString();
  }

  /** A refusal of the next token, where {@code wanted} should have come. */
  public SQLException unexpected(String wanted) {
    return new UnreadableSql(peek() + " at " + place() + ", where it expects " + wanted);
  }

  /** As {@link #unexpected}, for a part of the statement that has no one place. */
  public UnreadableSql unreadable(String part) {
    return new UnreadableSql(part);
  }

  /** A refusal of a construct that starts at the next token. */
  public SQLException unsupported(String construct) {
    return new UnreadableSql(
        peek() + " at " + place(),
        Errors.refusal(
            construct + " (" + place() + ") in a statement on protected tables",
            "Write the statement without it."));
  }

  private String place() {
    return Lexer.place(sql, peek().start());
  }
}
