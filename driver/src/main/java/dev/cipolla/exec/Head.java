package dev.cipolla.exec;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first rows of an order, and the further ones that tie with the last of them. */
final class Head implements Cursor {
  private final Cursor input;
  private final List<Evaluator> keys;
  private final Execution execution;
  private final boolean groups;
  private long missing;
  private @Nullable List<@Nullable Object> last;
  private boolean ended;

  Head(Cursor input, long rows, Step.Head step, Execution execution) {
    this.input = input;
    this.missing = rows;
    this.keys = step.keys();
    this.groups = step.groups();
    this.execution = execution;
    this.ended = rows == 0;
  }

  @Override
  public boolean next() throws SQLException {
    ended = ended || !input.next();
    if (!ended && groups) {
      List<@Nullable Object> key = Rows.identity(Rows.key(keys, input, execution));
      ended = !key.equals(last) && --missing < 0;
      last = key;
    } else if (!ended && --missing <= 0) {
      List<@Nullable Object> key = Rows.identity(Rows.key(keys, input, execution));
      ended = last != null && !last.equals(key);
      last = key;
    }
    return !ended;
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
