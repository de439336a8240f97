package dev.cipolla.routine;

import dev.cipolla.error.Fault;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed procedure, function or trigger.
 *
 * @param parameters the variables of the signature's parameters, and then a function's result
 * @param steps all that are in the body, however deeply
 * @param currentUser the variable that stands for CURRENT_USER, if it may be asked for
 */
public record Routine(
    Signature signature,
    List<Target.Local> parameters,
    Step body,
    List<Step> steps,
    Procedure.@Nullable Settings settings,
    Target.@Nullable Local currentUser) {
  private static final String CURRENT_USER = "CURRENT_USER()";
  private static final SqlType ACCOUNT =
      SqlType.text(Kind.VARCHAR, 288, "utf8mb3_general_ci").withCollation("utf8mb3_general_ci", 3);

  public static Routine parse(Procedure stored, Syntax syntax, String collation)
      throws SQLException {
    String sql =
        Definer.replaceCurrentUser(stored.sql(), syntax, SqlText.name(CURRENT_USER, syntax));
    Tokens in = Tokens.of(sql, syntax);
    Signature signature = Signature.read(in, collation);
    Scope scope = new Scope();
    List<Target.Local> parameters = new ArrayList<>();
    for (Signature.Parameter parameter : signature.parameters()) {
      if (scope.variables.containsKey(Scope.fold(parameter.name()))) {
        throw Fault.DUPLICATE_PARAMETER.error("Duplicate parameter: " + parameter.name());
      }
      parameters.add(scope.declare(parameter.name(), parameter.type()));
    }
    // A view that the body reads may ask too.
    Target.Local user =
        stored.settings() == null && sql.equals(stored.sql())
            ? null
            : scope.declare(CURRENT_USER, ACCOUNT);
    BodyParser parser = new BodyParser(in, collation);
    Step body;
    if (signature.returns() == null) {
      body = parser.step(scope);
    } else {
      Target.Local result = new Target.Local(signature.name(), signature.returns());
      parameters.add(result);
      body = parser.function(scope, result, signature.name());
      requireFitsInStatement(parser.steps(), "function");
    }
    in.expectEnd();
    return new Routine(
        signature, List.copyOf(parameters), body, parser.steps(), stored.settings(), user);
  }

  /** Reads a trigger's body, whose scope has the variables of its rows. */
  static Routine parse(
      Trigger trigger,
      String body,
      Scope scope,
      List<Target.Local> row,
      Syntax syntax,
      String collation)
      throws SQLException {
    Tokens in =
        Tokens.of(
            Definer.replaceCurrentUser(body, syntax, SqlText.name(CURRENT_USER, syntax)), syntax);
    Target.Local user = scope.declare(CURRENT_USER, ACCOUNT);
    BodyParser parser = new BodyParser(in, collation);
    Step whole = parser.step(scope);
    in.expectEnd();
    requireFitsInStatement(parser.steps(), "trigger");
    return new Routine(
        new Signature(trigger.name(), List.of()),
        row,
        whole,
        parser.steps(),
        trigger.settings(),
        user);
  }

  /** What runs within a statement can neither end its transaction nor add to its results. */
  private static void requireFitsInStatement(List<Step> steps, String kind) throws SQLException {
    for (Step step : steps) {
      if (step instanceof Step.Run run && run.sql().statement() instanceof Statement.Select) {
        throw Machine.resultInStatement(kind);
      } else if (step instanceof Step.Transaction transaction && transaction.ends()) {
        throw Machine.commitInStatement();
      } else if (step instanceof Step.Verbatim verbatim) {
        Machine.requireFitsInStatement(verbatim);
      }
    }
  }

  /** The account that it runs as, when one calls it; null stands for the connection's. */
  @Nullable String account(@Nullable String caller) {
    return settings == null || settings.definer().invoker() ? caller : settings.definer().account();
  }

  Signature.Mode mode(int parameter) {
    return signature.parameters().get(parameter).mode();
  }
}
