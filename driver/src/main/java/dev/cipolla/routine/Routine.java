package dev.cipolla.routine;

import dev.cipolla.error.Fault;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed procedure.
 *
 * @param parameters the variables of the signature's parameters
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
        throw Fault.error("42000", 1330, "Duplicate parameter: " + parameter.name());
      }
      parameters.add(scope.declare(parameter.name(), parameter.type()));
    }
    // A view that the body reads may ask too.
    Target.Local user =
        stored.settings() == null && sql.equals(stored.sql())
            ? null
            : scope.declare(CURRENT_USER, ACCOUNT);
    BodyParser parser = new BodyParser(in, collation);
    Step body = parser.step(scope);
    in.expectEnd();
    return new Routine(
        signature, List.copyOf(parameters), body, parser.steps(), stored.settings(), user);
  }

  /** The account that it runs as, when one calls it; null stands for the connection's. */
  @Nullable String account(@Nullable String caller) {
    return settings == null || settings.definer().invoker() ? caller : settings.definer().account();
  }

  Signature.Mode mode(int parameter) {
    return signature.parameters().get(parameter).mode();
  }
}
