package dev.cipolla.eval;

import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import org.jspecify.annotations.Nullable;

/** An argument of a function, as far as it is known at planning. */
public interface Operand {
  SqlType type();

  /** True if the value is the same for all rows. */
  boolean isConstant();

  /** True for a bare column, to whose type MySQL converts a constant that is compared with it. */
  boolean isColumn();

  /**
   * The value of a literal or parameter, or null for other operands. Asking ties the plan to this
   * value, so ask only where the result's type depends on it, as for the digits of ROUND.
   */
  @Nullable Value constant();
}
