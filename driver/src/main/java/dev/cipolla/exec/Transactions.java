package dev.cipolla.exec;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.eval.Context;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a write of several server statements atomic, inside or outside the application's
 * transaction. A write within another, as in a trigger, has a savepoint of its own.
 */
public final class Transactions {
  private static final String SAVEPOINT = "cipolla_statement";

  /** How the write that is running would be undone. */
  private enum Undoing {
    NOTHING,
    SAVEPOINT,
    TRANSACTION,
    /** Its error fails all of the transaction, as the server's own would. */
    ABORTION
  }

  private final Connection raw;
  private final Dialect dialect;

  // A connection that was handed to the driver may be in a transaction already.
  private boolean flagMayBeWrong = true;

  /** One for each write that is running, the outermost first. */
  private final List<Undoing> levels = new ArrayList<>();

  private boolean justBegun;

  public Transactions(Connection raw, Dialect dialect) {
    this.raw = raw;
    this.dialect = dialect;
  }

  /** Notes SQL that may begin or end a transaction without JDBC's auto-commit flag showing it. */
  public void mayHaveChanged() {
    flagMayBeWrong = true;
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
    int level = levels.size();
    levels.add(Undoing.NOTHING);
    try {
      T result = undoingOnFailure(level, work);
      if (levels.get(level) == Undoing.TRANSACTION) {
        // JDBC commits when auto-commit is turned on, which saves a round trip.
        setAutoCommit(true);
      }
      return result;
    } finally {
      levels.remove(level);
    }
  }

  /** Whether the open transaction is the driver's, and ends with the statement. */
  boolean isOwn() {
    return levels.contains(Undoing.TRANSACTION);
  }

  /** Whether a write of several statements is running. */
  boolean isInWrite() {
    return !levels.isEmpty();
  }

  /** Call before each change, so that all the writes which are running can undo it. */
  void begin() throws SQLException {
    for (int level = 0; level < levels.size(); level++) {
      if (levels.get(level) != Undoing.NOTHING) {
        continue;
      }

      if ((level > 0 || isInTransaction()) && dialect.sessions().abortsOnError(raw)) {
        levels.set(level, Undoing.ABORTION);
      } else if (level > 0 || isInTransaction()) {
        Sql.execute(raw, "SAVEPOINT " + savepoint(level));
        levels.set(level, Undoing.SAVEPOINT);
      } else {
        setAutoCommit(false);
        levels.set(level, Undoing.TRANSACTION);
      }
    }
  }

  /** For a write that may change rows with a single statement, and then needs no savepoint. */
  void beginUnlessOpen() throws SQLException {
    if (levels.size() > 1 || !isInTransaction()) {
      begin();
    }
  }

  private static String savepoint(int level) {
    return level == 0 ? SAVEPOINT : SAVEPOINT + "_" + level;
  }

  /** Does work for its side effects alone, within a write, and takes back what it has changed. */
  void rehearse(Work work) throws SQLException {
    String savepoint = savepoint(levels.size());
    Sql.execute(raw, "SAVEPOINT " + savepoint);
    work.run();
    Sql.execute(raw, "ROLLBACK TO SAVEPOINT " + savepoint);
  }

  boolean isInTransaction() throws SQLException {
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

  private <T> T undoingOnFailure(int level, Context.Loader<T> work) throws SQLException {
    try {
      T result = work.load();
      if (levels.get(level) == Undoing.TRANSACTION && !dialect.commitsWhenAutoCommitResumes()) {

        raw.commit();
      }
      return result;
    } catch (SQLException | RuntimeException | Error e) {
      try {
        undo(level);
      } catch (SQLException failed) {
        // After a deadlock the server has rolled back everything, the savepoint too.
        e.addSuppressed(failed);
      }
      throw e;
    }
  }

  private void undo(int level) throws SQLException {
    Undoing undoing = levels.get(level);
    if (undoing == Undoing.SAVEPOINT) {
      Sql.execute(raw, "ROLLBACK TO SAVEPOINT " + savepoint(level));
    } else if (undoing == Undoing.TRANSACTION) {
      dialect.sessions().rollBack(raw);
      setAutoCommit(true);
    }
  }
}
