package dev.cipolla.sql;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** The refusal of text that the parser cannot read, which may or may not be valid SQL. */
public final class UnreadableSql extends SQLFeatureNotSupportedException {
  private static final long serialVersionUID = 1L;

  private final String finding;

  /** The finding says what stands where, and holds no literal. */
  UnreadableSql(String finding) {
    this(
        finding,
        Errors.refusal(
            "SQL that it cannot read: " + finding,
            "Correct the statement, or write it with the constructs that Cipolla knows."));
  }

  UnreadableSql(String finding, SQLException refusal) {
    super(refusal.getMessage(), Errors.REFUSED);
    this.finding = finding;
  }

  /** The error to raise once the text is known to be invalid. */
  public SQLException asSyntaxError() {
    return Fault.SYNTAX.error("You have an error in your SQL syntax: " + finding);
  }
}
