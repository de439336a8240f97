package dev.cipolla.exec;

import dev.cipolla.plan.StoredLogic;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;

/**
 * A statement or routine that keeps its plans from one execution to the next. Connections to the
 * same database share it, each on its own thread.
 */
@FunctionalInterface
public interface Compiled extends StoredLogic.Callee {
  /** A routine puts the values of its OUT parameters into {@code values}. */
  List<Result> run(Runner runner, List<Value> values, Control control) throws SQLException;
}
