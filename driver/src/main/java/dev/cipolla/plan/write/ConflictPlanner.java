package dev.cipolla.plan.write;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Keys;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.bind.TermBinder;
import dev.cipolla.plan.split.Renderer;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans ON CONFLICT: as a clause where the server can make the assignments, and else as an UPDATE
 * of its own.
 */
final class ConflictPlanner {
  private final Workspace workspace;
  private final Binding binding;
  private final Statement.Insert insert;
  private final Statement.Conflict conflict;
  private final Relation.Scan scan;
  private final Table table;
  private final Map<Column, Symbol> incoming = new LinkedHashMap<>();
  private final List<Column> key = new ArrayList<>();
  private final List<Evaluator> identity = new ArrayList<>();
  private Write.@Nullable Computed update;

  ConflictPlanner(
      Workspace workspace,
      Statement.Insert insert,
      Statement.Conflict conflict,
      Relation.Scan scan) {
    this.workspace = workspace;
    this.binding = workspace.binding();
    this.insert = insert;
    this.conflict = conflict;
    this.scan = scan;
    this.table = scan.table();
    table
        .declared()
        .columns()
        .forEach(
            column ->
                incoming.put(
                    column,
                    Symbol.column(
                        Statement.Conflict.NEW_ROW + "." + column.name(),
                        column.type(),
                        column.storage() instanceof Storage.Encrypted)));
  }

  /** What follows the rows. {@code slots} gives the place of a column's value in the new row. */
  ServerSql plan(List<Field> fields, Function<Column, Term.Parameter> slots) throws SQLException {
    String head = " ON CONFLICT " + target();
    if (conflict.assignments().isEmpty()) {
      return ServerSql.of(head + "DO NOTHING");
    }
    Scope scope =
        Scope.empty(binding)
            .nest(
                Stream.concat(
                        fields.stream(),
                        newRow(incoming.keySet(), column -> symbol(column).ref()).stream())
                    .toList());
    TermBinder terms = new QueryBinder(binding).terms(scope);
    Map<Column, Term> values = new LinkedHashMap<>();
    for (Statement.Assignment assignment : conflict.assignments()) {
      Term old = scope.resolve(assignment.column()).term();
      Column column =
          table.columns().get(scan.columns().stream().map(Symbol::ref).toList().indexOf(old));
      values.put(
          column,
          assignment.value() instanceof Expr.Default
              ? new Term.Call(Term.Call.VERBATIM, "DEFAULT", List.of(), null)
              : terms.bind(assignment.value()));
    }
    Term where =
        conflict.where() == null ? binding.constant(Value.of(true)) : terms.bind(conflict.where());
    String onServer = onServer(values, where);
    if (onServer != null) {
      return workspace.parts().finish(head + "DO UPDATE SET " + onServer);
    }
    Set<Symbol> read = new HashSet<>(Terms.symbols(where));
    values.values().forEach(value -> read.addAll(Terms.symbols(value)));
    planUpdate(
        incoming.keySet().stream().filter(column -> read.contains(symbol(column))).toList(), slots);
    String first = quote(keyCell(key.get(0)));
    return ServerSql.of(
        head
            + "DO UPDATE SET "
            + first
            + " = "
            + workspace.name(scan)
            + "."
            + first
            + " WHERE 1 = 0");
  }

  /** The insert, with the update if there is one. */
  Write complete(Write.Insert rows) {
    return update == null ? rows : new Write.Conflicting(rows, update, identity);
  }

  /** A column without a cell for keys has no key, which the server then reports. */
  private static String keyCell(Column column) {
    Optional<Cell> equality =
        column.storage() instanceof Storage.Encrypted stored
            ? stored.open(Form.DET)
            : Optional.empty();
    return equality.map(Cell::name).orElse(column.storage().names().get(0));
  }

  private Symbol symbol(Column column) {
    return Objects.requireNonNull(incoming.get(column));
  }

  private String quote(String name) {
    return workspace.dialect().quote(name);
  }

  private static List<Field> newRow(Collection<Column> columns, Function<Column, Term> values) {
    return columns.stream()
        .map(
            column ->
                new Field(
                    Statement.Conflict.NEW_ROW,
                    column.name(),
                    values.apply(column),
                    true,
                    null,
                    Field.Reach.ANY))
        .toList();
  }

  private String target() throws SQLException {
    String constraint = conflict.constraint();
    List<String> names =
        constraint == null
            ? conflict.columns()
            : table.indexes().stream()
                .filter(index -> index.name().equals(constraint))
                .findFirst()
                .map(Table.Index::columns)
                .orElse(List.of());
    StringJoiner cells = new StringJoiner(", ", "(", ") ").setEmptyValue("");
    for (String name : names) {
      Column column =
          table
              .column(name)
              .orElseThrow(() -> Fault.UNKNOWN_COLUMN.error("Unknown column '" + name + "'"));
      key.add(column);
      cells.add(quote(keyCell(column)));
    }
    return constraint == null ? cells.toString() : "ON CONSTRAINT " + quote(constraint) + " ";
  }

  /** The assignments and their condition; null unless the server can do all of it. */
  private @Nullable String onServer(Map<Column, Term> values, Term where) throws SQLException {
    Renderer renderer = Renderer.of(scan, workspace);
    incoming.forEach(
        (column, symbol) -> {
          if (column.storage() instanceof Storage.Plain plain) {
            renderer.define(symbol.ref(), Statement.Conflict.NEW_ROW + "." + quote(plain.name()));
          }
        });
    List<Column> copied =
        values.keySet().stream()
            .filter(column -> symbol(column).ref().equals(values.get(column)))
            .toList();
    boolean sameRow =
        !table.isBound()
            || table
                .primaryKey()
                .filter(
                    primary -> primary.columns().equals(key.stream().map(Column::name).toList()))
                .isPresent();
    StringJoiner assignments = new StringJoiner(", ");
    for (Map.Entry<Column, Term> value : values.entrySet()) {
      Column column = value.getKey();
      String sql =
          column.isProtected() || binding.secrets().reveals(value.getValue())
              ? null
              : renderer.clear(value.getValue());
      boolean copiesCells =
          column.isProtected()
              && copied.contains(column)
              && column.shadow() == null
              && !new UpdateCascades(table, column, workspace).needRows();
      if (!sameRow
          || (sql == null && !copiesCells)
          || (table.isBound() && key.contains(column))
          || needsCheck(column, copied)) {
        return null;
      }
      column
          .storage()
          .names()
          .forEach(
              cell ->
                  assignments.add(
                      quote(cell)
                          + " = "
                          + (sql != null ? sql : Statement.Conflict.NEW_ROW + "." + quote(cell))));
    }
    String condition = renderer.condition(where);
    return condition == null ? null : assignments + " WHERE " + condition;
  }

  /** A CHECK that reads nothing but copied values has been applied to the new row. */
  private boolean needsCheck(Column column, List<Column> copied) throws SQLException {
    for (Table.Check check : table.checks()) {
      List<Column> read = RowExpressions.columns(check.sql(), table, workspace.dialect().syntax());
      if (read.contains(column) && !copied.containsAll(read)) {
        return true;
      }
    }
    return false;
  }

  private void planUpdate(List<Column> read, Function<Column, Term.Parameter> slots)
      throws SQLException {
    if (key.isEmpty()) {
      throw Errors.refusal(
          "ON CONFLICT DO UPDATE of protected values by the constraint " + conflict.constraint(),
          "Name a unique key of whole columns.");
    }
    for (Column column : read) {
      boolean given = insert.columns().isEmpty() || insert.columns().contains(column.name());
      if (!column.isProtected()
          && (column.generated()
              || (!given
                  && (column.autoIncrement()
                      || String.valueOf(column.defaultSql()).contains("uuid"))))) {
        throw Errors.refusal(
            Statement.Conflict.NEW_ROW
                + "."
                + column.name()
                + ", which the server makes up, beside protected values",
            "Give that column a value.");
      }
    }
    List<Expr> conditions = new ArrayList<>();
    for (Column column : key) {
      Keys keys = binding.semantics().keys(column.type());
      Evaluator value = FeedBuilder.read(slots.apply(column).index());
      identity.add((row, context) -> keys.of(value.evaluate(row, context), context));
      conditions.add(
          Expr.Call.of(
              Op.EQ,
              new Expr.Name(List.of(insert.table().exposedName(), column.name())),
              new Expr.Name(List.of(Statement.Conflict.NEW_ROW, column.name()))));
    }
    Optional.ofNullable(conflict.where()).ifPresent(conditions::add);
    Expr where =
        conditions.size() == 1 ? conditions.get(0) : new Expr.Call(Op.AND, null, conditions);
    List<Field> known =
        newRow(Stream.concat(key.stream(), read.stream()).distinct().toList(), slots::apply);
    update =
        ChangePlanner.computed(
            new Statement.Update(
                List.of(), insert.table(), conflict.assignments(), where, List.of(), null, false),
            known,
            workspace);
  }
}
