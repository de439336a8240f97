package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The warnings of expressions, which are errors in a strict write. */
final class Warnings {
  private Warnings() {}

  static void raise(SQLException warning, Context context) throws SQLException {
    if (context.strict()) {
      throw warning;
    }
    context.warn(warning);
  }

  static void truncated(String type, Context context) throws SQLException {
    raise(Fault.BAD_TEMPORAL.error("Truncated incorrect " + type + " value"), context);
  }

  /** Raises the warning, and gives NULL. */
  static <T> @Nullable T nothing(SQLException warning, Context context) throws SQLException {
    raise(warning, context);
    return null;
  }

  static <T> @Nullable T badMoment(Context context) throws SQLException {
    return nothing(Fault.BAD_TEMPORAL.error("Incorrect datetime value"), context);
  }

  static <T> @Nullable T badArgument(String function, Context context) throws SQLException {
    return nothing(Fault.error("HY000", 1411, "Incorrect value for function " + function), context);
  }

  static SQLException overflow(String type) {
    return Fault.OVERFLOW.error(type + " value is out of range");
  }
}
