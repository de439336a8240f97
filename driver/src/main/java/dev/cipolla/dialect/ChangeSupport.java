package dev.cipolla.dialect;

import dev.cipolla.error.Errors;
import dev.cipolla.schema.Column;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What changing a table under live traffic needs from the database. */
public interface ChangeSupport {
  /** Puts the session's settings back. */
  @FunctionalInterface
  interface Scope extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  /**
   * Readies the session for DDL in the default mode that waits so long for a table.
   *
   * @param internal true for the driver's own steps, which take the stored rows as they are
   */
  Scope forDefinitions(Connection raw, int lockSeconds, boolean internal) throws SQLException;

  /** Readies the session for copying values: it is in UTC, and waits briefly for rows. */
  Scope forBackfill(Connection raw) throws SQLException;

  /** How long the application's own DDL would wait for a table. */
  Duration patience(Connection raw) throws SQLException;

  /** False while the session lets foreign keys go unchecked. */
  boolean checksForeignKeys(Connection raw) throws SQLException;

  /** True for a lock timeout or deadlock, after which the same statement may succeed. */
  boolean isContention(SQLException error);

  /** Whether a key can move to other columns while foreign keys refer to it. */
  boolean movesReferencedKeys();

  /** Whether a column must be renamed in a statement that adds no column and rebuilds nothing. */
  default boolean renamesAlone() {
    return false;
  }

  /** Whether an INSERT that leaves this marker out can succeed, as under IGNORE. */
  default boolean isWeakMarker(Column marker) {
    return false;
  }

  /** Keeps other sessions out where {@link #movesReferencedKeys} is false. */
  Scope alone(Connection raw) throws SQLException;

  /** The triggers that an UPDATE of the table fires. */
  List<String> updateTriggers(Connection raw, String table) throws SQLException;

  /**
   * Refuses if an UPDATE of the table that only rewrites cells would fire a trigger on the server.
   */
  default void requireNoTriggers(Connection raw, String table) throws SQLException {
    List<String> triggers = updateTriggers(raw, table);
    if (!triggers.isEmpty()) {
      throw Errors.refusal(
          "to rewrite the rows of " + table + ", which would fire the trigger " + triggers.get(0),
          "Drop the trigger first, and create it again afterwards.");
    }
  }

  /** For such an UPDATE, which the stand-ins of the catalog's triggers then let pass. */
  default Scope withoutTriggers(Connection raw, String table) throws SQLException {
    requireNoTriggers(raw, table);
    return () -> {};
  }

  /** What to select to get a plain column's value with all its digits. */
  String exact(String column, SqlType type);

  /**
   * SQL that strips a cell's sealing layer, with one placeholder for the key, if the server can.
   */
  Optional<String> unseal(String cell);

  /** What follows ORDER BY to lock the first rows that nobody else has locked. */
  default String lockFirst(int rows) {
    return "LIMIT " + rows + " FOR UPDATE SKIP LOCKED";
  }

  /** The same change with writers kept waiting, if the error may have come from their writes. */
  Optional<Alteration> withoutWriters(Alteration change, SQLException error);

  /** Commits the open transaction, and lets each statement commit by itself. */
  default Scope committing(Connection raw) throws SQLException {
    boolean before = raw.getAutoCommit();
    Sql.execute(raw, "COMMIT");
    raw.setAutoCommit(true);
    return () -> raw.setAutoCommit(before);
  }

  /** Whether the change is part of an open transaction, which its steps must leave open. */
  default boolean isEnclosed(Connection raw) throws SQLException {
    return false;
  }
}
