package dev.cipolla.jdbc;

import dev.cipolla.exec.Cursor;
import java.sql.SQLException;

/** The rows behind a result set, and its place among them. */
sealed interface Rows extends Cursor permits ForwardRows, BufferedRows {
  /** 0 before the first row; past the last, one more than there are rows. */
  long position();

  boolean onRow();

  /** True if a row follows the position. */
  boolean hasNext() throws SQLException;
}
