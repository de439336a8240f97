package dev.cipolla.plan.write;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * MySQL counts a row as changed when an upsert assigns NULL over NULL in a column with a default.
 * Cells have no default, so for a protected column the driver has to add to the count.
 */
record NullOverNull(Relation.Scan scan, Binding binding) {
  boolean counts(Column column) throws SQLException {
    String sql = column.defaultSql();
    if (!column.nullable()
        || sql == null
        || sql.startsWith("(")
        || !binding.schemas().dialect().queries().has(QueryTrait.NULL_OVER_NULL_IS_A_CHANGE)) {
      return false;
    }
    Expr value = Parser.expression(sql, binding.schemas().dialect().syntax());
    if (value instanceof Expr.Call call && call.name().equals(Op.NEGATE)) {
      value = call.arguments().get(0);
    }
    Object content = value instanceof Expr.Literal literal ? literal.value().content() : null;
    return content != null && binding.semantics().countsNullOverNull(column.type(), content);
  }

  /** Whether the row may have NULL in such a column. A parameter's type tells if it is NULL. */
  boolean mayGet(Column column, NewRow row) throws SQLException {
    Term source = row.last(column).map(NewRow.Assigned::source).orElse(null);
    Term value = source != null && source.is(Term.Call.CHECKED) ? source.operands().get(0) : source;
    boolean known = value instanceof Term.Parameter || value instanceof Term.Constant;
    return value != null && (!known || value.type().kind() == Kind.NULL) && counts(column);
  }

  /** A term that is true where the server's count is one too low; null if it never is. */
  @Nullable Term uncounted(NewRow row) throws SQLException {
    List<Term> pairs = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    List<Boolean> counted = new ArrayList<>();
    boolean possible = false;
    boolean unsure =
        scan.table().columns().stream()
            .anyMatch(column -> column.stampsUpdates() && row.last(column).isEmpty());
    for (NewRow.Assigned value : row.assigned()) {
      Column column = value.column();
      if (row.last(column).orElseThrow() != value || column.autoIncrement()) {
        continue;
      }
      if (!column.isProtected() && !isForeseen(value)) {
        unsure = true;
        continue;
      }
      columns.add(column);
      counted.add(counts(column));
      possible |= column.isProtected() && counts(column);
      pairs.add(scan.symbol(column).ref());
      pairs.add(value.stored());
    }
    boolean refuses = unsure;
    return !possible
        ? null
        : new Term.Call(
            Term.Call.STORED,
            "count",
            pairs,
            new Scalar(SqlType.BIGINT, values -> compare(values, columns, counted, refuses), true));
  }

  private static boolean isForeseen(NewRow.Assigned value) {
    Term source = value.source();
    return source != null
        && source.type().kind() != Kind.OPAQUE
        && value.column().type().kind() != Kind.OPAQUE
        && !Terms.isUnstable(source);
  }

  private static Evaluator compare(
      List<Evaluator> pairs, List<Column> columns, List<Boolean> counted, boolean refuses) {
    return (row, context) -> {
      Column found = null;
      for (int i = 0; i < columns.size(); i++) {
        Object old = pairs.get(2 * i).evaluate(row, context);
        boolean counts = old == null && counted.get(i);
        if (!Objects.deepEquals(old, pairs.get(2 * i + 1).evaluate(row, context))
            || (counts && !columns.get(i).isProtected())) {
          return 0L;
        }
        found = counts ? columns.get(i) : found;
      }
      if (found != null && refuses) {
        throw Errors.refusal(
            "an upsert that assigns NULL over NULL in "
                + found.name()
                + ", which the database takes for a change because the column has a default",
            "Drop the column's default, or run an INSERT and an UPDATE.");
      }
      return found == null ? 0L : 1L;
    };
  }
}
