package dev.cipolla.engine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Command;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Executor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.Planner;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;

/**
 * EXPLAIN. It gives the server's plan for the rewritten statement, and what is left to the driver
 * as warnings.
 */
record Explanations(EngineSession session, SessionState state) {
  List<Result> run(
      Routed.Part whole, SessionStatement.Explain explain, List<Value> parameters, Control control)
      throws SQLException {
    Routed.Part part = session.routing().route(explain.sql()).parts().get(0);
    Parsed parsed = part.parsed();
    if (parsed == null) {
      return session.sendAsWritten(whole, parameters, control);
    } else if (explain.analyzes() && !(parsed.statement() instanceof Statement.Select)) {
      throw Errors.refusal("EXPLAIN ANALYZE of a write to a protected table", "Leave ANALYZE out.");
    }
    Inputs inputs = session.planned().bind(part, parsed, parameters).inputs();
    Plan plan =
        Planner.plan(parsed.statement(), inputs, session.view().withAliasesOf(parsed.mentions()));
    Command first = Executor.firstStatement(plan, inputs.values(), state, control.nested());
    List<Result> results =
        session.send(
            "EXPLAIN " + explain.options() + " " + first.sql(),
            first.values().stream().map(Value::of).toList(),
            control);
    for (String step : plan.explanation().driver()) {
      control.warn(new SQLWarning("In the driver: " + step, "01000"));
    }
    return results;
  }
}
