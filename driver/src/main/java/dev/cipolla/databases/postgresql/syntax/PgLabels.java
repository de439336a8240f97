package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The labels that the server gives to select items without an alias. */
final class PgLabels {
  private static final String NAMELESS = "?column?";
  private static final Set<String> OPERATORS =
      Set.of(Op.AND, Op.OR, Op.NOT, Op.NEGATE, Op.BETWEEN, Op.IN, Op.LIKE, PgOperators.ILIKE);

  /** A weak label gives way to the name of a type or to "case". */
  private record Label(String text, boolean weak) {}

  private PgLabels() {}

  static String of(Expr expr) {
    return label(expr).text();
  }

  private static Label label(Expr expr) {
    if (expr instanceof Expr.Name name) {
      return new Label(name.parts().get(name.parts().size() - 1), false);
    } else if (expr instanceof Expr.Aggregate aggregate) {
      return function(aggregate.name());
    } else if (expr instanceof Expr.Windowed windowed) {
      return function(windowed.name());
    } else if (expr instanceof Expr.Exists) {
      return function("exists");
    } else if (expr instanceof Expr.Subquery subquery) {
      return new Label(first(subquery.query().body()), false);
    }
    return expr instanceof Expr.Call call ? call(call) : new Label(NAMELESS, true);
  }

  private static Label function(String name) {
    return new Label(name.substring(name.indexOf('.') + 1).toLowerCase(Locale.ROOT), false);
  }

  private static Label call(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    return switch (call.name()) {
      case "COLLATE", PgOperands.ELEMENT -> label(arguments.get(0));
      case "CAST" ->
          unlessWeak(label(arguments.get(0)), PgTypes.label(String.valueOf(call.option())));
      case Op.CASE, Op.CASE_OF -> unlessWeak(label(arguments.get(arguments.size() - 1)), "case");
      default ->
          OPERATORS.contains(call.name())
                  || call.name().contains(" ")
                  || PgOperators.isOperator(call.name())
              ? new Label(NAMELESS, true)
              : function(call.name());
    };
  }

  private static Label unlessWeak(Label inner, String otherwise) {
    return inner.weak() ? new Label(otherwise, true) : inner;
  }

  private static String first(Query.Body body) {
    if (body instanceof Query.SetOperation operation) {
      return first(operation.left());
    } else if (body instanceof Query.Nested nested) {
      return first(nested.query().body());
    }
    return ((Query.Select) body).items().get(0) instanceof Query.Single single
        ? single.label()
        : NAMELESS;
  }
}
