package dev.cipolla.eval;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Makes values of one type hashable and sortable. */
@FunctionalInterface
public interface Keys {
  /**
   * A stand-in for the value: {@code equals}, {@code hashCode} and {@link Comparable} on keys agree
   * with SQL on values. NULL gives null.
   */
  @Nullable Object of(@Nullable Object value, Context context) throws SQLException;
}
