package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A routine's statement as the engine runs it.
 *
 * @param inputs the names of the values that it takes, in order; those that are no variables have
 *     their values here
 * @param asksForTransaction whether it reads a variable that tells if a transaction is open
 */
record CompiledSql(Compiled statement, Map<String, Value> inputs, boolean asksForTransaction) {
  private static final Set<String> OF_TRANSACTION = Set.of("autocommit", "in_transaction");
  private static final Set<String> OF_WARNINGS = Set.of("warning_count", "error_count");

  /**
   * Constants behind the {@code storedProtected} columns of a query are on their way into protected
   * data.
   */
  static CompiledSql of(
      Runner runner,
      Sql sql,
      Set<String> secretVariables,
      List<Integer> storedProtected,
      boolean keepsDigits)
      throws SQLException {
    Map<String, Value> inputs = new LinkedHashMap<>();
    sql.variables().keySet().forEach(name -> inputs.put(name, Value.NULL));
    Set<String> secrets = new HashSet<>(secretVariables);
    Sql.addCounters(inputs);
    Statement statement = sql.statement();
    for (int column : storedProtected) {
      statement = Outputs.rewrite(statement, column, leaf -> conceal(leaf, inputs, secrets));
    }
    return new CompiledSql(
        runner.compile(statement, inputs, secrets, keepsDigits),
        inputs,
        reads(sql, OF_TRANSACTION));
  }

  /** The server has the warnings of rewritten statements, and not the procedure's. */
  static void requireNoWarningCounts(Sql sql) throws SQLException {
    if (reads(sql, OF_WARNINGS)) {
      throw Errors.refusal(
          "@@warning_count and @@error_count in a procedure on protected tables",
          "Read them after the CALL.");
    }
  }

  private static boolean reads(Sql sql, Set<String> systemVariables) {
    return Mentions.of(sql.statement()).variables().stream()
        .filter(name -> name.startsWith("@@"))
        .map(
            name -> name.substring(Math.max(name.lastIndexOf('.') + 1, 2)).toLowerCase(Locale.ROOT))
        .anyMatch(systemVariables::contains);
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
