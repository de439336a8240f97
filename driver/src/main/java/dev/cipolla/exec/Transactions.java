package dev.cipolla.exec;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.eval.Context;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Makes a write of several server statements atomic, inside or outside the application's
 * transaction.
 */
public final class Transactions {
  private static final String SAVEPOINT = "cipolla_statement";

  private final Connection raw;
  private final Dialect dialect;

  // A connection that was handed to the driver may be in a transaction already.
  private boolean flagMayBeWrong = true;
  private boolean inside;
  private long started;

  public Transactions(Connection raw, Dialect dialect) {
    this.raw = raw;
    this.dialect = dialect;
  }

  /** Notes SQL that may begin or end a transaction without JDBC's auto-commit flag showing it. */
  public void mayHaveChanged() {
    flagMayBeWrong = true;
  }

  /** How many writes of several statements have begun so far. */
  public long started() {
    return started;
  }

  <T> T atomically(Context.Loader<T> work) throws SQLException {
    if (inside) {
      return work.load();
    }
    inside = true;
    started++;
    try {
      return isInTransaction() ? underSavepoint(work) : inOwnTransaction(work);
    } finally {
      inside = false;
    }
  }

  private boolean isInTransaction() throws SQLException {
    boolean flag = raw.getAutoCommit();
    if (!flagMayBeWrong) {
      return !flag;
    }
    boolean open = dialect.sessions().isInTransaction(raw);
    flagMayBeWrong = open ? flag || dialect.sessions().autoCommits(raw) : !flag;
    return open;
  }

  private void setAutoCommit(boolean on) throws SQLException {
    if (flagMayBeWrong) {
      dialect.sessions().setAutoCommits(raw, on);
    } else {
      raw.setAutoCommit(on);
    }
  }

  private <T> T underSavepoint(Context.Loader<T> work) throws SQLException {
    execute("SAVEPOINT " + SAVEPOINT);
    try {
      return work.load();
    } catch (SQLException | RuntimeException | Error e) {
      // After a deadlock the server has rolled back everything, the savepoint too.
      undo(e, () -> execute("ROLLBACK TO SAVEPOINT " + SAVEPOINT));
      throw e;
    }
  }

  private <T> T inOwnTransaction(Context.Loader<T> work) throws SQLException {
    setAutoCommit(false);
    T result;
    try {
      result = work.load();
      if (dialect.syntax().flavor() == Syntax.Flavor.ORACLE) {
        // Whether ojdbc commits below depends on a connection property.
        raw.commit();
      }
    } catch (SQLException | RuntimeException | Error e) {
      undo(
          e,
          () -> {
            dialect.sessions().rollBack(raw);
            setAutoCommit(true);
          });
      throw e;
    }
    // JDBC commits when auto-commit is turned on, which saves a round trip.
    setAutoCommit(true);
    return result;
  }

  private void execute(String sql) throws SQLException {
    try (java.sql.Statement statement = raw.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void undo(Throwable cause, Undo undo) {
    try {
      undo.run();
    } catch (SQLException failed) {
      cause.addSuppressed(failed);
    }
  }

  private interface Undo {
    void run() throws SQLException;
  }
}
