package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.ddl.Definitions;
import dev.cipolla.ddl.Request;
import dev.cipolla.ddl.TemporaryTables;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;

/** Hands on the statements that define or describe tables, with or without the temporary ones. */
record DefinitionStatements(EngineSession session, SessionState state) {
  /**
   * Whether it may give a temporary table columns, which can get protected values though it names
   * none.
   */
  static boolean isTemporary(Routed.Part part, PlanCache cache, SessionState state) {
    Shape shape = part.shape();
    if (shape.kind() != StatementKind.DEFINITION
        || !cache.protectsAnything()
        || !shape.syntax().has(Feature.SESSION_STATEMENTS)) {
      return false;
    }
    Tokens in = shape.tokens();
    return in.at("CREATE", "TEMPORARY", "TABLE")
        || in.at("CREATE", "OR", "REPLACE", "TEMPORARY", "TABLE")
        || (state.hasTemporaryTables() && in.at("ALTER", "TABLE") && shape.words().contains("add"));
  }

  List<Result> run(Routed.Part part, List<Value> parameters, Control control) throws SQLException {
    Shape shape = part.shape();
    TemporaryTables temporaries = state.temporaries;
    if (part.has(Routed.Effect.SETS_VARIABLES)
        && state.variables().anyMetProtected(part.variables())) {
      Substitution query = new Substitution(shape);
      List<String> into = takeInto(shape.tokens(), query);
      if (!into.isEmpty()) {
        // The server would need their old values, which stay if there is no row.
        Result rows = session.run(query.sql(), parameters, control.nested()).get(0);
        return List.of(session.planned().store((Result.Rows) rows, into, control));
      }
    }
    if (shape.kind() != StatementKind.DEFINITION) {
      // The query of a new table is planned, and all else may be sent as it is.
      state.variables().beforeSending(part);
    }
    if (shape.placeholders() > 0 && shape.kind() == StatementKind.DEFINITION) {
      if (part.route() == Routed.Route.UNCHANGED) {
        return session.sendAsWritten(part, parameters, control);
      } else if (shape.syntax().has(Feature.SESSION_STATEMENTS)
          && shape.verb().equals("CREATE")
          && Effects.runsExpressions(shape)
          && shape.words().contains("select")) {
        return withVariables(shape, parameters, control);
      }
    }
    if (isTemporary(part, session.routingView().cache, state) || !temporaries.isEmpty()) {
      Result result = temporaries.run(new Request(session, shape, parameters, control));
      if (result != null) {
        return List.of(result);
      } else if (part.route() == Routed.Route.UNCHANGED) {
        return session.sendAsWritten(part, parameters, control);
      }
    }
    try {
      Context.Loader<Result> work = () -> Definitions.run(session, shape, parameters, control);
      Result result =
          temporaries.namedBy(shape.tableNames()).isEmpty()
              ? temporaries.unseen(work)
              : work.load();
      if (result instanceof Result.Rows rows) {
        state.counters.found(rows.cursor().total() < 0 ? Counters.UNKNOWN : rows.cursor().total());
      }
      return List.of(result);
    } catch (SQLFeatureNotSupportedException refusal) {
      Catalog catalog = state.store().current();
      if (catalog.schema().protectsAnything() || shape.words().stream().anyMatch(catalog::guards)) {
        throw refusal;
      }
      return session.sendAsWritten(part, parameters, control);
    }
  }

  /** A new table's query is read without placeholders, so variables carry its parameters. */
  private List<Result> withVariables(Shape shape, List<Value> parameters, Control control)
      throws SQLException {
    Substitution text = new Substitution(shape);
    List<String> carriers = new ArrayList<>();
    boolean inQuery = false;
    try {
      for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
        inQuery |= in.at("FROM");
        if (in.peek().kind() != Token.Kind.PLACEHOLDER) {
          continue;
        } else if (!inQuery) {
          throw Errors.refusal(
              "a parameter that decides the type of a new table's column, beside protected data",
              "Write the value into the statement.");
        }
        carriers.add(
            text.carry(in.peek(), parameters.get(carriers.size()), false, state.variables()));
      }
      return session.run(text.sql(), List.of(), control);
    } finally {
      state.variables().forget(carriers);
    }
  }

  /** Cuts the INTO clause out of a query, and gives its variables. */
  private static List<String> takeInto(Tokens in, Substitution query) {
    in.until("INTO");
    List<String> names = new ArrayList<>();
    while (VariableName.isUser(in.peek(1)) && (in.at(names.isEmpty() ? "INTO" : ","))) {
      query.replace(in.next(), "");
      names.add(VariableName.of(in.peek().text()));
      query.replace(in.next(), "");
    }
    return names;
  }
}
