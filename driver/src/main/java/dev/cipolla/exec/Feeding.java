package dev.cipolla.exec;

import dev.cipolla.error.Fault;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads a write's rows into its slots, one at a time. */
final class Feeding {
  private final Execution execution;
  private final List<Integer> slots;
  private final Iterator<@Nullable Object[]> rows;

  /** Computes all rows before any is written, so that a write never sees its own changes. */
  Feeding(Write.Feed feed, Execution execution) throws SQLException {
    this.execution = execution;
    this.slots = feed.slots();
    this.rows =
        Rows.drain(execution.open(feed.source(), false), slots.size(), execution).iterator();
  }

  boolean next() throws SQLException {
    if (!rows.hasNext()) {
      return false;
    }
    @Nullable Object[] row = rows.next();
    for (int i = 0; i < row.length; i++) {
      execution.set(slots.get(i), row[i]);
    }
    execution.tick();
    return true;
  }

  /** Fails for a row that violates a CHECK, or with {@code ignore} warns and gives false. */
  boolean passes(List<Write.Check> checks, boolean ignore) throws SQLException {
    for (Write.Check check : checks) {
      if (Rows.isTrue(execution.parameter(check.slot()))) {
        SQLException error =
            Fault.CHECK_VIOLATED.error("Check constraint '" + check.name() + "' is violated.");
        if (!ignore) {
          throw error;
        }
        execution.warn(error);
        return false;
      }
    }
    return true;
  }
}
