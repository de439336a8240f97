package dev.cipolla.eval;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Turns a value of one type into another. */
@FunctionalInterface
public interface Conversion {
  @Nullable Object apply(@Nullable Object value, Context context) throws SQLException;
}
