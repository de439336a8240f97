package dev.cipolla.jdbc;

import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/**
 * Types parameters for a wrapped driver whose server takes their types as they are given. Streams
 * have been read by then.
 */
public interface Parameters {
  /** As the type that belongs to the value's class. */
  Value natural(@Nullable Object value, @Nullable Calendar calendar) throws SQLException;

  /** As a constant of {@link java.sql.Types}, with a negative scale if none was given. */
  Value typed(@Nullable Object value, int jdbcType, int scale) throws SQLException;
}
