package dev.cipolla.exec;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one step of a running statement holds. It refuses to grow past the {@link
 * Limits}.
 */
final class Holding {
  /** A row's entry in a list or a hash table. */
  private static final int ENTRY = 40;

  private final Execution execution;
  private long rows;
  private long bytes;

  Holding(Execution execution) {
    this.execution = execution;
  }

  /** Counts a further row: a value, or an array or list of values. */
  void add(@Nullable Object row) throws SQLException {
    rows++;
    grow(ENTRY + Limits.sizeOf(row));
  }

  /** Counts bytes that belong to a row which is counted already. */
  void grow(long more) throws SQLException {
    bytes += more;
    execution.host().limits().check(rows, execution.addHeldBytes(more));
    execution.tick();
  }

  long bytes() {
    return bytes;
  }

  void release() {
    execution.addHeldBytes(-bytes);
    rows = 0;
    bytes = 0;
  }
}
