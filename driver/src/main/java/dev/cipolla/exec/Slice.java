package dev.cipolla.exec;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A range of the input's rows. */
final class Slice implements Cursor {
  private final Cursor input;
  private final @Nullable ServerResult owned;
  private long skip;
  private long left;

  /** {@code owned} is closed with the slice. */
  Slice(Cursor input, long offset, long count, @Nullable ServerResult owned) {
    this.input = input;
    this.skip = offset;
    this.left = count;
    this.owned = owned;
  }

  @Override
  public boolean next() throws SQLException {
    while (left > 0 && input.next()) {
      if (skip == 0) {
        left--;
        return true;
      }
      skip--;
    }
    left = 0;
    close();
    return false;
  }

  @Override
  public @Nullable Object get(int index) throws SQLException {
    return input.get(index);
  }

  @Override
  public void close() throws SQLException {
    try (owned) {
      input.close();
    }
  }
}
