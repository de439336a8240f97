package dev.cipolla.exec;

import dev.cipolla.eval.Row;
import java.sql.SQLException;

/**
 * Rows, one at a time. {@link #get} counts from 0, and is valid until the next call of {@link
 * #next}.
 */
public interface Cursor extends Row, AutoCloseable {
  boolean next() throws SQLException;

  @Override
  void close() throws SQLException;
}
