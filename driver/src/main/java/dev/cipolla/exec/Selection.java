package dev.cipolla.exec;

import dev.cipolla.eval.Evaluator;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The input's rows for which all conditions are true. */
record Selection(Cursor input, List<Evaluator> conditions, Execution execution) implements Cursor {
  @Override
  public boolean next() throws SQLException {
    while (input.next()) {
      if (Rows.allTrue(conditions, input, execution)) {
        return true;
      }
      execution.tick();
    }
    return false;
  }

  @Override
  public @Nullable Object get(int index) throws SQLException {
    return input.get(index);
  }

  @Override
  public void close() throws SQLException {
    input.close();
  }
}
