package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Sql;
import dev.cipolla.dialect.StandardCatalogTable;
import dev.cipolla.error.Errors;
import dev.cipolla.schema.Names;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The catalog table on MySQL. SHOW CREATE TABLE gives its id (the comment) and its newest revision
 * (the AUTO_INCREMENT counter), and sees past the snapshot of an open transaction. Revisions are
 * only appended, so the shared lock that it takes to read one holds up no writer.
 */
final class MySqlCatalogTable extends StandardCatalogTable {
  private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=(\\d+)");
  private static final Pattern ID = Pattern.compile("COMMENT 'catalog (\\w+)'");
  private static final Pattern VIEW = Pattern.compile("CREATE (ALGORITHM|DEFINER|VIEW)\\b");
  private static final int DENIED = 1142;
  private static final int NOT_LOCKED = 1100;
  private static final String LOCK_NAME = "CONCAT('cipolla ', SHA1(?))";

  @Override
  public String table(String database) {
    return MySqlSchemas.qualified(database, Names.CATALOG);
  }

  @Override
  public Optional<Stamp> stamp(Connection raw, String database) throws SQLException {
    Optional<String> shown = definition(raw, table(database));
    if (shown.isEmpty()) {
      return Optional.empty();
    }
    String sql = shown.get();
    if (!sql.contains(") ENGINE=")) {
      // The session's ANSI mode hides table options.
      try (ChangeSupport.Scope mode = MySqlChanges.set(raw, Map.of("sql_mode", "''"))) {
        sql = definition(raw, table(database)).orElse("");
      }
    }
    Matcher id = ID.matcher(sql);
    Matcher counter = COUNTER.matcher(sql);
    return Optional.of(
        new Stamp(
            id.find() ? id.group(1) : "",
            counter.find() ? Long.parseLong(counter.group(1)) - 1 : 0));
  }

  @Override
  public String qualified(String database, String table) {
    return MySqlSchemas.qualified(database, table);
  }

  @Override
  public Optional<String> outline(Connection raw, String database, String table)
      throws SQLException {
    try {
      return definitionOrColumns(raw, qualified(database, table))
          .map(sql -> COUNTER.matcher(sql).replaceFirst(""));
    } catch (SQLException e) {
      return absent(raw, e);
    }
  }

  @Override
  public Optional<Shape> viewIn(String outline, Syntax syntax) throws SQLException {
    if (!VIEW.matcher(outline).lookingAt()) {
      return Optional.empty();
    }
    // In every mode the server writes strings in single quotes, with backslashes.
    return Shape.split(outline, new Syntax(syntax.language(), syntax.version(), true, true, false))
        .stream()
        .findFirst();
  }

  @Override
  public boolean showsDefinition(Connection raw, String database, String table)
      throws SQLException {
    return outline(raw, database, table).filter(sql -> sql.startsWith("CREATE ")).isPresent();
  }

  @Override
  public boolean isBaseTable(Connection raw, String database, String table) throws SQLException {
    return Sql.column(
            raw,
            "SELECT table_type FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
            database,
            table)
        .contains("BASE TABLE");
  }

  /** A user with grants on some columns is shown those, and no definition. */
  private static Optional<String> definitionOrColumns(Connection raw, String table)
      throws SQLException {
    try {
      return definition(raw, table);
    } catch (SQLException e) {
      if (e.getErrorCode() != DENIED) {
        throw e;
      }
      return Optional.of(Sql.rows(raw, "SHOW COLUMNS FROM " + table).toString());
    }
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
    String lock = newest(raw);
    List<Revision> found = select(raw, database, "WHERE revision = " + stamp.revision() + lock);
    if (found.isEmpty()
        && lock.isEmpty()
        && stamp.revision() > 0
        && new MySqlSessions(false).isInTransaction(raw)) {
      throw Errors.retry("The catalog has changed since this transaction began");
    }
    return (found.isEmpty()
            ? select(raw, database, "ORDER BY revision DESC LIMIT 1" + lock)
            : found)
        .stream().findFirst();
  }

  /** A replica deletes old revisions without regard to locks, and would have to wait for one. */
  @Override
  public String newest(Connection raw) throws SQLException {
    boolean replica = !Set.of("0", "OFF").contains(Sql.column(raw, "SELECT @@read_only").get(0));
    return replica ? "" : " LOCK IN SHARE MODE";
  }

  @Override
  public String spelling(String name) {
    return name;
  }

  @Override
  public boolean locksToRead() {
    return true;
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
