package dev.cipolla.routine;

import dev.cipolla.error.Fault;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A parsed procedure.
 *
 * @param parameters the variables of the signature's parameters
 * @param steps all that are in the body, however deeply
 */
record Routine(Signature signature, List<Target.Local> parameters, Step body, List<Step> steps) {
  static Routine parse(String sql, Syntax syntax, String collation) throws SQLException {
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
    BodyParser parser = new BodyParser(in, collation);
    Step body = parser.step(scope);
    in.expectEnd();
    return new Routine(signature, List.copyOf(parameters), body, parser.steps());
  }

  Signature.Mode mode(int parameter) {
    return signature.parameters().get(parameter).mode();
  }
}
