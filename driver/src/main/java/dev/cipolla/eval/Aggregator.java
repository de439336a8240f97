package dev.cipolla.eval;

import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function, resolved for its argument types. DISTINCT and ORDER BY are the caller's
 * job.
 */
public record Aggregator(SqlType type, Supplier<Accumulator> start) {
  /** The state of one group. */
  public interface Accumulator {
    /** Takes one row's arguments, NULLs included. It does not keep the array. */
    void add(@Nullable Object[] arguments, Context context) throws SQLException;

    /** The result so far; more rows may follow. */
    @Nullable Object result(Context context) throws SQLException;
  }
}
