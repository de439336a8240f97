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

  /** True for a bare column in a test of WHERE or ON, which the optimizer may rewrite. */
  default boolean isFiltered() {
    return false;
  }

  /** True for such a column if an index has it, so that the test may be a lookup. */
  default boolean isIndexed() {
    return false;
  }

  /** False for a name that stands for an expression, as a derived table's column does. */
  default boolean isWrittenOut() {
    return true;
  }

  /** True for a constant that reads no variable, and so is known when a statement is prepared. */
  default boolean isLiteral() {
    return isConstant();
  }

  /**
   * The value of a literal or parameter, or null for other operands. Asking ties the plan to this
   * value, so ask only where the result's type depends on it, as for the digits of ROUND.
   */
  @Nullable Value constant();
}
