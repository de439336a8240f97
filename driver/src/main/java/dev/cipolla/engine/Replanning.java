package dev.cipolla.engine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement again for as long as it meets newer definitions than it was planned for. That is
 * safe because such a statement fails, or is held back, before it has changed anything.
 */
final class Replanning {
  private static final int MAX_ATTEMPTS = 8;

  /** One try under the newest catalog that is known. */
  interface Attempt<T> {
    /** Null if the plan proved out of date, and nothing has changed. */
    @Nullable T run() throws SQLException;
  }

  private Replanning() {}

  static <T> T untilCurrent(Control control, Attempt<T> attempt) throws SQLException {
    Control.Mark start = control.mark();
    for (int tries = 0; tries <= MAX_ATTEMPTS; tries++) {
      T result = attempt.run();
      if (result != null) {
        return result;
      }
      control.rewind(start);
    }
    throw Errors.retry("The definitions of the statement's tables keep changing");
  }
}
