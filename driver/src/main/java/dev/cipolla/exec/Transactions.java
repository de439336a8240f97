package dev.cipolla.exec;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.eval.Context;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Makes a write of several server statements atomic, inside or outside the application's
 * transaction.
 */
public final class Transactions {
  private static final String SAVEPOINT = "cipolla_statement";

  /** How the write that is running would be undone. */
  private enum Undoing {
    NOTHING,
    SAVEPOINT,
    TRANSACTION
  }

  private final Connection raw;
  private final Dialect dialect;

  // A connection that was handed to the driver may be in a transaction already.
  private boolean flagMayBeWrong = true;
  private boolean inside;
  private Undoing undoing = Undoing.NOTHING;
  private boolean justBegun;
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

  /** Notes after each statement whether it began a transaction that has no snapshot yet. */
  public void noteBegun(boolean begun) {
    justBegun = begun;
  }

  /** Whether a read without locks is sure to see the newest rows. */
  boolean hasNoSnapshot(Client client) throws SQLException {
    return justBegun || !client.mayBeInTransaction();
  }

  public <T> T atomically(Context.Loader<T> work) throws SQLException {
    return atomicallyOnceBegun(
        () -> {
          begin();
          return work.load();
        });
  }

  /** For work that may get by with one statement. Otherwise it calls {@link #begin} first. */
  <T> T atomicallyOnceBegun(Context.Loader<T> work) throws SQLException {
    if (inside) {
      return work.load();
    }
    inside = true;
    try {
      T result = undoingOnFailure(work);
      if (undoing == Undoing.TRANSACTION) {
        // JDBC commits when auto-commit is turned on, which saves a round trip.
        setAutoCommit(true);
      }
      return result;
    } finally {
      inside = false;
      undoing = Undoing.NOTHING;
    }
  }

  void begin() throws SQLException {
    if (undoing != Undoing.NOTHING) {
      return;
    }
    started++;
    if (isInTransaction()) {
      execute("SAVEPOINT " + SAVEPOINT);
      undoing = Undoing.SAVEPOINT;
    } else {
      setAutoCommit(false);
      undoing = Undoing.TRANSACTION;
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

  private <T> T undoingOnFailure(Context.Loader<T> work) throws SQLException {
    try {
      T result = work.load();
      if (undoing == Undoing.TRANSACTION && !dialect.commitsWhenAutoCommitResumes()) {

        raw.commit();
      }
      return result;
    } catch (SQLException | RuntimeException | Error e) {
      try {
        undo();
      } catch (SQLException failed) {
        // After a deadlock the server has rolled back everything, the savepoint too.
        e.addSuppressed(failed);
      }
      throw e;
    }
  }

  private void undo() throws SQLException {
    if (undoing == Undoing.SAVEPOINT) {
      execute("ROLLBACK TO SAVEPOINT " + SAVEPOINT);
    } else if (undoing == Undoing.TRANSACTION) {
      dialect.sessions().rollBack(raw);
      setAutoCommit(true);
    }
  }

  private void execute(String sql) throws SQLException {
    try (java.sql.Statement statement = raw.createStatement()) {
      statement.execute(sql);
    }
  }
}
