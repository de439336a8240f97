package dev.cipolla.routine;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A statement in a procedure, with the variables in its scope by their lower-case names. An
 * expression is a SELECT of one item.
 *
 * @param compiled its plans, for each choice of what must stay secret
 */
public record Sql(
    Statement statement,
    Map<String, Target.Local> variables,
    Map<List<Object>, CompiledSql> compiled) {
  /** The server has counted rewritten statements, so these functions are bound as variables. */
  static final String ROW_COUNT = "row_count()";

  static final String FOUND_ROWS = "found_rows()";

  Sql(Statement statement, Map<String, Target.Local> variables) {
    this(statement, variables, new ConcurrentHashMap<>());
  }

  static Sql of(Expr expression, Map<String, Target.Local> variables) {
    List<Query.Item> items = List.of(new Query.Single(expression, "value", true));
    Query.Select select = new Query.Select(false, items, null, null, List.of(), false, null);
    return new Sql(new Statement.Select(Query.of(select)), variables);
  }

  /** The names of those of its variables that pass a test. */
  Set<String> namesOf(Predicate<Target.Local> test) {
    Set<String> names = new HashSet<>();
    variables.forEach(
        (name, variable) -> {
          if (test.test(variable)) {
            names.add(name);
          }
        });
    return names;
  }

  static void addCounters(Map<String, Value> inputs) {
    inputs.put(ROW_COUNT, Value.of(0L));
    inputs.put(FOUND_ROWS, Value.of(0L));
  }

  /** The expression that {@link #of} took. */
  Expr expression() {
    Query.Body body = ((Statement.Select) statement).query().body();
    return ((Query.Single) ((Query.Select) body).items().get(0)).expr();
  }

  /** The expression, if the statement is nothing else. */
  @Nullable Expr onlyExpression() {
    boolean single =
        statement instanceof Statement.Select select
            && select.query().body() instanceof Query.Select body
            && body.items().get(0) instanceof Query.Single;
    return single && statement.equals(of(expression(), variables).statement) ? expression() : null;
  }

  Target.@Nullable Local variable(Expr expression) {
    return expression instanceof Expr.Name name && name.parts().size() == 1
        ? variables.get(name.parts().get(0).toLowerCase(Locale.ROOT))
        : null;
  }

  /** What an argument for an OUT parameter stands for, if it can be assigned to. */
  public @Nullable Target asTarget() {
    return expression() instanceof Expr.Variable variable && !variable.text().startsWith("@@")
        ? new Target.OnServer(variable.text())
        : variable(expression());
  }
}
