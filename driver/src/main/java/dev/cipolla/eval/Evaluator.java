package dev.cipolla.eval;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A compiled expression. It keeps no state between calls, as plans are shared between threads. */
@FunctionalInterface
public interface Evaluator {
  @Nullable Object evaluate(Row row, Context context) throws SQLException;
}
