package dev.cipolla.plan.write;

import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.Semantics;
import dev.cipolla.plan.bind.Field;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Parser;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values that a statement gives a row before its triggers see it. They have the columns' types,
 * but may still be NULL where that is not allowed, and are not checked.
 */
final class FirstValues {
  private final Workspace workspace;
  private final Table table;
  private final Table lenient;
  private final NewRow row;
  private final Map<Column, NewRow.Assigned> last = new LinkedHashMap<>();

  FirstValues(Workspace workspace, Table table) throws SQLException {
    this.workspace = workspace;
    this.table = table;
    this.lenient =
        table
            .withConstraints(List.of())
            .withColumns(
                table.columns().stream()
                    .map(column -> column.withNullable(true).withDefault(column.defaultSql()))
                    .toList());
    this.row = new NewRow(workspace, RowRules.of(lenient, null, workspace), false);
  }

  /**
   * Assigns a value, or with null the column's default, and gives it as converted.
   *
   * @param needed whether the driver is going to read that
   */
  Term assign(Column column, @Nullable Term source, boolean needed) throws SQLException {
    Column own = lenient.columns().get(table.columns().indexOf(column));
    Term value = source;
    if (value == null
        && needed
        && !column.isProtected()
        && !column.generated()
        && column.defaultSql() != null) {
      value =
          new QueryBinder(workspace.binding())
              .terms(Scope.empty(workspace.binding()).nest(fields()))
              .bind(
                  Parser.expression(column.defaultSql(), workspace.dialect().syntax().standard()));
    }
    NewRow.Assigned assigned =
        row.assign(
            own, value != null && needed && !column.isProtected() ? typed(value, column) : value);
    last.put(column, assigned);
    return converted(column);
  }

  private List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    last.forEach(
        (column, value) ->
            fields.add(
                new Field(
                    table.name(), column.name(), value.stored(), true, null, Field.Reach.ANY)));
    return fields;
  }

  /**
   * What the server computes with a type that the driver does not know, it converts as it turns
   * out.
   */
  private Term typed(Term source, Column column) {
    if (source.type().kind() != Kind.OPAQUE || column.type().kind() == Kind.OPAQUE) {
      return source;
    }
    Semantics semantics = workspace.binding().semantics();
    Scalar.Compiler compiler =
        operands ->
            (row, context) -> {
              Value value = JdbcValues.typed(operands.get(0).evaluate(row, context));
              return value.content() == null
                  ? null
                  : semantics
                      .assign(semantics.constantType(value.type()), column.type(), column.name())
                      .apply(value.content(), context);
            };
    return new Term.Call(
        Term.Call.STORED,
        column.name(),
        List.of(source),
        new Scalar(column.type(), compiler, true));
  }

  /** The columns that have been assigned, in the order of their first assignments. */
  Set<Column> columns() {
    return last.keySet();
  }

  NewRow.Assigned last(Column column) {
    return Objects.requireNonNull(last.get(column));
  }

  /**
   * The column's last value as converted, or as it is if the driver does not know the column's
   * type.
   */
  Term converted(Column column) {
    NewRow.Assigned value = last(column);
    return column.type().kind() != Kind.OPAQUE
        ? value.stored()
        : Objects.requireNonNullElseGet(
            value.source(), () -> workspace.binding().constant(Value.NULL));
  }

  void checkNothingLeaks(boolean ignore) throws SQLException {
    row.checkNothingLeaks();
    if (ignore) {
      row.ignoreSubqueryErrors();
    }
  }

  Relation over(Relation input) {
    return row.over(input);
  }
}
