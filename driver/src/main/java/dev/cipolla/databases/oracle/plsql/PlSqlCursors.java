package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.routine.Machine;
import dev.cipolla.routine.Scope;
import dev.cipolla.routine.Sql;
import dev.cipolla.routine.Step;
import dev.cipolla.routine.Target;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads PL/SQL's ways to fetch rows: SELECT INTO, declared cursors, and loops over a query. */
final class PlSqlCursors {
  /** {@code columns} has the variables that each column goes to, as far as they have been read. */
  private record Cursor(
      Sql query, List<List<Target>> columns, Target.Local found, Target.Local count) {}

  private final PlSqlSource source;
  private final Tokens in;

  /** By the variable behind %FOUND, which gives a cursor its scope. */
  private final Map<Target.Local, Cursor> declared = new HashMap<>();

  PlSqlCursors(PlSqlSource source) {
    this.source = source;
    this.in = source.in;
  }

  Step selectInto(Scope scope) throws SQLException {
    List<Token> into = new ArrayList<>();
    Sql query = scope.sql(Parser.statement(in, into));
    List<Target> targets = new ArrayList<>();
    for (Token token : into) {
      targets.add(scope.target(token));
    }
    source.noted(new Step.SelectInto(query, targets));
    return new Step.Action(
        machine -> {
          List<List<Value>> rows = machine.query(query, PlSqlSource.columns(targets)).values();
          source.count(machine, Math.min(rows.size(), 1));
          if (rows.size() != 1) {
            throw rows.isEmpty()
                ? OracleErrors.error(1403, "no data found")
                : PlSqlSource.tooManyRows();
          }
          PlSqlSource.store(machine, targets, rows.get(0));
        });
  }

  Step declare(Scope scope) throws SQLException {
    String name = in.identifier();
    in.expect("IS");
    Cursor cursor = define(scope, name, scope.sql(new Statement.Select(Parser.query(in))));
    return new Step.Action(machine -> machine.cursors().remove(cursor.found()));
  }

  private Cursor define(Scope scope, String name, Sql query) {
    Cursor cursor =
        new Cursor(
            query,
            new ArrayList<>(),
            PlSqlSource.define(scope, PlSqlText.found(name), SqlType.BIGINT),
            PlSqlSource.define(scope, PlSqlText.count(name), SqlType.BIGINT));
    declared.put(cursor.found(), cursor);
    source.noted(new Step.Run(query));
    return cursor;
  }

  private Cursor named(Scope scope) throws SQLException {
    Cursor cursor =
        declared.get(scope.variables.get(Scope.fold(PlSqlText.found(in.peek().text()))));
    if (cursor == null) {
      throw in.unsupported("a cursor variable, or a cursor that is not declared");
    }
    in.next();
    return cursor;
  }

  Step statement(Scope scope) throws SQLException {
    String verb = in.next().key();
    Cursor cursor = named(scope);
    if (verb.equals("FETCH")) {
      in.expect("INTO");
      return fetch(cursor, source.targets(scope));
    }
    return new Step.Action(
        machine -> {
          if (verb.equals("CLOSE")) {
            rows(machine, cursor);
            machine.cursors().remove(cursor.found());
          } else if (machine.cursors().containsKey(cursor.found())) {
            throw OracleErrors.error(6511, "cursor already open");
          } else {
            open(machine, cursor);
          }
        });
  }

  /** Reads what follows IN, adds the steps of the loop, and gives its condition. */
  Expr iterate(Scope scope, String record, List<Step> start, List<Step> round) throws SQLException {
    Cursor cursor =
        in.at("(")
            ? define(scope, record + " rows", source.parse(scope, in.balanced()))
            : named(scope);
    List<Target> fields = new ArrayList<>();
    for (String label : source.labels(cursor.query())) {
      fields.add(PlSqlSource.define(scope, record + "." + label, null));
    }
    start.add(new Step.Action(machine -> open(machine, cursor)));
    round.add(fetch(cursor, fields));
    return Expr.Call.of(
        Op.GT, new Expr.Name(List.of(cursor.found().name())), new Expr.Literal(Value.of(0)));
  }

  private static void open(Machine machine, Cursor cursor) throws SQLException {
    machine
        .cursors()
        .put(cursor.found(), machine.query(cursor.query(), cursor.columns()).values().iterator());
    machine.set(cursor.found(), Value.NULL);
    machine.set(cursor.count(), Value.of(0));
  }

  private Step fetch(Cursor cursor, List<Target> targets) {
    source.noted(new Step.SelectInto(cursor.query(), targets));
    for (int i = 0; i < targets.size(); i++) {
      if (i == cursor.columns().size()) {
        cursor.columns().add(new ArrayList<>());
      }
      cursor.columns().get(i).add(targets.get(i));
    }
    return new Step.Action(
        machine -> {
          Iterator<List<Value>> rows = rows(machine, cursor);
          machine.set(cursor.found(), Value.of(rows.hasNext() ? 1 : 0));
          if (rows.hasNext()) {
            PlSqlSource.store(machine, targets, rows.next());
            machine.set(
                cursor.count(),
                Value.of((Long) Objects.requireNonNull(machine.get(cursor.count()).content()) + 1));
          }
        });
  }

  private static Iterator<List<Value>> rows(Machine machine, Cursor cursor) throws SQLException {
    Iterator<List<Value>> rows = machine.cursors().get(cursor.found());
    if (rows == null) {
      throw OracleErrors.error(1001, "invalid cursor");
    }
    return rows;
  }
}
