package dev.cipolla.exec;

import dev.cipolla.eval.Row;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A row whose values are computed when they are first read. */
abstract class LazyRow implements Row {
  private final @Nullable Object[] values;
  private final long[] computedAt;
  private long position = 1;

  LazyRow(int width) {
    values = new Object[width];
    computedAt = new long[width];
  }

  abstract @Nullable Object compute(int index) throws SQLException;

  /** Moves on to another row. */
  final void forget() {
    position++;
  }

  @Override
  public final @Nullable Object get(int index) throws SQLException {
    if (computedAt[index] != position) {
      values[index] = compute(index);
      computedAt[index] = position;
    }
    return values[index];
  }
}
