package dev.cipolla.sql;

import dev.cipolla.error.Fault;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads INSERT, REPLACE, UPDATE and DELETE. */
final class WriteParser {
  private static final Expr DEFAULT = new Expr.Default();

  private final Grammar grammar;
  private @Nullable String rowAlias;

  /** The column behind each lower-case name in the row alias's list. */
  private final Map<String, String> aliasedColumns = new HashMap<>();

  WriteParser(Grammar grammar) {
    this.grammar = grammar;
  }

  Statement insert() throws SQLException {
    Tokens in = grammar.in;
    boolean replace = in.next().is("REPLACE");
    skipModifier("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED");
    boolean ignore = !replace && ignore();
    in.accept("INTO");
    From.Named table = grammar.tables.table();
    List<String> columns = new ArrayList<>();
    List<List<Expr>> rows = new ArrayList<>();
    Query query = null;
    if (in.accept("SET")) {
      List<Expr> row = new ArrayList<>();
      for (Statement.Assignment assignment : assignments()) {
        columns.add(columnOf(table, assignment.column()));
        row.add(assignment.value());
      }
      rows.add(List.copyOf(row));
    } else {
      if (!in.accept("(", ")") && !grammar.queries.atParenthesized() && in.accept("(")) {
        do {
          columns.add(columnOf(table, grammar.operands.column()));
        } while (in.accept(","));
        in.expect(")");
      }
      if (grammar.has(Feature.DEFAULT_VALUES)
          && columns.isEmpty()
          && in.accept("DEFAULT", "VALUES")) {
        rows.add(List.of());
      } else if (in.acceptAny("VALUES", "VALUE")) {
        do {
          rows.add(row());
        } while (in.accept(","));
      } else {
        query = grammar.queries.query(grammar.queries.with());
      }
    }
    if (query == null && !replace && in.accept("AS")) {
      rowAlias(columns);
    }
    boolean upsert = !replace && in.accept("ON", "DUPLICATE", "KEY", "UPDATE");
    List<Statement.Assignment> onDuplicate = upsert ? assignments() : List.of();
    return new Statement.Insert(
        table, List.copyOf(columns), List.copyOf(rows), query, replace, ignore, onDuplicate);
  }

  private static String columnOf(From.Named table, Expr.Name column) throws SQLException {
    List<String> parts = column.parts();
    if (parts.size() > 1 && !parts.get(parts.size() - 2).equals(table.name())) {
      throw Fault.UNKNOWN_COLUMN.error(
          "Unknown column '" + String.join(".", parts) + "' in 'field list'");
    }
    return parts.get(parts.size() - 1);
  }

  List<Expr> row() throws SQLException {
    Tokens in = grammar.in;
    in.accept("ROW");
    in.expect("(");
    List<Expr> values = new ArrayList<>();
    if (!in.at(")")) {
      do {
        values.add(value());
      } while (in.accept(","));
    }
    in.expect(")");
    return List.copyOf(values);
  }

  Expr value() throws SQLException {
    return !grammar.in.peek(1).is("(") && grammar.in.accept("DEFAULT")
        ? DEFAULT
        : grammar.expression();
  }

  private void rowAlias(List<String> columns) throws SQLException {
    rowAlias = grammar.name();
    if (grammar.in.at("(")) {
      List<String> names = grammar.in.identifierList();
      if (names.size() != columns.size()) {
        throw grammar.in.unsupported("column aliases that do not match a list of inserted columns");
      }
      for (int i = 0; i < names.size(); i++) {
        aliasedColumns.put(names.get(i).toLowerCase(Locale.ROOT), columns.get(i));
      }
    }
  }

  /** Turns a reference to an upsert's row alias into VALUES(column), and leaves other names. */
  Expr resolveRowAlias(Expr.Name name) throws SQLException {
    if (rowAlias == null) {
      return name;
    }
    List<String> parts = name.parts();
    String last = parts.get(parts.size() - 1);
    boolean qualified = parts.size() == 2 && parts.get(0).equals(rowAlias);
    String column = aliasedColumns.get(last.toLowerCase(Locale.ROOT));
    if (qualified && aliasedColumns.isEmpty()) {
      column = last;
    }
    if (column == null || (!qualified && parts.size() > 1)) {
      return name;
    } else if (grammar.queries.inQuery()) {
      throw grammar.in.unsupported("the alias of the new row inside a subquery");
    }
    return Expr.Call.of("VALUES", new Expr.Name(List.of(column)));
  }

  private List<Statement.Assignment> assignments() throws SQLException {
    List<Statement.Assignment> assignments = new ArrayList<>();
    do {
      Expr.Name column = grammar.operands.column();
      grammar.in.expect(grammar.in.at(":=") ? ":=" : "=");
      assignments.add(new Statement.Assignment(column, value()));
    } while (grammar.in.accept(","));
    return List.copyOf(assignments);
  }

  Statement update(List<Query.Cte> with) throws SQLException {
    Tokens in = grammar.in;
    in.expect("UPDATE");
    skipModifier("LOW_PRIORITY");
    boolean ignore = ignore();
    From from = grammar.tables.list();
    in.expect("SET");
    List<Statement.Assignment> assignments = assignments();
    Expr where = grammar.clause("WHERE");
    if (from instanceof From.Join && (in.at("ORDER") || in.at("LIMIT"))) {
      String clause = in.at("ORDER") ? "ORDER BY" : "LIMIT";
      throw Fault.WRONG_USAGE.error("Incorrect usage of UPDATE and " + clause);
    }
    return new Statement.Update(
        with, from, assignments, where, grammar.queries.orderBy(), limit(), ignore);
  }

  Statement delete(List<Query.Cte> with) throws SQLException {
    Tokens in = grammar.in;
    in.expect("DELETE");
    skipModifier("LOW_PRIORITY");
    skipModifier("QUICK");
    boolean ignore = ignore();
    boolean fromFirst = in.accept("FROM");
    int start = in.position();
    if (grammar.has(Feature.MULTI_TABLE_DELETE)) {
      List<String> targets = targets();
      if (in.accept(fromFirst ? "USING" : "FROM")) {
        From from = grammar.tables.list();
        return new Statement.Delete(
            with, targets, from, grammar.clause("WHERE"), List.of(), null, ignore);
      } else if (!fromFirst) {
        throw in.unexpected("FROM");
      }
      in.seek(start);
    }
    From.Named named = grammar.tables.table();
    From.Named table = new From.Named(named.database(), named.name(), grammar.tables.alias());
    Expr where = grammar.clause("WHERE");
    List<Query.Ordering> orderBy = grammar.queries.orderBy();
    return new Statement.Delete(
        with, List.of(table.exposedName()), table, where, orderBy, limit(), ignore);
  }

  private List<String> targets() throws SQLException {
    List<String> targets = new ArrayList<>();
    do {
      String name = grammar.name();
      if (!grammar.in.at(".", "*") && grammar.in.accept(".")) {
        name = grammar.in.identifier();
      }
      grammar.in.accept(".", "*");
      targets.add(name);
    } while (grammar.in.accept(","));
    return List.copyOf(targets);
  }

  private void skipModifier(String... words) {
    if (grammar.has(Feature.WRITE_MODIFIERS)) {
      grammar.in.acceptAny(words);
    }
  }

  private boolean ignore() {
    return grammar.has(Feature.WRITE_MODIFIERS) && grammar.in.accept("IGNORE");
  }

  private @Nullable Expr limit() throws SQLException {
    return grammar.in.accept("LIMIT") ? grammar.queries.count() : null;
  }
}
