package dev.cipolla.eval;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The values that an expression reads, by position. Reading one may decrypt it. */
@FunctionalInterface
public interface Row {
  @Nullable Object get(int index) throws SQLException;
}
