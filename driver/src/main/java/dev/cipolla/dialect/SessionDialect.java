package dev.cipolla.dialect;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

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

  /** A value as a user variable holds it. Text without a collation takes the given one. */
  default Value asVariable(Value value, String collation) {
    return value;
  }

  /** SQL that gives a user variable exactly this value, which {@link #asVariable} has made. */
  default String variableValue(Value value) throws SQLException {
    throw Errors.refusal("user variables on this database", "Use parameters.");
  }

  /**
   * A routine, trigger or view on the server.
   *
   * @param name what a statement says to run it: for a trigger, the name of its table
   * @param body empty if this account may not read it
   */
  record Program(String name, Kind kind, String body) {
    public enum Kind {
      PROCEDURE,
      FUNCTION,
      TRIGGER,
      VIEW
    }
  }

  /** Those of a database. Triggers that this account may not see are one, without a name. */
  default List<Program> programs(Connection raw, String database) throws SQLException {
    return List.of();
  }

  /** The words of the server's grammar, in upper case; empty if it does not tell. */
  default Set<String> keywords(Connection raw) throws SQLException {
    return Set.of();
  }

  /** Whether the server finds a syntax error in SQL, which it does not run. */
  default boolean isMalformed(Connection raw, String sql) throws SQLException {
    return false;
  }

  /** Fails as the server would, if it takes no file from a client. */
  default void requireLocalFiles(Connection raw) throws SQLException {}

  /** The error of a LOAD DATA LOCAL that the client or the server does not allow. */
  default SQLException localFilesDisabled() {
    return Errors.refusal("LOAD DATA on this database", "Use INSERT.");
  }

  /** Text as a string in SQL of this syntax. */
  default String stringLiteral(String text, Syntax syntax) {
    String escaped = syntax.backslashEscapes() ? text.replace("\\", "\\\\") : text;
    return "'" + escaped.replace("'", "''") + "'";
  }

  /** The character set of a file that LOAD DATA reads, unless it names one. */
  default String fileCharset(Connection raw) throws SQLException {
    return "utf8";
  }

  /** Whether the session has a temporary table of this quoted name. */
  default boolean isTemporary(Connection raw, String table) throws SQLException {
    return false;
  }

  /** How far the server's own transaction has come. */
  enum Stage {
    NOT_BEGUN,
    OPEN,
    /** After an error, it takes nothing but its end. */
    ABORTED
  }

  /** It takes no round trip. A database that does not tell is taken to have begun. */
  default Stage stage(Connection raw) throws SQLException {
    return Stage.OPEN;
  }

  /** Whether an error ends all work in the transaction, and not only its own statement. */
  default boolean abortsOnError(Connection raw) throws SQLException {
    return false;
  }

  /** Leaves the transaction as an error of the server's would, if {@link #abortsOnError}. */
  default void abort(Connection raw) throws SQLException {}

  /** What every statement gets in a transaction that is {@link Stage#ABORTED}. */
  default SQLException abortedError() {
    return Errors.retry("The transaction has failed");
  }

  /** Whether the statements of one string, or of one batch, succeed or fail together. */
  default boolean runsStringsAtomically() {
    return false;
  }

  /** Whether {@link Dialect#zone} takes no round trip, and so need not be remembered. */
  default boolean reportsZone() {
    return false;
  }
}
