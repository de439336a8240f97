package dev.cipolla.eval;

import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function that makes a table of one value, as JSON_TABLE does. */
public record Expansion(List<SqlType> columns, Rows rows) {
  /** Makes the rows of a value that is not NULL. */
  @FunctionalInterface
  public interface Rows {
    List<@Nullable Object[]> of(Object value, Context context) throws SQLException;
  }
}
