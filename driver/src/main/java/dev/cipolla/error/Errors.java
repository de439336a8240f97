package dev.cipolla.error;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransactionRollbackException;

/** Errors that are the driver's own. Those that a plain database raises too are {@link Fault}s. */
public final class Errors {
  public static final String REFUSED = "0A000";

  private Errors() {}

  /**
   * Says that the driver will not run something, before anything has changed.
   *
   * @param what the construct and the column, as in "SOUNDEX() on the protected column t.name"
   * @param remedy a sentence on what to do instead
   */
  public static SQLFeatureNotSupportedException refusal(String what, String remedy) {
    return new SQLFeatureNotSupportedException("Cipolla refuses " + what + ". " + remedy, REFUSED);
  }

  /** A setting, policy or catalog is missing or wrong, so there is no connection. */
  public static SQLException setup(String cause, String remedy) {
    return new SQLNonTransientConnectionException(cause + ". " + remedy, "08001");
  }

  /** A keystore or password is wrong. */
  public static SQLException denied(String cause, String remedy) {
    return new SQLException(cause + ". " + remedy, "28000");
  }

  /** Something stored failed authentication. */
  public static SQLException tampered(String what) {
    return new SQLDataException(
        what
            + " fails authentication: it was changed outside the driver, or belongs to another key."
            + " Run 'cipolla audit --verify', and restore it from a backup.",
        "XX001");
  }

  /** Something stored is authentic, but is not what the application has pinned. */
  public static SQLException unexpected(String cause, String remedy) {
    return new SQLDataException(cause + ". " + remedy, "XX001");
  }

  /** The stored layout changed under a transaction, which will succeed when it is run again. */
  public static SQLException retry(String cause) {
    return new SQLTransactionRollbackException(cause + ". Run the transaction again.", "40001");
  }

  /** A stated limit was passed. */
  public static SQLFeatureNotSupportedException limit(String what, long limit, String remedy) {
    return refusal(what + " (the limit is " + limit + ")", remedy);
  }

  /** An error's message without what the wrapped drivers put in front of the server's words. */
  public static String ownWords(SQLException error) {
    return String.valueOf(error.getMessage())
        .replaceFirst("^(Data truncation: |\\(conn=\\d+\\) )", "");
  }
}
