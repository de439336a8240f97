package dev.cipolla.dialect;

import dev.cipolla.schema.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The catalog table on MySQL. SHOW CREATE TABLE gives its id (the comment) and its newest revision
 * (the AUTO_INCREMENT counter), and sees past the snapshot of an open transaction. Revisions are
 * only appended, so the shared lock that a transaction takes to read one holds up no writer.
 */
final class MySqlCatalogTable extends StandardCatalogTable {
  private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=(\\d+)");
  private static final Pattern ID = Pattern.compile("COMMENT 'catalog (\\w+)'");
  private static final int NOT_LOCKED = 1100;
  private static final String LOCK_NAME = "CONCAT('cipolla ', SHA1(?))";

  @Override
  String table(String database) {
    return MySqlSchemas.qualified(database, Names.CATALOG);
  }

  @Override
  public Optional<Stamp> stamp(Connection raw, String database) throws SQLException {
    Optional<String> shown = definition(raw, table(database));
    if (shown.isEmpty()) {
      return Optional.empty();
    }
    Matcher id = ID.matcher(shown.get());
    Matcher counter = COUNTER.matcher(shown.get());
    long revision;
    if (counter.find()) {
      revision = Long.parseLong(counter.group(1)) - 1;
    } else {
      // The table is empty, or the session's ANSI mode hides table options.
      revision =
          Long.parseLong(
              Sql.column(
                      raw,
                      "SELECT COALESCE(MAX(revision), 0) FROM "
                          + table(database)
                          + " LOCK IN SHARE MODE")
                  .get(0));
    }
    return Optional.of(new Stamp(id.find() ? id.group(1) : "", revision));
  }

  private static Optional<String> definition(Connection raw, String table) throws SQLException {
    try {
      return Optional.of(Sql.rows(raw, "SHOW CREATE TABLE " + table).get(0).get(1));
    } catch (SQLException e) {
      if (e.getErrorCode() == MySqlSchemas.NO_SUCH_TABLE
          || e.getErrorCode() == MySqlSchemas.NO_SUCH_DATABASE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public Optional<Revision> read(Connection raw, String database, Stamp stamp) throws SQLException {
    Optional<Revision> exact =
        select(raw, database, "WHERE revision = " + stamp.revision() + " LOCK IN SHARE MODE");
    return exact.isPresent()
        ? exact
        : select(raw, database, "ORDER BY revision DESC LIMIT 1 LOCK IN SHARE MODE");
  }

  @Override
  public void create(Connection raw, String database) throws SQLException {
    Sql.execute(
        raw,
        "CREATE TABLE IF NOT EXISTS "
            + table(database)
            + " (revision BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY COMMENT 'catalog "
            + Names.random(16)
            + "', sealed LONGBLOB NOT NULL) ENGINE=InnoDB");
  }

  @Override
  public boolean lock(Connection raw, String database, int waitSeconds) throws SQLException {
    return Sql.column(raw, "SELECT GET_LOCK(" + LOCK_NAME + ", " + waitSeconds + ")", database)
        .get(0)
        .equals("1");
  }

  @Override
  public void unlock(Connection raw, String database) throws SQLException {
    Sql.column(raw, "SELECT RELEASE_LOCK(" + LOCK_NAME + ")", database);
  }

  @Override
  public boolean hasColumn(Connection raw, String database, String table, String column)
      throws SQLException {
    return definition(raw, MySqlSchemas.qualified(database, table))
        .filter(sql -> sql.contains(column))
        .isPresent();
  }

  @Override
  public boolean isShutOut(SQLException error) {
    return error.getErrorCode() == NOT_LOCKED;
  }
}
