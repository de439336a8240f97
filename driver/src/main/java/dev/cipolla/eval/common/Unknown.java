package dev.cipolla.eval.common;

import dev.cipolla.error.Errors;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** Refusals for what the evaluator cannot reproduce exactly. */
public final class Unknown {
  private Unknown() {}

  /** Raised while resolving, which then gives nothing. */
  public static SQLException operands() {
    return Errors.refusal(
        "to compute with protected values of these types", "Add a CAST to the type that is meant.");
  }

  public static SQLException conversion(SqlType from, SqlType to) {
    return Errors.refusal(
        "to convert a protected " + from.kind() + " value to " + to.kind(),
        "Pass a value of that type.");
  }

  /** Raised while running, for a rare value on which the database's behaviour is not known. */
  public static SQLException value(String what) {
    return new RareValue(what);
  }

  /** The refusal of {@link #value}, which whoever knows the expression can make more exact. */
  public static final class RareValue extends SQLFeatureNotSupportedException {
    private static final long serialVersionUID = 1;
    private static final String REMEDY = "Avoid such values near protected columns.";
    private final String what;

    private RareValue(String what) {
      super(Errors.refusal("to compute with " + what, REMEDY).getMessage(), Errors.REFUSED);
      this.what = what;
    }

    /** The same for an expression, which the driver computes for this reason. */
    public SQLException in(String expression, String reason) {
      return Errors.refusal("to compute " + expression + " with " + what + ": " + reason, REMEDY);
    }
  }

  public static SQLException zeroDate() {
    return value("a date whose month or day is zero");
  }
}
