package dev.cipolla.engine;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.Inputs;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.TopLevel;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;

/** A routine's statement, with its plans for each set of session settings that it has met. */
final class CompiledStatement implements Compiled {
  private static final int MAX_SETTINGS = 8;

  private final Statement statement;
  private final Inputs sample;
  private final BoundedMap<PlanCache, Parsed> plans = new BoundedMap<>(MAX_SETTINGS);

  CompiledStatement(Statement statement, Inputs sample) {
    this.statement = statement;
    this.sample = new Inputs(List.of(), sample.variables(), sample.secrets(), sample.keepsDigits());
  }

  Parsed parsed(SessionState.View view) {
    Parsed parsed = plans.get(view.cache);
    if (parsed == null) {
      parsed = new Parsed(TopLevel.of(statement));
      plans.put(view.cache, parsed);
    }
    return parsed;
  }

  Inputs inputs(List<Value> values) {
    return new Inputs(values, sample.variables(), sample.secrets(), sample.keepsDigits());
  }

  @Override
  public List<Result> run(Runner runner, List<Value> values, Control control) throws SQLException {
    return List.of(((EngineSession) runner).planned().run(this, values, control));
  }
}
