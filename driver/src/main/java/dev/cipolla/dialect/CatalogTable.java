package dev.cipolla.dialect;

import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The reserved table that holds the sealed catalog, one row for each revision. */
public interface CatalogTable {
  /** The table that exists only while a copy into the database is unfinished. */
  String JOURNAL = "cipolla_copy";

  /**
   * What identifies a catalog's state.
   *
   * @param id random, so that a database that was dropped and made again is told apart
   * @param revision no stored revision is higher
   */
  record Stamp(String id, long revision) {
    public boolean isNoLaterThan(Stamp other) {
      return id.equals(other.id) && revision <= other.revision;
    }
  }

  record Revision(long number, byte[] sealed) {}

  /** Nothing if there is no catalog table. It neither begins a transaction nor keeps a lock. */
  Optional<Stamp> stamp(Connection raw, String database) throws SQLException;

  /** False also where this user may not see it. */
  boolean exists(Connection raw, String database) throws SQLException;

  /** The newest committed revision, whatever the snapshot of the connection's transaction. */
  Optional<Revision> read(Connection raw, String database, Stamp stamp) throws SQLException;

  /** The revisions with these numbers and those between them, in order. */
  List<Revision> between(Connection raw, String database, long first, long last)
      throws SQLException;

  /** Whether reading in a transaction locks rows until that ends. */
  default boolean locksToRead() {
    return false;
  }

  /**
   * A text that holds the names of a table's or view's columns, and changes with its definition. It
   * is cheap, and starts no snapshot. Nothing if there is no such table that this user can see.
   */
  Optional<String> outline(Connection raw, String database, String table) throws SQLException;

  /** The definition of a view, if the outline is one. */
  default Optional<Shape> viewIn(String outline, Syntax syntax) throws SQLException {
    return Optional.empty();
  }

  /** The name that the server gives a table which was created without quotes. */
  default String spelling(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  /** False if the user is shown only a part of the table's definition. */
  default boolean showsDefinition(Connection raw, String database, String table)
      throws SQLException {
    return true;
  }

  /** False for a view, and for a name that nothing has. */
  boolean isBaseTable(Connection raw, String database, String table) throws SQLException;

  void create(Connection raw, String database) throws SQLException;

  /** Fails if that revision exists. */
  void append(Connection raw, String database, Revision revision) throws SQLException;

  /** Deletes older revisions. Unless {@code all} is set, it leaves those that a reader holds. */
  void purge(Connection raw, String database, long newest, boolean all) throws SQLException;

  /** Takes the lock on changes, which the server frees when the connection ends. */
  boolean lock(Connection raw, String database, int waitSeconds) throws SQLException;

  void unlock(Connection raw, String database) throws SQLException;

  /** Whether a table has this physical column now, whatever the snapshot. */
  boolean hasColumn(Connection raw, String database, String table, String column)
      throws SQLException;

  /** True for the error of a session that has locked other tables, and so may read no more. */
  default boolean isShutOut(SQLException error) {
    return false;
  }

  /** Whether the connection reads from a snapshot, which may lack the newest revisions. */
  default boolean mayLag(Connection raw) throws SQLException {
    return false;
  }
}
