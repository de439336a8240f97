package dev.cipolla.engine;

import dev.cipolla.dialect.Sql;
import dev.cipolla.engine.SessionStatements.Computed;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.PlanChecker;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** PREPARE, EXECUTE and DEALLOCATE. The text stays in the driver, and takes the ordinary path. */
final class NamedStatements {
  private static final int MAX_STATEMENTS = 16_382;

  /**
   * A prepared text.
   *
   * @param isProtected whether it was built from protected data
   * @param onServer whether it names nothing protected, and the server has prepared it too
   */
  private record Named(String sql, boolean isProtected, boolean onServer) {}

  private final Map<String, Named> prepared = new HashMap<>();

  boolean isEmpty() {
    return prepared.isEmpty();
  }

  void clear() {
    prepared.clear();
  }

  List<Result> run(
      SessionStatements statements,
      Routed.Part part,
      SessionStatement tree,
      List<Value> parameters,
      Control control)
      throws SQLException {
    EngineSession session = statements.session();
    List<Computed> values = statements.compute(tree.children(), parameters, control);
    List<Expr> written = tree.children();
    if (tree instanceof SessionStatement.Prepare prepare) {
      drop(prepare.name(), session, control);
      prepare(prepare.name(), values.get(0), session, control);
      noteUse(Objects.requireNonNull(prepared.get(prepare.name())), part, statements);
    } else if (tree instanceof SessionStatement.ExecuteImmediate) {
      Named once = new Named(text(values.get(0)), values.get(0).isProtected(), false);
      noteUse(once, part, statements);
      return execute(
          once,
          "",
          written.subList(1, written.size()),
          values.subList(1, values.size()),
          statements,
          control);
    } else if (tree instanceof SessionStatement.Execute execute) {
      Named named = prepared.get(execute.name());
      if (named != null) {
        noteUse(named, part, statements);
        return execute(named, execute.name(), written, values, statements, control);
      } else if (!values.isEmpty()) {
        throw Fault.UNKNOWN_STATEMENT.error(
            "Unknown prepared statement handler (" + execute.name() + ") given to EXECUTE");
      }
      // A procedure on the server may have prepared it.
      return session.sendAsWritten(part, parameters, control);
    } else if (!drop(((SessionStatement.Deallocate) tree).name(), session, control)) {
      return session.sendAsWritten(part, parameters, control);
    }
    return List.of(Result.Count.NONE);
  }

  /** The text and the arguments of a statement on protected tables may hold protected values. */
  private static void noteUse(Named named, Routed.Part part, SessionStatements statements) {
    if (!named.onServer()) {
      statements.state().variables().noteMet(part.variables());
    }
  }

  private boolean drop(String name, EngineSession session, Control control) throws SQLException {
    Named old = prepared.remove(name);
    if (old != null && old.onServer()) {
      session.send("DEALLOCATE PREPARE " + session.dialect().quote(name), List.of(), control);
    }
    return old != null;
  }

  private void prepare(String name, Computed text, EngineSession session, Control control)
      throws SQLException {
    if (prepared.size() >= MAX_STATEMENTS) {
      throw Errors.limit("this many prepared statements", MAX_STATEMENTS, "DEALLOCATE some.");
    }
    Routed routed = route(text(text), session);
    boolean onServer = routed.isPlain() && !text.isProtected();
    if (onServer) {
      // This finds its errors, and the server keeps its parameters' types and labels.
      Sql.execute(
          session.raw(),
          "PREPARE "
              + session.dialect().quote(name)
              + " FROM "
              + session.dialect().sessions().stringLiteral(routed.sql(), routed.cache().syntax()));
    } else {
      try {
        session.describe(routed, Collections.nCopies(routed.placeholders(), Value.NULL));
      } catch (SQLException e) {
        // Other errors may be due to the values, which are not known yet.
        if (String.valueOf(e.getSQLState()).startsWith("42S")) {
          throw e;
        }
      }
    }
    control.check();
    prepared.put(name, new Named(routed.sql(), text.isProtected(), onServer));
  }

  private static String text(Computed given) {
    Object content = given.value().content();
    return content == null ? "NULL" : Text.of(content, given.value().type());
  }

  private static Routed route(String sql, EngineSession session) throws SQLException {
    List<Shape> shapes = Shape.split(sql, session.environment().syntax());
    if (shapes.size() > 1) {
      throw Fault.SYNTAX.error("You have an error in your SQL syntax: PREPARE takes one statement");
    } else if (sql.isBlank()) {
      throw Fault.EMPTY_QUERY.error("Query was empty");
    }
    Routed routed = session.routing().confirmed(session.routing().route(sql));
    SessionStatement tree = routed.parts().get(0).tree();
    if (tree instanceof SessionStatement.Prepare
        || tree instanceof SessionStatement.Execute
        || tree instanceof SessionStatement.ExecuteImmediate
        || tree instanceof SessionStatement.Deallocate) {
      throw Fault.NOT_PREPARABLE.error(
          "This command is not supported in the prepared statement protocol yet");
    }
    return routed;
  }

  private static List<Result> execute(
      Named named,
      String name,
      List<Expr> written,
      List<Computed> arguments,
      SessionStatements statements,
      Control control)
      throws SQLException {
    EngineSession session = statements.session();
    HeldVariables variables = statements.state().variables();
    Routed routed = route(named.sql(), session);
    Routed.Part part = routed.parts().get(0);
    if (routed.placeholders() != arguments.size()) {
      throw Fault.WRONG_ARGUMENTS.error("Incorrect arguments to EXECUTE");
    }
    boolean calls = part.shape().verb().equals("CALL");
    boolean onServer =
        named.onServer()
            && routed.passesThrough()
            && !calls
            && !arguments.isEmpty()
            && arguments.stream().noneMatch(Computed::isProtected);
    // A protected argument goes by a variable, which the planner keeps from the server.
    Substitution text = new Substitution(part.shape());
    List<String> carriers = new ArrayList<>();
    List<Value> parameters = new ArrayList<>();
    int index = 0;
    for (Tokens in = part.shape().tokens(); !in.atEnd(); in.next()) {
      if (in.peek().kind() != Token.Kind.PLACEHOLDER) {
        continue;
      }
      Computed argument = arguments.get(index);
      if (written.get(index++) instanceof Expr.Variable variable && calls) {
        // It may take an output.
        text.replace(in.peek(), variable.text());
      } else if (onServer || argument.isProtected()) {
        Value value = onServer ? argument.value() : asParameter(argument);
        carriers.add(text.carry(in.peek(), value, !onServer, variables));
      } else {
        parameters.add(asParameter(argument));
      }
    }
    try {
      if (onServer) {
        variables.beforeSending(part);
        variables.send(carriers, "EXECUTE");
        String sql =
            "EXECUTE " + session.dialect().quote(name) + " USING " + String.join(", ", carriers);
        return session.sendFor(part, sql, control);
      }
      routed = parameters.size() == arguments.size() ? routed : session.routing().route(text.sql());
      if (named.isProtected()) {
        requireNothingShown(routed.parts().get(0), parameters, session);
      }
      return text.relabel(session.execute(routed, parameters, control));
    } finally {
      variables.forget(carriers);
    }
  }

  /** A parameter has the type that its value would have as a literal. */
  private static Value asParameter(Computed argument) {
    Object content = argument.value().content();
    return Value.of(
        content instanceof BigDecimal number
            ? new BigDecimal(number.unscaledValue(), number.scale())
            : content);
  }

  /** Any constant in a text that was built from protected data may be such data. */
  private static void requireNothingShown(
      Routed.Part part, List<Value> parameters, EngineSession session) throws SQLException {
    Parsed parsed = part.parsed();
    if (parsed == null
        || PlanChecker.showsConstants(
            session.planned().bind(part, parsed, parameters).plan(), parameters.size())) {
      throw Errors.refusal(
          "to run SQL that was built from protected data, parts of which the server would see",
          "Pass the protected values with USING.");
    }
  }
}
