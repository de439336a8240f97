package dev.cipolla.jdbc;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.sql.Wrapper;
import javax.sql.XADataSource;
import org.jspecify.annotations.Nullable;

/** Gives out the wrapped object only to a caller who names a class of its own driver. */
abstract class Wrapping implements Wrapper {
  /** Null where the driver made the object itself. */
  @Nullable Wrapper wrapped() {
    return null;
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    if (type.isInstance(this)) {
      return type.cast(this);
    }
    if (type == XADataSource.class) {
      throw Errors.refusal("XA", "Use local transactions.");
    }
    Wrapper wrapped = wrapped();
    if (wrapped == null || isStandard(type)) {
      throw Misuse.argument("Unable to unwrap to " + type);
    }
    T inner = wrapped.unwrap(type);
    return unwrapped(type, inner);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) throws SQLException {
    Wrapper wrapped = wrapped();
    return type.isInstance(this)
        || (wrapped != null && !isStandard(type) && wrapped.isWrapperFor(type));
  }

  /** What a caller gets in place of the wrapped object. */
  <T> T unwrapped(Class<T> type, T inner) {
    return inner;
  }

  private static boolean isStandard(Class<?> type) {
    return type.getName().startsWith("java.") || type.getName().startsWith("javax.");
  }
}
