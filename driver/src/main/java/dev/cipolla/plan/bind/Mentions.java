package dev.cipolla.plan.bind;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tables, views, common table expressions and variables that a statement names, at any depth.
 */
public final class Mentions {
  private final List<From.Named> found = new ArrayList<>();

  private final Set<String> variables = new LinkedHashSet<>();

  private final Set<String> assigned = new LinkedHashSet<>();

  private final Set<String> functions = new LinkedHashSet<>();

  private Mentions() {}

  /** The functions and operators, as {@link Expr.Call} names them. */
  public Set<String> functions() {
    return functions;
  }

  /** The user variables that {@code :=} sets. */
  public Set<String> assigned() {
    return assigned;
  }

  public List<From.Named> tables() {
    return found;
  }

  public Set<String> variables() {
    return variables;
  }

  public static Mentions of(Statement statement) {
    if (statement instanceof Statement.Returning returning) {
      Mentions all = of(returning.write());
      all.items(returning.items());
      return all;
    }
    Mentions names = new Mentions();
    if (statement instanceof Statement.Select select) {
      names.query(select.query());
    } else if (statement instanceof Statement.Insert insert) {
      names.found.add(insert.table());
      insert.rows().forEach(row -> row.forEach(names::expr));
      insert.onDuplicate().forEach(assignment -> names.expr(assignment.value()));
      Statement.Conflict conflict = insert.conflict();
      if (conflict != null) {
        conflict.assignments().forEach(assignment -> names.expr(assignment.value()));
        names.expr(conflict.where());
      }
      if (insert.query() != null) {
        names.query(insert.query());
      }
    } else if (statement instanceof Statement.Update update) {
      names.clauses(update.with(), update.from(), update.where(), update.orderBy());
      names.expr(update.limit());
      update.assignments().forEach(assignment -> names.expr(assignment.value()));
    } else if (statement instanceof Statement.Delete delete) {
      names.clauses(delete.with(), delete.from(), delete.where(), delete.orderBy());
      names.expr(delete.limit());
    }
    return names;
  }

  private void clauses(
      List<Query.Cte> with,
      @Nullable From from,
      @Nullable Expr where,
      List<Query.Ordering> orderBy) {
    with.forEach(cte -> query(cte.query()));
    from(from);
    expr(where);
    orderBy.forEach(ordering -> expr(ordering.key()));
  }

  private void query(Query query) {
    clauses(query.with(), null, null, query.orderBy());
    body(query.body());
    expr(query.limit());
    expr(query.offset());
  }

  private void body(Query.Body body) {
    if (body instanceof Query.Select select) {
      clauses(List.of(), select.from(), select.where(), List.of());
      items(select.items());
      select.distinctOn().forEach(this::expr);
      select.groupBy().forEach(this::expr);
      expr(select.having());
      select.windows().forEach(this::window);
    } else if (body instanceof Query.SetOperation operation) {
      body(operation.left());
      body(operation.right());
    } else {
      query(((Query.Nested) body).query());
    }
  }

  private void items(List<Query.Item> items) {
    items.forEach(item -> expr(item instanceof Query.Single single ? single.expr() : null));
  }

  private void from(@Nullable From from) {
    if (from instanceof From.Named named) {
      found.add(named);
    } else if (from instanceof From.Derived derived) {
      query(derived.query());
    } else if (from instanceof From.Expanded table) {
      expr(table.document());
    } else if (from instanceof From.Function function) {
      expr(function.call());
    } else if (from instanceof From.Join join) {
      from(join.left());
      from(join.right());
      expr(join.on());
    }
  }

  private void expr(@Nullable Expr expr) {
    if (expr instanceof Expr.Call call) {
      functions.add(call.name());
      if (call.name().equals(Op.ASSIGN)) {
        assigned.add(String.valueOf(call.option()));
      }
      call.arguments().forEach(this::expr);
    } else if (expr instanceof Expr.Variable variable) {
      variables.add(variable.text());
    } else if (expr instanceof Expr.Row row) {
      row.values().forEach(this::expr);
    } else if (expr instanceof Expr.Aggregate aggregate) {
      aggregate.arguments().forEach(this::expr);
      clauses(List.of(), null, null, aggregate.orderBy());
    } else if (expr instanceof Expr.Windowed windowed) {
      windowed.arguments().forEach(this::expr);
      window(new Expr.Window(windowed.partitionBy(), windowed.orderBy(), windowed.frame()));
    } else if (expr instanceof Expr.Subquery subquery) {
      query(subquery.query());
    } else if (expr instanceof Expr.Exists exists) {
      query(exists.query());
    } else if (expr instanceof Expr.Quantified quantified) {
      expr(quantified.left());
      query(quantified.query());
    } else if (!(expr == null
        || expr instanceof Expr.Literal
        || expr instanceof Expr.Parameter
        || expr instanceof Expr.Name
        || expr instanceof Expr.Default)) {
      // A table that went unseen would be sent its values in the clear.
      throw new IllegalStateException("No rule for " + expr.getClass().getSimpleName());
    }
  }

  private void window(Expr.Window window) {
    window.partitionBy().forEach(this::expr);
    clauses(List.of(), null, null, window.orderBy());
    Expr.Frame frame = window.frame();
    if (frame != null) {
      expr(frame.start().offset());
      expr(frame.end().offset());
    }
  }
}
