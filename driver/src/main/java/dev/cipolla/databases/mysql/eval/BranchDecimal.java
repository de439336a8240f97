package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;

/**
 * The result of CASE or IF, which MySQL prints with the decimals of the branch that was taken and
 * not with those of the whole expression's type. In arithmetic it is a plain number.
 */
final class BranchDecimal extends BigDecimal {
  private static final long serialVersionUID = 1;

  /**
   * Compared by identity, so that a function that passes the number on prints it in its own way.
   */
  private final transient SqlType owner;

  private final int shownScale;

  private BranchDecimal(BigDecimal number, SqlType owner, int shownScale) {
    super(number.unscaledValue(), number.scale());
    this.owner = owner;
    this.shownScale = shownScale;
  }

  /** Converts one branch to the DECIMAL type of the whole. */
  static Cast of(SqlType branch, SqlType whole) {
    return (value, context) -> {
      int scale = shownScale(value, branch);
      return scale == whole.scale()
          ? Numbers.decimal(value)
          : new BranchDecimal(Numbers.decimal(value), whole, scale);
    };
  }

  /** A number of this DECIMAL type that is printed with its own decimals. */
  static BigDecimal asGiven(BigDecimal number, SqlType type) {
    return new BranchDecimal(number, type, Math.max(0, number.scale()));
  }

  /** A number of this DECIMAL type as it is printed. */
  static BigDecimal shown(Object number, SqlType type) {
    return Decimals.rescale((BigDecimal) number, shownScale(number, type));
  }

  @SuppressWarnings("ReferenceEquality")
  private static int shownScale(Object number, SqlType type) {
    return number instanceof BranchDecimal branch && branch.owner == type
        ? branch.shownScale
        : type.scale();
  }
}
