package dev.cipolla.eval;

import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An expression over a {@link Table}, resolved as the planner resolves it. */
record Compiled(
    SqlType type, Evaluator evaluator, boolean isConstant, boolean isColumn, Value constant)
    implements Operand {
  static Compiled of(Expr expr, Table table, Semantics semantics) throws SQLException {
    if (expr instanceof Expr.Literal literal) {
      return new Compiled(
          semantics.constantType(literal.value().type()),
          (row, context) -> literal.value().content(),
          true,
          false,
          literal.value());
    } else if (expr instanceof Expr.Name name) {
      int index = table.names().indexOf(name.parts().get(0).toLowerCase(Locale.ROOT));
      return new Compiled(
          table.types().get(index), (row, context) -> row.get(index), false, true, null);
    } else if (expr instanceof Expr.Aggregate aggregate) {
      return aggregate(aggregate, table, semantics);
    }
    Expr.Call call = (Expr.Call) expr;
    if (call.name().equals(Op.NEGATE)
        && call.arguments().get(0) instanceof Expr.Literal literal
        && literal.value().type().kind() == Kind.INT) {
      return of(
          new Expr.Literal(Value.of(-((Long) literal.value().content()).intValue())),
          table,
          semantics);
    }
    List<Compiled> arguments = all(call.arguments(), table, semantics);
    Scalar scalar =
        semantics
            .scalar(call.name(), call.option(), List.copyOf(arguments))
            .filter(known -> known.compiler() != null)
            .orElseThrow(Unknown::operands);
    return new Compiled(
        scalar.type(),
        scalar.compiler().compile(arguments.stream().map(Compiled::evaluator).toList()),
        arguments.stream().allMatch(Compiled::isConstant),
        false,
        null);
  }

  private static List<Compiled> all(List<Expr> exprs, Table table, Semantics semantics)
      throws SQLException {
    List<Compiled> compiled = new ArrayList<>();
    for (Expr expr : exprs) {
      compiled.add(of(expr, table, semantics));
    }
    return compiled;
  }

  /** Aggregates the whole table, whichever row it is asked about. */
  private static Compiled aggregate(Expr.Aggregate call, Table table, Semantics semantics)
      throws SQLException {
    List<Compiled> arguments = all(call.arguments(), table, semantics);
    Aggregator aggregator =
        semantics
            .aggregate(
                call.name(), arguments.stream().map(Compiled::type).toList(), call.separator())
            .orElseThrow(Unknown::operands);
    return new Compiled(
        aggregator.type(),
        (ignored, context) -> {
          Aggregator.Accumulator accumulator = aggregator.start().get();
          for (Object[] row : table.rows()) {
            Object[] values = new Object[arguments.size()];
            for (int i = 0; i < values.length; i++) {
              values[i] = arguments.get(i).evaluator.evaluate(index -> row[index], context);
            }
            accumulator.add(values, context);
          }
          return accumulator.result(context);
        },
        false,
        false,
        null);
  }
}
