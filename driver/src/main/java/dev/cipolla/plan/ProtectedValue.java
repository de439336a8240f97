package dev.cipolla.plan;

import dev.cipolla.error.Errors;
import java.sql.SQLFeatureNotSupportedException;

/** The refusal to store a protected value in a column that is not known to hold such values. */
public final class ProtectedValue extends SQLFeatureNotSupportedException {
  private static final long serialVersionUID = 1L;

  private final String table;
  private final String column;

  /** {@code value} describes it, without its constants. */
  public ProtectedValue(String value, String table, String column) {
    super(
        Errors.refusal(
                "storing protected data, "
                    + value
                    + ", in the plain column "
                    + table
                    + "."
                    + column,
                "Protect that column too.")
            .getMessage(),
        Errors.REFUSED);
    this.table = table;
    this.column = column;
  }

  /** The same refusal, for a value that is made from a routine's secret variable. */
  public ProtectedValue ofVariable(String name) {
    return new ProtectedValue(
        "the variable "
            + name
            + " (the routine reads it from, stores it in or combines it with what the policy protects)",
        table,
        column);
  }

  public String table() {
    return table;
  }

  public String column() {
    return column;
  }
}
