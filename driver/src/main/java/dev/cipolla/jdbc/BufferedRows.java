package dev.cipolla.jdbc;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Limits;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in memory, which can be scrolled. */
final class BufferedRows implements Rows {
  private List<@Nullable Object[]> rows;
  private int position;

  BufferedRows(List<@Nullable Object[]> rows) {
    this.rows = rows;
  }

  /** Reads and closes the cursor. */
  static BufferedRows drain(Cursor cursor, int width, Limits limits) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (cursor) {
      for (long bytes = 0; cursor.next(); ) {
        @Nullable Object[] row = copy(cursor, width);
        bytes += Limits.sizeOf(row);
        boolean tooMany = rows.size() >= limits.rows();
        if (tooMany || bytes > limits.bytes()) {
          throw Errors.limit(
              "a scrollable result with so many " + (tooMany ? "rows" : "bytes"),
              tooMany ? limits.rows() : limits.bytes(),
              "Read it forward only, or raise "
                  + (tooMany ? Setting.MAX_LOCAL_ROWS : Setting.MAX_LOCAL_BYTES).key()
                  + ".");
        }
        rows.add(row);
      }
    }
    return new BufferedRows(rows);
  }

  static @Nullable Object[] copy(Cursor cursor, int width) throws SQLException {
    @Nullable Object[] row = new Object[width];
    for (int i = 0; i < width; i++) {
      row[i] = cursor.get(i);
    }
    return row;
  }

  int size() {
    return rows.size();
  }

  void replace(@Nullable Object[] row) {
    rows.set(position - 1, row);
  }

  void append(@Nullable Object[] row) {
    rows.add(row);
  }

  /** Takes the current row out, and steps back to the one before it. */
  void remove() {
    rows.remove(--position);
  }

  /** Stops before the first row and after the last. */
  boolean moveTo(long row) {
    position = (int) Math.max(0, Math.min(row, rows.size() + 1L));
    return onRow();
  }

  @Override
  public boolean next() {
    return moveTo(position + 1L);
  }

  @Override
  public @Nullable Object get(int index) {
    return rows.get(position - 1)[index];
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public boolean onRow() {
    return position >= 1 && position <= rows.size();
  }

  @Override
  public boolean hasNext() {
    return position < rows.size();
  }

  @Override
  public void close() {
    rows = List.of();
  }
}
