package dev.cipolla.exec;

import dev.cipolla.eval.Row;
import java.sql.SQLException;

/**
 * Rows, one at a time. {@link #get} counts from 0, and is valid until the next call of {@link
 * #next}.
 */
public interface Cursor extends Row, AutoCloseable {
  boolean next() throws SQLException;

  /** How many rows it has in all, or -1 if only reading them would tell. */
  default long total() {
    return -1;
  }

  @Override
  void close() throws SQLException;
}
