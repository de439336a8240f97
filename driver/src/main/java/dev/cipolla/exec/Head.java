package dev.cipolla.exec;

import dev.cipolla.eval.Evaluator;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first rows of an order, and the further ones that tie with the last of them. */
final class Head implements Cursor {
  private final Cursor input;
  private final List<Evaluator> keys;
  private final Execution execution;
  private long missing;
  private @Nullable List<@Nullable Object> last;
  private boolean ended;

  Head(Cursor input, long rows, List<Evaluator> keys, Execution execution) {
    this.input = input;
    this.missing = rows;
    this.keys = keys;
    this.execution = execution;
    this.ended = rows == 0;
  }

  @Override
  public boolean next() throws SQLException {
    ended = ended || !input.next();
    if (!ended && --missing <= 0) {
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
