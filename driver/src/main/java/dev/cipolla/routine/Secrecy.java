package dev.cipolla.routine;

import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.ProtectedValue;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
    copy.complete = complete;
    return copy;
  }

  /** Says that a variable holds protected data from the start. */
  void declare(Target.Local variable) {
    secret.add(variable);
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
    return sql.namesOf(secret::contains);
  }

  /** Refuses the steps if one of them would show a secret to the server. */
  void learn(Runner runner, List<Step> steps) throws SQLException {
    List<Use> uses = new ArrayList<>();
    for (Step step : steps) {
      collect(step, uses);
      // What a table's name stands for may differ from one call to the next.
      complete &=
          !(step instanceof Step.Verbatim verbatim)
              || verbatim.kind() == Step.Verbatim.Kind.SETTING
              || verbatim.kind() == Step.Verbatim.Kind.DYNAMIC;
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

  /** The variables that one may be computed from, itself included. */
  Set<Target> sourcesOf(Target.Local variable, List<Step> steps) {
    List<Use> uses = new ArrayList<>();
    steps.forEach(step -> collect(step, uses));
    Set<Target> sources = new HashSet<>(Set.of(variable));
    for (int known = 0; known < sources.size(); ) {
      known = sources.size();
      for (Use use : uses) {
        visitSources(
            use,
            sources::contains,
            leaf -> {
              Target source =
                  leaf instanceof Expr.Variable user
                      ? new Target.OnServer(user.text())
                      : use.sql().variable(leaf);
              Stream.ofNullable(source).forEach(sources::add);
            });
      }
    }
    return sources;
  }

  /** Visits the leaves behind those columns of a statement that go to certain targets. */
  private static void visitSources(Use use, Predicate<Target> targets, Consumer<Expr> visitor) {
    for (int i = 0; i < use.columns().size(); i++) {
      if (use.columns().get(i).stream().anyMatch(targets)) {
        Outputs.rewrite(
            use.sql().statement(),
            i,
            leaf -> {
              visitor.accept(leaf);
              return leaf;
            });
      }
    }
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
    } else if (step instanceof Step.Signal signal && signal.message() != null) {
      uses.add(new Use(signal.message(), List.of(List.of(DiagnosticsArea.MESSAGE))));
      Stream.ofNullable(signal.code()).forEach(sql -> uses.add(new Use(sql, List.of())));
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
    visitSources(
        use,
        this::flowsIntoProtectedColumn,
        leaf -> markAsFlowingIntoProtectedColumn(use.sql().variable(leaf)));
  }

  private void plan(Runner runner, Use use, Set<String> secrets) throws SQLException {
    Map<String, Value> values = new HashMap<>();
    use.sql().variables().forEach((name, variable) -> values.put(name, sample(variable.type())));
    Runner.Description description;
    try {
      Sql.addCounters(values);
      description = runner.describe(use.sql().statement(), values, secrets);
    } catch (ProtectedValue stored) {
      throw naming(stored, runner, use.sql(), values, secrets);
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if ((state.equals(Errors.REFUSED) && !callsMissingFunction(runner, use.sql()))
          || state.startsWith("08")) {
        throw e;
      }
      // As on the server, such a statement fails only if it is reached.
      complete = false;
      if (use.sql().statement() instanceof Statement.Insert insert && insert.query() != null) {
        plan(
            runner,
            new Use(
                new Sql(new Statement.Select(insert.query()), use.sql().variables()), List.of()),
            secrets);
      }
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

  /** A plan knows variables only as parameters, so this tries which of them causes the refusal. */
  private static SQLException naming(
      ProtectedValue refusal,
      Runner runner,
      Sql sql,
      Map<String, Value> values,
      Set<String> secrets)
      throws SQLException {
    for (String name : new TreeSet<>(secrets)) {
      try {
        runner.describe(sql.statement(), values, Set.of(name));
      } catch (ProtectedValue alone) {
        return alone.ofVariable(name);
      }
    }
    return refusal;
  }

  /** A dump creates a routine before the functions that it calls. */
  private static boolean callsMissingFunction(Runner runner, Sql sql) throws SQLException {
    Optional<ServerRoutines> server = runner.dialect().schemas().routines(runner.raw());
    for (String name : Mentions.of(sql.statement()).functions()) {
      if (server.isPresent()
          && runner.catalog().schema().programs().function(name).isEmpty()
          && server.get().lacksFunction(name)) {
        return true;
      }
    }
    return false;
  }

  /** A whole number may be a LIMIT, which NULL cannot be. */
  private static Value sample(@Nullable SqlType type) {
    return type == null ? Value.NULL : new Value(type, type.kind().isInteger() ? 1L : null);
  }

  void markAsFlowingIntoProtectedColumn(Target.@Nullable Local variable) {
    if (variable != null && variable.plainColumn() == null) {
      storedProtected.add(variable);
      secret.add(variable);
    }
  }

  private void receive(List<Target> targets) throws SQLException {
    for (Target target : targets) {
      if (target instanceof Target.Local local && local.plainColumn() != null) {
        throw inPlainColumn(local);
      } else if (target instanceof Target.Local local) {
        secret.add(local);
      } else if (target == SERVER_PROCEDURE) {
        throw leak((Target.OnServer) target);
      }
    }
  }

  static SQLException inPlainColumn(Target.Local variable) {
    return Errors.refusal(
        "a trigger that stores protected data in the plain column " + variable.plainColumn(),
        "Protect that column too.");
  }

  private static SQLException leak(Target.OnServer target) {
    return Errors.refusal(
        "to put protected data into " + target.text() + ", which the server can read",
        "Use a declared variable, or an OUT parameter of a CallableStatement.");
  }
}
