package dev.cipolla.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** How to ask a database about one session: its transaction, its warnings and its variables. */
public interface SessionDialect {
  /** For a database whose sessions are as JDBC reports them. */
  SessionDialect STANDARD = new SessionDialect() {};

  /** One line of SHOW WARNINGS. */
  record Condition(String level, int code, String message) {}

  /** Whether a statement's changes would be left uncommitted, which SQL can bring about too. */
  default boolean isInTransaction(Connection raw) throws SQLException {
    return !raw.getAutoCommit();
  }

  /** Auto-commit as the server has it, which SQL can change without JDBC's knowledge. */
  default boolean autoCommits(Connection raw) throws SQLException {
    return raw.getAutoCommit();
  }

  /** Sets what {@link #autoCommits} gives, and leaves JDBC's flag alone if the two can differ. */
  default void setAutoCommits(Connection raw, boolean on) throws SQLException {
    raw.setAutoCommit(on);
  }

  /** Rolls back and does no more, whatever the session has asked to happen after a transaction. */
  default void rollBack(Connection raw) throws SQLException {
    raw.rollback();
  }

  /** Whether the session's isolation level keeps locks on matching rows alone. */
  default boolean locksMatchesOnly(Connection raw) throws SQLException {
    return false;
  }

  /** Whether, at such a level, the rows that OFFSET skips stay locked too. */
  default boolean locksSkippedRows() {
    return true;
  }

  /** Whether the session keeps its last statement's warnings for SQL to ask about. */
  default boolean hasDiagnostics() {
    return false;
  }

  /** The last statement's warnings, if {@link #hasDiagnostics}. Asking leaves them in place. */
  default List<Condition> conditions(Connection raw) throws SQLException {
    return List.of();
  }

  /** Whether a function or trigger may change a setting that the driver follows. */
  default boolean programsChangeSettings(Connection raw) throws SQLException {
    return false;
  }

  /** Whether optimizer hints can set variables and a time limit. */
  default boolean followsHints() {
    return false;
  }
}
