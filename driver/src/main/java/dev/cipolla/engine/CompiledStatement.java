package dev.cipolla.engine;

import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A routine's statement, with its plans for each set of session settings that it has met. */
final class CompiledStatement implements Compiled {
  private static final int MAX_SETTINGS = 8;

  private final Statement statement;
  private final Inputs sample;
  private final Map<PlanCache, Parsed> plans = new ConcurrentHashMap<>();

  CompiledStatement(Statement statement, Inputs sample) {
    this.statement = statement;
    this.sample = new Inputs(List.of(), sample.variables(), sample.secrets());
  }

  Plan plan(List<Value> values, SessionState.View view) throws SQLException {
    if (plans.size() > MAX_SETTINGS) {
      plans.clear();
    }
    return plans
        .computeIfAbsent(view.cache, unused -> new Parsed(statement))
        .plan(new Inputs(values, sample.variables(), sample.secrets()), view);
  }

  @Override
  public List<Result> run(Runner runner, List<Value> values, Control control) throws SQLException {
    return List.of(((EngineSession) runner).run(this, values, control));
  }
}
