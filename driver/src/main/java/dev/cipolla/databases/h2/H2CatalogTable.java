package dev.cipolla.databases.h2;

import dev.cipolla.dialect.Sql;
import dev.cipolla.dialect.StandardCatalogTable;
import dev.cipolla.schema.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The catalog table on H2. Its lock is a row that names a session, and lapses with that. */
final class H2CatalogTable extends StandardCatalogTable {
  private static final String DUPLICATE = "23505";
  private static final long POLL_MILLIS = 50;

  @Override
  public String table(String database) {
    return H2Schemas.quote(database) + "." + Names.CATALOG;
  }

  @Override
  public String qualified(String database, String table) {
    return H2Schemas.quote(database) + "." + H2Schemas.quote(table);
  }

  private static String lockTable(String database) {
    return H2Schemas.quote(database) + "." + Names.LOCK;
  }

  @Override
  public Optional<Stamp> stamp(Connection raw, String database) throws SQLException {
    try {
      List<String> row =
          Sql.rows(raw, "SELECT MAX(id), COALESCE(MAX(revision), 0) FROM " + table(database))
              .get(0);
      return Optional.of(new Stamp(row.get(0), Long.parseLong(row.get(1))));
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("42S")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public Optional<Revision> read(Connection raw, String database, Stamp stamp) throws SQLException {
    return select(raw, database, "ORDER BY revision DESC FETCH FIRST ROW ONLY").stream()
        .findFirst();
  }

  @Override
  public void create(Connection raw, String database) throws SQLException {
    Sql.execute(
        raw,
        "CREATE TABLE IF NOT EXISTS "
            + table(database)
            + " (revision BIGINT CONSTRAINT cipolla_catalog_key PRIMARY KEY, id VARCHAR(16) DEFAULT '"
            + Names.random(16)
            + "' NOT NULL, sealed VARBINARY NOT NULL)");
  }

  @Override
  public boolean lock(Connection raw, String database, int waitSeconds) throws SQLException {
    String table = lockTable(database);
    Sql.execute(
        raw,
        "CREATE GLOBAL TEMPORARY TABLE IF NOT EXISTS "
            + table
            + " (id INT CONSTRAINT cipolla_lock_key PRIMARY KEY, holder INT)");
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(waitSeconds);
    do {
      try {
        Sql.execute(
            raw,
            "DELETE FROM "
                + table
                + " WHERE holder NOT IN (SELECT session_id FROM information_schema.sessions)");
        Sql.execute(raw, "INSERT INTO " + table + " VALUES (1, SESSION_ID())");
        return true;
      } catch (SQLException e) {
        if (!DUPLICATE.equals(e.getSQLState())) {
          throw e;
        }
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
    } while (System.nanoTime() < deadline);
    return false;
  }

  @Override
  public void unlock(Connection raw, String database) throws SQLException {
    Sql.execute(raw, "DELETE FROM " + lockTable(database) + " WHERE holder = SESSION_ID()");
  }

  @Override
  public boolean hasColumn(Connection raw, String database, String table, String column)
      throws SQLException {
    return !Sql.column(
            raw,
            "SELECT 1 FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND column_name = ?",
            database,
            table,
            column)
        .isEmpty();
  }
}
