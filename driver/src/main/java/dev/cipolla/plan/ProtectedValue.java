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

  public String table() {
    return table;
  }

  public String column() {
    return column;
  }
}
