package dev.cipolla.plan;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Row;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One execution of a plan, as the plan's evaluators see it. */
public interface Run extends Context {
  static Run of(Context context) {
    return (Run) context;
  }

  /**
   * The context for filling a temporary table, which is strict under a strict sql_mode even in a
   * query.
   */
  Context storing() throws SQLException;

  @Nullable Object parameter(int index);

  /** Runs a stored function, which puts its result into the list. */
  void call(StoredLogic.Callee function, List<Value> values) throws SQLException;

  UserVariables variables();

  /**
   * The cells that a query of one column gives, or none where it would disturb the session.
   *
   * @param keepsSnapshot whether the statement must not start the snapshot of the application's
   *     transaction
   */
  List<byte[]> cells(String query, boolean keepsSnapshot) throws SQLException;

  /** A value that an enclosing query handed over. */
  @Nullable Object outer(int slot);

  /** A value that the server computed before the statement, such as the time. */
  @Nullable Object serverValue(int index) throws SQLException;

  @Nullable Object subquery(Step.Subquery subquery, Row row) throws SQLException;
}
