package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Expr;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out which variables must not reach the server in the clear, anywhere in a program and
 * whatever the order of its statements: those computed from protected data, and those that flow
 * into it or are compared with it.
 */
public final class Secrecy {
  /** A statement, and where each column of its result goes. */
  private record Use(Sql sql, List<List<Target>> columns) {}

  /** Finds the catalog's procedure behind a CALL. */
  @FunctionalInterface
  interface Callees {
    @Nullable Routine of(Step.Call call);
  }

  private static final Target SERVER_PROCEDURE = new Target.OnServer("a procedure on the server");

  private final Callees callees;
  private final Set<Target.Local> secret = new HashSet<>();

  /** The secrets that are bound for protected data. What they are made from is secret too. */
  private final Set<Target.Local> storedProtected = new HashSet<>();

  private boolean complete = true;

  Secrecy(Callees callees) {
    this.callees = callees;
  }

  /** A copy that can learn about one CALL's arguments. */
  Secrecy copy() {
    Secrecy copy = new Secrecy(callees);
    copy.secret.addAll(secret);
    copy.storedProtected.addAll(storedProtected);
    return copy;
  }

  boolean isSecret(Target target) {
    return target instanceof Target.Local local && secret.contains(local);
  }

  boolean flowsIntoProtectedColumn(Target target) {
    return target instanceof Target.Local local && storedProtected.contains(local);
  }

  /** False if a statement could not be planned, as for a table that does not exist yet. */
  public boolean isComplete() {
    return complete;
  }

  Set<String> secretsOf(Sql sql) {
    Set<String> names = new HashSet<>();
    sql.variables()
        .forEach(
            (name, variable) -> {
              if (secret.contains(variable)) {
                names.add(name);
              }
            });
    return names;
  }

  /** Refuses the steps if one of them would show a secret to the server. */
  void learn(Runner runner, List<Step> steps) throws SQLException {
    List<Use> uses = new ArrayList<>();
    for (Step step : steps) {
      collect(step, uses);
    }
    for (Use use : uses) {
      CompiledSql.requireNoWarningCounts(use.sql());
    }
    // Only a plan made without known secrets tells what protected columns alone demand.
    for (Use use : uses) {
      if (!(use.columns().size() == 1 && isSimple(use.sql()))) {
        plan(runner, use, Set.of());
      }
    }
    int known;
    do {
      known = secret.size() + storedProtected.size();
      for (Use use : uses) {
        spread(runner, use);
      }
    } while (secret.size() + storedProtected.size() > known);
  }

  private void collect(Step step, List<Use> uses) {
    if (step instanceof Step.Assign assign) {
      uses.add(new Use(assign.value(), List.of(assign.targets())));
    } else if (step instanceof Step.SelectInto select) {
      uses.add(new Use(select.query(), select.targets().stream().map(List::of).toList()));
    } else if (step instanceof Step.Fetch fetch) {
      uses.add(new Use(fetch.cursor().query(), fetch.targets().stream().map(List::of).toList()));
    } else if (step instanceof Step.Call call) {
      collectCall(call, uses);
    } else {
      step.parts().forEach(sql -> uses.add(new Use(sql, List.of())));
    }
  }

  private void collectCall(Step.Call call, List<Use> uses) {
    Routine callee = callees.of(call);
    for (int i = 0; i < call.arguments().size(); i++) {
      Sql argument = call.arguments().get(i);
      if (callee == null) {
        uses.add(new Use(argument, List.of(List.of(SERVER_PROCEDURE))));
      } else if (i < callee.parameters().size()) {
        Target.Local parameter = callee.parameters().get(i);
        if (callee.mode(i) != Signature.Mode.OUT) {
          uses.add(new Use(argument, List.of(List.of(parameter))));
        }
        Target target = argument.asTarget();
        if (callee.mode(i) != Signature.Mode.IN && target != null) {
          Sql value = Sql.of(new Expr.Name(List.of("out")), Map.of("out", parameter));
          uses.add(new Use(value, List.of(List.of(target))));
        }
      }
    }
  }

  /** True for a lone literal or variable, which needs no plan. */
  private static boolean isSimple(Sql sql) {
    Expr only = sql.onlyExpression();
    return only instanceof Expr.Literal || (only != null && sql.variable(only) != null);
  }

  private void spread(Runner runner, Use use) throws SQLException {
    Sql sql = use.sql();
    Set<String> secrets = secretsOf(sql);
    if (use.columns().size() == 1 && isSimple(sql)) {
      Target.Local source = sql.variable(sql.expression());
      if (source != null && secret.contains(source)) {
        receive(use.columns().get(0));
      }
    } else if (!secrets.isEmpty()) {
      plan(runner, use, secrets);
    }
    for (int i = 0; i < use.columns().size(); i++) {
      if (use.columns().get(i).stream().anyMatch(this::flowsIntoProtectedColumn)) {
        Outputs.rewrite(
            sql.statement(),
            i,
            leaf -> {
              markAsFlowingIntoProtectedColumn(sql.variable(leaf));
              return leaf;
            });
      }
    }
  }

  private void plan(Runner runner, Use use, Set<String> secrets) throws SQLException {
    Map<String, Value> values = new HashMap<>();
    use.sql().variables().forEach((name, variable) -> values.put(name, sample(variable.type())));
    Runner.Description description;
    try {
      Sql.addCounters(values);
      description = runner.describe(use.sql().statement(), values, secrets);
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (state.equals(Errors.REFUSED) || state.startsWith("08")) {
        throw e;
      }
      // As on the server, such a statement fails only if it is reached.
      complete = false;
      return;
    }
    for (String name : description.secrets()) {
      if (!secrets.contains(name)) {
        markAsFlowingIntoProtectedColumn(use.sql().variables().get(name));
      }
    }
    for (int i = 0; i < Math.min(use.columns().size(), description.columns().size()); i++) {
      if (description.columns().get(i).secret()) {
        receive(use.columns().get(i));
      }
    }
  }

  /** A whole number may be a LIMIT, which NULL cannot be. */
  private static Value sample(@Nullable SqlType type) {
    return type == null ? Value.NULL : new Value(type, type.kind().isInteger() ? 1L : null);
  }

  private void markAsFlowingIntoProtectedColumn(Target.@Nullable Local variable) {
    if (variable != null) {
      storedProtected.add(variable);
      secret.add(variable);
    }
  }

  private void receive(List<Target> targets) throws SQLException {
    for (Target target : targets) {
      if (target instanceof Target.Local local) {
        secret.add(local);
      } else {
        throw leak((Target.OnServer) target);
      }
    }
  }

  private static SQLException leak(Target.OnServer target) {
    return Errors.refusal(
        "to put protected data into " + target.text() + ", which the server can read",
        "Use a declared variable, or an OUT parameter of a CallableStatement.");
  }
}
