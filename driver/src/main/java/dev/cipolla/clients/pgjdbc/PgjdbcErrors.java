package dev.cipolla.clients.pgjdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransactionRollbackException;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/** Errors in the class that pgjdbc gives them. */
final class PgjdbcErrors {
  private PgjdbcErrors() {}

  /** A refusal, and an error with a state that pgjdbc has no name for, stay as they are. */
  static SQLException translate(SQLException error) {
    boolean keeps =
        error instanceof PSQLException
            || error instanceof BatchUpdateException
            || error instanceof SQLFeatureNotSupportedException
            || error instanceof SQLTransactionRollbackException;
    return keeps
        ? error
        : Stream.of(PSQLState.values())
            .filter(state -> state.getState().equals(error.getSQLState()))
            .findFirst()
            .<SQLException>map(
                state ->
                    new PSQLException(String.valueOf(error.getMessage()), state, error.getCause()))
            .orElse(error);
  }
}
