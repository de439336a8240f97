package dev.cipolla.jdbc;

import dev.cipolla.exec.Cursor;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads an engine's cursor as the application goes, and a cell only when it is asked for. */
final class ForwardRows implements Rows {
  private final Cursor cursor;
  private final int width;
  private long position;
  private boolean onRow;

  /** True while the cursor stands one step further than the application. */
  private boolean ahead;

  private boolean more;

  /** The application's row while the cursor is ahead. */
  private @Nullable Object @Nullable [] held;

  ForwardRows(Cursor cursor, int width) throws SQLException {
    this.cursor = cursor;
    this.width = width;
    more = cursor.next();
    ahead = true;
  }

  @Override
  public boolean next() throws SQLException {
    if (!onRow && position > 0) {
      return false;
    }
    onRow = false;
    held = null;
    position++;
    onRow = ahead ? more : cursor.next();
    ahead = false;
    return onRow;
  }

  @Override
  public @Nullable Object get(int index) throws SQLException {
    return held == null ? cursor.get(index) : held[index];
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public boolean onRow() {
    return onRow;
  }

  @Override
  public boolean hasNext() throws SQLException {
    if (onRow && !ahead) {
      held = BufferedRows.copy(cursor, width);
      more = cursor.next();
      ahead = true;
    }
    return ahead && more;
  }

  @Override
  public void close() throws SQLException {
    cursor.close();
  }
}
