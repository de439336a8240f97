package dev.cipolla.routine;

import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Names;
import dev.cipolla.sql.Tokens;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Lets a CALL take back its work when the driver has to give it up midway. No handler of the
 * procedure expects such an error, so half of the work would otherwise stay, or wait in an open
 * transaction for the connection's next user. What the procedure itself has committed stays.
 */
final class CallTransaction {
  /** What holds the writes since the call began, or since its last COMMIT. */
  private enum Holder {
    NOTHING,
    /** A savepoint in the caller's transaction. */
    SAVEPOINT,
    /** A transaction that began within the procedure. */
    PROCEDURE,
    /** A transaction that stands for auto-commit, and is committed when the call ends. */
    DRIVER
  }

  private static final String ROLLED_BACK = "40001";

  private final Runner runner;
  private final Connection raw;
  private final SessionDialect sessions;
  private final String savepoint = "cipolla_call_" + Names.random(8);
  private Holder holder = Holder.NOTHING;
  private boolean callersHasEnded;
  private boolean flagWasOn;

  CallTransaction(Runner runner) {
    this.runner = runner;
    this.raw = runner.raw();
    this.sessions = runner.dialect().sessions();
  }

  void beforeWrite() throws SQLException {
    if (holder != Holder.NOTHING) {
      return;
    } else if (!sessions.isInTransaction(raw)) {
      flagWasOn = raw.getAutoCommit();
      setAutoCommit(false);
      holder = Holder.DRIVER;
    } else if (callersHasEnded) {
      holder = Holder.PROCEDURE;
    } else {
      execute("SAVEPOINT " + savepoint);
      holder = Holder.SAVEPOINT;
    }
  }

  /** Call before the procedure's own COMMIT, SAVEPOINT or the like. */
  void before(String sql) throws SQLException {
    Tokens tokens = Tokens.of(sql, runner.dialect().syntax());
    tokens.until("SAVEPOINT", "TO");
    if (tokens.atEnd()) {
      keep();
      callersHasEnded = true;
    } else {
      beforeWrite();
      commitIfAutomatic();
    }
  }

  /** Call before what may end a transaction unseen, and so must find auto-commit as it was. */
  void commitIfAutomatic() throws SQLException {
    if (holder == Holder.DRIVER) {
      keep();
    }
  }

  /** Whether the error has cost the call writes that auto-commit would have kept. */
  boolean isLostBy(SQLException error) {
    return holder == Holder.DRIVER && ROLLED_BACK.equals(error.getSQLState());
  }

  void keep() throws SQLException {
    Holder last = holder;
    holder = Holder.NOTHING;
    if (last == Holder.DRIVER) {
      setAutoCommit(true);
    }
  }

  void undo(Throwable cause) {
    try {
      boolean undone = holder == Holder.NOTHING && !callersHasEnded;
      if (holder == Holder.SAVEPOINT) {
        undone = returnToSavepoint(cause);
      }
      if (!undone) {
        sessions.rollBack(raw);
      }
      keep();
    } catch (SQLException failed) {
      cause.addSuppressed(failed);
    }
  }

  /** The procedure may have returned to an earlier savepoint, which removes this one. */
  private boolean returnToSavepoint(Throwable cause) {
    try {
      execute("ROLLBACK TO SAVEPOINT " + savepoint);
      return true;
    } catch (SQLException gone) {
      cause.addSuppressed(gone);
      return false;
    }
  }

  private void setAutoCommit(boolean on) throws SQLException {
    if (flagWasOn) {
      raw.setAutoCommit(on);
    } else {
      sessions.setAutoCommits(raw, on);
    }
  }

  private void execute(String sql) throws SQLException {
    dev.cipolla.dialect.Sql.execute(raw, sql);
  }
}
