package dev.cipolla.routine;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Nesting;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.schema.Procedure;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A stored function that the driver can run: one in the catalog, or one on the server that must not
 * see its arguments. Connections share it.
 */
final class FunctionBody {
  private static final int MAX_VARIANTS = 64;
  private static final String NO_ROW = "02000";

  final Procedure definition;
  final boolean onServer;
  final Signature signature;
  final StoredLogic.Effects effects;
  private final BoundedMap<List<Object>, Analysis> analyses = new BoundedMap<>(MAX_VARIANTS);

  FunctionBody(
      Procedure definition, boolean onServer, Signature signature, StoredLogic.Effects effects) {
    this.definition = definition;
    this.onServer = onServer;
    this.signature = signature;
    this.effects = effects;
  }

  private Set<Integer> arguments(IntPredicate test) {
    return IntStream.range(0, signature.parameters().size())
        .filter(test)
        .boxed()
        .collect(Collectors.toSet());
  }

  Analysis analyse(Runner runner, Set<Integer> secretArguments, boolean resultIsSecret)
      throws SQLException {
    List<Object> key = List.of(secretArguments, resultIsSecret);
    Analysis known = analyses.get(key);
    if (known == null || !known.secrecy().isComplete()) {
      Routine routine =
          RoutineLanguage.of(runner.dialect().syntax()).reader(runner).read(definition);
      List<Target.Local> variables = routine.parameters();
      known =
          Analysis.of(
              runner,
              routine,
              secretArguments.stream().map(variables::get).toList(),
              resultIsSecret ? List.of(variables.get(variables.size() - 1)) : List.of());
      analyses.put(key, known);
    }
    return known;
  }

  StoredLogic.Flow flow(Runner runner, Set<Integer> protectedArguments) throws SQLException {
    Analysis analysis = analyse(runner, protectedArguments, false);
    Secrecy secrecy = analysis.secrecy();
    List<Target.Local> variables = analysis.program().entry().parameters();
    Target.Local result = variables.get(variables.size() - 1);
    Set<Target> sources = secrecy.sourcesOf(result, analysis.program().steps());
    return new StoredLogic.Flow(
        secrecy.isSecret(result) || !secrecy.isComplete(),
        arguments(i -> secrecy.flowsIntoProtectedColumn(variables.get(i))),
        arguments(i -> sources.contains(variables.get(i))));
  }

  /** Has the server run it, for arguments that it may see. */
  Compiled onServer() {
    return (runner, values, control) -> {
      int last = values.size() - 1;
      String call =
          runner.dialect().quote(definition.name())
              + "("
              + String.join(", ", Collections.nCopies(last, "?"))
              + ")"
              + runner.dialect().queries().fromNothing();
      SqlType type = Objects.requireNonNull(signature.returns());
      runner.nesting().flush();
      Value result =
          Rows.read(
                  (Result.Rows)
                      runner.send("SELECT " + call, values.subList(0, last), control).get(0))
              .values()
              .get(0)
              .get(0);
      values.set(
          last,
          result.content() == null
              ? result
              : new Value(
                  type,
                  runner
                      .semantics()
                      .assign(result.type(), type, definition.name())
                      .apply(result.content(), runner.context())));
      return List.of();
    };
  }

  Compiled callee(Set<Integer> secretArguments, boolean resultIsSecret) {
    return (runner, values, control) -> {
      Nesting nesting = runner.nesting();
      if (!definition.isWhole() && nesting.isFirstDirectUse(this)) {
        ServerRoutines server = runner.dialect().schemas().routines(runner.raw()).orElseThrow();
        server.functions().requireExecute(definition.name(), signature.parameters().size());
      }
      Analysis analysis = analyse(runner, secretArguments, resultIsSecret);
      try {
        nesting.inFunction(
            definition.name(), effects.writes(), () -> run(analysis, runner, values, control));
      } catch (SQLException e) {
        // SQL takes a function that has found no row for NULL. A routine's own expression does not.
        if (!definition.isWhole() || !NO_ROW.equals(e.getSQLState()) || nesting.isInExpression()) {
          throw e;
        }
      }
      return List.of();
    };
  }

  private void run(Analysis analysis, Runner runner, List<Value> values, Control control)
      throws SQLException {
    Target result = analysis.program().entry().parameters().get(values.size() - 1);
    if (analysis.run(runner, values, true, control).isSecret(result)
        && !analysis.secrecy().isSecret(result)
        && analysis.secrecy().isComplete()) {
      throw Errors.refusal(
          "the function "
              + definition.name()
              + ", whose result has turned out to be protected data from a user variable",
          "Pass that value as an argument.");
    }
  }
}
