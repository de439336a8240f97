package dev.cipolla.exec;

import dev.cipolla.eval.Context;
import dev.cipolla.plan.Step;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query whose reads the server cuts short, with more rows each time, until they suffice. An
 * earlier round only decides how far the next one reads. The whole answer comes from the last
 * round, which is one statement, so it is of one snapshot at any isolation level.
 */
final class Rounds {
  private static final List<Long> FACTORS = List.of(1L, 4L, 16L, 64L, 256L);

  /** Ends a round in which a read that was cut short has run out. */
  private static final class TooFewRows extends SQLException {
    private static final long serialVersionUID = 1L;
  }

  private Rounds() {}

  static <T> T run(int growthSlot, Execution execution, Context.Loader<T> query)
      throws SQLException {
    Control.Mark start = execution.control().mark();
    for (Long factor : growthSlot < 0 ? List.<Long>of() : FACTORS) {
      execution.set(growthSlot, factor);
      try {
        return query.load();
      } catch (TooFewRows e) {
        execution.control().rewind(start);
        execution.set(growthSlot, null);
      }
    }
    return query.load();
  }

  /** The rows of a {@link Step.Cut}. */
  static Cursor cut(Cursor input, long rows) {
    return new Cursor() {
      private long seen;

      @Override
      public boolean next() throws SQLException {
        if (input.next()) {
          seen++;
          return true;
        } else if (seen >= rows) {
          throw new TooFewRows();
        }
        return false;
      }

      @Override
      public @Nullable Object get(int index) throws SQLException {
        return input.get(index);
      }

      @Override
      public void close() throws SQLException {
        input.close();
      }
    };
  }
}
