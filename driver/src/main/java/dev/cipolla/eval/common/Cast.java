package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts a value that is not NULL. The result may be. */
@FunctionalInterface
public interface Cast {
  Cast SAME = (value, context) -> value;

  @Nullable Object apply(Object value, Context context) throws SQLException;

  default Cast then(Cast next) {
    if (this == SAME || next == SAME) {
      return this == SAME ? next : this;
    }
    return (value, context) -> {
      Object between = apply(value, context);
      return between == null ? null : next.apply(between, context);
    };
  }

  /** The same cast, which fails where it would give NULL. */
  default Cast orElse(Supplier<SQLException> failure) {
    return this == SAME
        ? this
        : (value, context) -> Optional.ofNullable(apply(value, context)).orElseThrow(failure);
  }

  default Conversion orNull() {
    return (value, context) -> value == null ? null : apply(value, context);
  }

  default Evaluator after(Evaluator source) {
    if (this == SAME) {
      return source;
    }
    return (row, context) -> {
      Object value = source.evaluate(row, context);
      return value == null ? null : apply(value, context);
    };
  }

  /** Picks the cast that a function's argument needs. */
  @FunctionalInterface
  interface Reader {
    Cast from(SqlType type) throws SQLException;
  }
}
