package dev.cipolla.sql;

import dev.cipolla.error.Fault;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads writes that change one table, and that may have ON CONFLICT, FROM or USING, and RETURNING.
 */
final class StandardWriteParser {
  private final Grammar grammar;

  StandardWriteParser(Grammar grammar) {
    this.grammar = grammar;
  }

  /** A write, or else a query. */
  Statement statement() throws SQLException {
    Tokens in = grammar.in;
    List<Query.Cte> with = grammar.queries.with();
    String verb = in.peek().key();
    if (!in.accept("INSERT", "INTO") && !in.accept("UPDATE") && !in.accept("DELETE", "FROM")) {
      return new Statement.Select(grammar.queries.query(with));
    }
    From.Named named = grammar.tables.table();
    From.Named target =
        new From.Named(
            named.database(),
            named.name(),
            verb.equals("INSERT") && !in.at("AS") ? null : grammar.tables.alias());
    Statement write =
        switch (verb) {
          case "INSERT" -> insert(with, target);
          case "UPDATE" -> {
            List<Statement.Assignment> assignments = assignments(target);
            yield new Statement.Update(
                with,
                joined(target, "FROM"),
                assignments,
                grammar.clause("WHERE"),
                List.of(),
                null,
                false);
          }
          default ->
              new Statement.Delete(
                  with,
                  List.of(target.exposedName()),
                  joined(target, "USING"),
                  grammar.clause("WHERE"),
                  List.of(),
                  null,
                  false);
        };
    if (!in.accept("RETURNING")) {
      return write;
    }
    List<Query.Item> items = new ArrayList<>();
    do {
      items.add(grammar.queries.item());
    } while (in.accept(","));
    return new Statement.Returning(write, target, List.copyOf(items));
  }

  private From joined(From.Named target, String keyword) throws SQLException {
    return grammar.has(Feature.WRITES_JOIN_FURTHER_TABLES) && grammar.in.accept(keyword)
        ? new From.Join(From.JoinKind.INNER, target, grammar.tables.list(), null, List.of(), false)
        : target;
  }

  private Statement insert(List<Query.Cte> with, From.Named target) throws SQLException {
    Tokens in = grammar.in;
    List<String> columns =
        in.at("(") && !grammar.queries.atParenthesized() ? in.identifierList() : List.of();
    boolean overrides = in.accept("OVERRIDING", "SYSTEM", "VALUE");
    List<List<Expr>> rows = new ArrayList<>();
    Query query = null;
    if (columns.isEmpty() && in.accept("DEFAULT", "VALUES")) {
      rows.add(List.of());
    } else if (in.accept("VALUES")) {
      do {
        rows.add(grammar.writes.row());
      } while (in.accept(","));
    } else {
      query = grammar.queries.query(grammar.queries.with());
    }
    Statement.Conflict conflict = in.accept("ON", "CONFLICT") ? conflict(target) : null;
    if (!with.isEmpty()) {
      if (query == null) {
        throw in.unsupported("WITH before an INSERT of VALUES");
      }
      query = new Query(with, new Query.Nested(query), List.of(), null, null, null);
    }
    return new Statement.Insert(
        target, columns, List.copyOf(rows), query, false, false, List.of(), conflict, overrides);
  }

  private Statement.Conflict conflict(From.Named target) throws SQLException {
    Tokens in = grammar.in;
    String constraint = in.accept("ON", "CONSTRAINT") ? in.identifier() : null;
    List<String> columns = constraint == null && in.at("(") ? in.identifierList() : List.of();
    if (in.accept("DO", "NOTHING")) {
      return new Statement.Conflict(columns, constraint, List.of(), null);
    }
    in.expect("DO", "UPDATE");
    if (constraint == null && columns.isEmpty()) {
      throw Fault.SYNTAX.error("ON CONFLICT DO UPDATE requires a key's columns or its name");
    }
    return new Statement.Conflict(
        columns, constraint, assignments(target), grammar.clause("WHERE"));
  }

  private List<Statement.Assignment> assignments(From.Named target) throws SQLException {
    Tokens in = grammar.in;
    in.expect("SET");
    List<Statement.Assignment> assignments = new ArrayList<>();
    do {
      boolean several = in.at("(");
      List<String> columns = several ? in.identifierList() : List.of(grammar.name());
      in.expect("=");
      if (several && grammar.queries.atParenthesized()) {
        throw in.unsupported("one subquery for several columns");
      }
      List<Expr> values = several ? grammar.writes.row() : List.of(grammar.writes.value());
      if (values.size() != columns.size()) {
        throw Fault.SYNTAX.error("The number of columns does not match the number of values");
      }
      for (int i = 0; i < columns.size(); i++) {
        Expr.Name column = new Expr.Name(List.of(target.exposedName(), columns.get(i)));
        if (assignments.stream().anyMatch(earlier -> earlier.column().equals(column))) {
          throw Fault.SYNTAX.error("Several assignments to the column " + columns.get(i));
        }
        assignments.add(new Statement.Assignment(column, values.get(i)));
      }
    } while (in.accept(","));
    return List.copyOf(assignments);
  }
}
