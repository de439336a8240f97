package dev.cipolla.onion;

import dev.cipolla.value.SqlType;
import java.sql.SQLException;

/**
 * How values become bytes, and which forms that leads to. The columns of a join group share one.
 *
 * @param type wide enough for every column of the group
 */
public record Encoding(SqlType type) {
  /** One encoding for two columns, or a refusal if their values cannot be compared as stored. */
  public Encoding widen(Encoding other) throws SQLException {
    throw new UnsupportedOperationException();
  }

  /** True where equal values are identical, so that an open DET cell makes RND needless. */
  public boolean detHoldsValue() {
    throw new UnsupportedOperationException();
  }

  /** Whether values of this type can take the form at all. */
  public boolean supports(Form form) {
    throw new UnsupportedOperationException();
  }

  /** The most bytes that the cell needs for a column of {@code columnType}. */
  public long width(Cell cell, SqlType columnType) {
    throw new UnsupportedOperationException();
  }
}
