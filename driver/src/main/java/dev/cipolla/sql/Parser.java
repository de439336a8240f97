package dev.cipolla.sql;

import java.sql.SQLException;
import java.util.List;

/**
 * Parses SQL without lifting any literal: what the catalog stores, and the parts of DDL and of
 * procedures. The methods that take {@link Tokens} stop at the first token that is not theirs.
 */
public final class Parser {
  @FunctionalInterface
  private interface Parse<T> {
    T run() throws SQLException;
  }

  private Parser() {}

  public static Query query(String sql, Syntax syntax) throws SQLException {
    Tokens tokens = Tokens.of(sql, syntax);
    Query query = query(tokens);
    tokens.expectEnd();
    return query;
  }

  public static Expr expression(String sql, Syntax syntax) throws SQLException {
    Tokens tokens = Tokens.of(sql, syntax);
    Expr expression = expression(tokens);
    tokens.expectEnd();
    return expression;
  }

  public static Query query(Tokens tokens) throws SQLException {
    QueryParser queries = new Grammar(tokens).queries;
    return withinStack(() -> queries.query(queries.with()));
  }

  public static Expr expression(Tokens tokens) throws SQLException {
    return withinStack(new Grammar(tokens)::expression);
  }

  /** A query or a write. */
  public static Statement statement(Tokens tokens) throws SQLException {
    return withinStack(() -> statement(new Grammar(tokens)));
  }

  /** Also allows SELECT ... INTO, whose variables it adds to {@code into}. */
  public static Statement statement(Tokens tokens, List<Token> into) throws SQLException {
    Grammar grammar = new Grammar(tokens);
    if (!tokens.at("INSERT") && !tokens.at("REPLACE")) {
      grammar.queries.collectInto(into);
    }
    return withinStack(() -> statement(grammar));
  }

  /** Also allows SQL_CALC_FOUND_ROWS. The result leaves the variables to {@code into}. */
  public static TopLevel topLevel(Tokens tokens, List<Token> into) throws SQLException {
    Grammar grammar = new Grammar(tokens);
    if (!tokens.at("INSERT") && !tokens.at("REPLACE")) {
      grammar.queries.collectInto(into);
      grammar.queries.allowCounting();
    }
    Statement statement = withinStack(() -> statement(grammar));
    if (grammar.queries.countsAllRows() && !(statement instanceof Statement.Select)) {
      throw tokens.unsupported("SQL_CALC_FOUND_ROWS inside a write");
    }
    return new TopLevel(statement, List.of(), grammar.queries.countsAllRows());
  }

  /** A thread with little stack left may run out before the limit on nesting is reached. */
  private static <T> T withinStack(Parse<T> parse) throws SQLException {
    try {
      return parse.run();
    } catch (StackOverflowError e) {
      throw Grammar.tooDeep();
    }
  }

  private static Statement statement(Grammar grammar) throws SQLException {
    Tokens in = grammar.in;
    if (grammar.has(Feature.RETURNING)) {
      return grammar.standardWrites.statement();
    } else if (in.at("INSERT") || (grammar.has(Feature.REPLACE) && in.at("REPLACE"))) {
      return grammar.writes.insert();
    }
    List<Query.Cte> with = grammar.queries.with();
    return switch (in.peek().key()) {
      case "UPDATE" -> in.syntax().language().rewrite(grammar.writes.update(with));
      case "DELETE" -> in.syntax().language().rewrite(grammar.writes.delete(with));
      case "SELECT", "(", "TABLE", "VALUES" -> new Statement.Select(grammar.queries.query(with));
      default -> throw in.unexpected("SELECT, INSERT, REPLACE, UPDATE or DELETE");
    };
  }
}
