package dev.cipolla.eval.common;

import dev.cipolla.error.Errors;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;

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
    return Errors.refusal("to compute with " + what, "Avoid such values near protected columns.");
  }

  public static SQLException zeroDate() {
    return value("a date whose month or day is zero");
  }
}
