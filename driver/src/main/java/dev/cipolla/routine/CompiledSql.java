package dev.cipolla.routine;

import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A routine's statement as the engine runs it.
 *
 * @param inputs the names of the values that it takes, in order; those that are no variables have
 *     their values here
 */
record CompiledSql(Compiled statement, Map<String, Value> inputs) {
  /**
   * Constants behind the {@code destined} columns of a query are on their way into protected data.
   */
  static CompiledSql of(Runner runner, Sql sql, Set<String> secretVariables, List<Integer> destined)
      throws SQLException {
    Map<String, Value> inputs = new LinkedHashMap<>();
    sql.variables().keySet().forEach(name -> inputs.put(name, Value.NULL));
    Set<String> secrets = new HashSet<>(secretVariables);
    Sql.addCounters(inputs);
    Statement statement = sql.statement();
    for (int column : destined) {
      statement = Outputs.rewrite(statement, column, leaf -> conceal(leaf, inputs, secrets));
    }
    return new CompiledSql(runner.compile(statement, inputs, secrets), inputs);
  }

  private static Expr conceal(Expr leaf, Map<String, Value> inputs, Set<String> secrets) {
    if (!(leaf instanceof Expr.Literal literal)) {
      return leaf;
    }
    String name = "constant " + inputs.size();
    inputs.put(name, literal.value());
    secrets.add(name);
    return new Expr.Name(List.of(name));
  }

  @Override
  public String toString() {
    return "CompiledSql";
  }
}
