package dev.cipolla.routine;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Visits the expressions that a query's result is computed from, leaving its filters alone. */
final class Outputs {
  /** Stands for every column. */
  static final int ALL = -1;

  private final UnaryOperator<Expr> change;

  private Outputs(UnaryOperator<Expr> change) {
    this.change = change;
  }

  /** Applies {@code change} to each leaf behind a column, counted from 0, of a query. */
  static Statement rewrite(Statement statement, int column, UnaryOperator<Expr> change) {
    return statement instanceof Statement.Select select
        ? new Statement.Select(new Outputs(change).query(select.query(), column))
        : statement;
  }

  private Query query(Query query, int column) {
    List<Query.Cte> with = new ArrayList<>();
    for (Query.Cte cte : query.with()) {
      with.add(new Query.Cte(cte.name(), cte.columns(), query(cte.query(), ALL), cte.recursive()));
    }
    Query.Body body = body(query.body(), column);
    return new Query(with, body, query.orderBy(), query.limit(), query.offset(), query.lock());
  }

  private Query.Body body(Query.Body body, int column) {
    if (body instanceof Query.Nested nested) {
      return new Query.Nested(query(nested.query(), column));
    } else if (body instanceof Query.SetOperation set) {
      return new Query.SetOperation(
          set.kind(), set.all(), body(set.left(), column), body(set.right(), column));
    }
    Query.Select select = (Query.Select) body;
    boolean all = column == ALL || select.items().stream().anyMatch(Query.Star.class::isInstance);
    List<Query.Item> items = new ArrayList<>();
    for (Query.Item item : select.items()) {
      items.add(
          item instanceof Query.Single single && (all || items.size() == column)
              ? new Query.Single(expression(single.expr()), single.label(), single.aliased())
              : item);
    }
    From from = select.from();
    return new Query.Select(
        select.distinct(),
        items,
        from == null ? null : from(from, all ? ALL : passedOn(select, column)),
        select.where(),
        select.groupBy(),
        select.rollup(),
        select.having());
  }

  /** The one column of a derived table that an item shows as it is, or else {@link #ALL}. */
  private static int passedOn(Query.Select select, int column) {
    if (column < select.items().size()
        && select.items().get(column) instanceof Query.Single item
        && item.expr() instanceof Expr.Name name
        && select.from() instanceof From.Derived table
        && table.columns().isEmpty()) {
      Query.Body body = table.query().body();
      while (body instanceof Query.SetOperation set) {
        body = set.left();
      }
      List<Query.Item> items = body instanceof Query.Select first ? first.items() : List.of();
      for (int i = 0; i < items.size() && items.get(i) instanceof Query.Single single; i++) {
        if (single.label().equals(name.parts().get(name.parts().size() - 1))) {
          return i;
        }
      }
    }
    return ALL;
  }

  private From from(From from, int column) {
    if (from instanceof From.Derived table) {
      return new From.Derived(
          query(table.query(), column), table.alias(), table.columns(), table.lateral());
    } else if (from instanceof From.Join join) {
      return new From.Join(
          join.kind(),
          from(join.left(), ALL),
          from(join.right(), ALL),
          join.on(),
          join.using(),
          join.natural());
    }
    return from;
  }

  private Expr expression(Expr expr) {
    if (expr instanceof Expr.Call call && !call.arguments().isEmpty()) {
      return new Expr.Call(call.name(), call.option(), all(call.arguments()));
    } else if (expr instanceof Expr.Aggregate call) {
      return new Expr.Aggregate(
          call.name(), call.distinct(), all(call.arguments()), call.orderBy(), call.separator());
    } else if (expr instanceof Expr.Windowed call) {
      return new Expr.Windowed(
          call.name(), all(call.arguments()), call.partitionBy(), call.orderBy(), call.frame());
    } else if (expr instanceof Expr.Row row) {
      return new Expr.Row(all(row.values()));
    } else if (expr instanceof Expr.Subquery subquery) {
      return new Expr.Subquery(query(subquery.query(), ALL));
    }
    return change.apply(expr);
  }

  private List<Expr> all(List<Expr> expressions) {
    List<Expr> changed = new ArrayList<>(expressions.size());
    for (Expr expr : expressions) {
      changed.add(expression(expr));
    }
    return changed;
  }
}
