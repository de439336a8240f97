package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.Sql;
import dev.cipolla.dialect.StandardCatalogTable;
import dev.cipolla.schema.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * The catalog table of one schema. An error would abort the application's transaction, so each
 * question first makes sure that it cannot fail.
 */
final class PgCatalogTable extends StandardCatalogTable {
  private static final String SNAPSHOT =
      "current_setting('transaction_isolation') IN ('repeatable read', 'serializable')";
  private static final String LOCK_KEY = "(hashtext('" + Names.CATALOG + "'), hashtext(?))";
  private static final Duration POLL = Duration.ofMillis(50);

  /** Finds a table in a schema, and for the session's own also further along its path. */
  private static final String FOUND =
      "COALESCE(to_regclass(?), CASE WHEN current_schema() = ? THEN to_regclass(?) END)";

  @Override
  public String table(String database) {
    return qualified(database, Names.CATALOG);
  }

  @Override
  public String qualified(String database, String table) {
    return PgNames.quote(database) + "." + PgNames.quote(table);
  }

  @Override
  public String spelling(String name) {
    return name;
  }

  @Override
  public Optional<Stamp> stamp(Connection raw, String database) throws SQLException {
    return PgSession.aside(
        raw,
        () -> {
          if (!isBaseTable(raw, database, Names.CATALOG)) {
            return Optional.empty();
          }
          List<List<String>> newest =
              Sql.rows(
                  raw,
                  "SELECT id, revision FROM "
                      + table(database)
                      + " ORDER BY revision DESC LIMIT 1");
          return Optional.of(
              newest.isEmpty()
                  ? new Stamp(emptyId(raw, database), 0)
                  : new Stamp(newest.get(0).get(0), Long.parseLong(newest.get(0).get(1))));
        });
  }

  private String emptyId(Connection raw, String database) throws SQLException {
    String written =
        Sql.column(
                raw,
                "SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = to_regclass(?)",
                table(database))
            .stream()
            .findFirst()
            .orElse("");
    return written.replaceAll("^'|'.*", "");
  }

  @Override
  public boolean exists(Connection raw, String database) throws SQLException {
    return isBaseTable(raw, database, Names.CATALOG);
  }

  @Override
  public boolean isBaseTable(Connection raw, String database, String table) throws SQLException {
    return PgSession.holds(
        raw,
        "EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ? AND relname = ? AND relkind IN ('r', 'p'))",
        database,
        table);
  }

  @Override
  public Optional<Revision> read(Connection raw, String database, Stamp stamp) throws SQLException {
    return PgSession.aside(
        raw, () -> select(raw, database, "ORDER BY revision DESC LIMIT 1").stream().findFirst());
  }

  @Override
  public List<Revision> between(Connection raw, String database, long first, long last)
      throws SQLException {
    return PgSession.aside(raw, () -> super.between(raw, database, first, last));
  }

  @Override
  public boolean mayLag(Connection raw) throws SQLException {
    return PgSession.inTransaction(raw) && PgSession.holds(raw, SNAPSHOT);
  }

  @Override
  public Optional<String> outline(Connection raw, String database, String table)
      throws SQLException {
    // A row's xmin changes whenever the row does.
    return PgSession.column(
            raw,
            "SELECT concat_ws(E'\\n', c.oid, (SELECT string_agg(attname || ' ' || xmin, E'\\n' ORDER BY attnum) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0),"
                + " (SELECT string_agg(xmin::text, ' ' ORDER BY oid) FROM pg_constraint WHERE conrelid = c.oid), (SELECT string_agg(indexrelid::text, ' ' ORDER BY indexrelid) FROM pg_index WHERE indrelid = c.oid))"
                + " FROM pg_class c WHERE c.oid = (SELECT "
                + FOUND
                + " WHERE NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = ? AND NOT has_schema_privilege(oid, 'USAGE')))",
            qualified(database, table),
            database,
            PgNames.quote(table),
            database)
        .stream()
        .findFirst();
  }

  /** A snapshot may show a definition that has been replaced since. */
  @Override
  public boolean showsDefinition(Connection raw, String database, String table)
      throws SQLException {
    return !PgSession.inTransaction(raw)
        || !PgSession.holds(
            raw,
            SNAPSHOT
                + " AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass(?) AND xmax::text <> '0')",
            qualified(database, table));
  }

  @Override
  public void create(Connection raw, String database) throws SQLException {
    Sql.execute(
        raw,
        "CREATE TABLE IF NOT EXISTS "
            + table(database)
            + " (revision bigint CONSTRAINT cipolla_catalog_key PRIMARY KEY, id text DEFAULT '"
            + Names.random(16)
            + "' NOT NULL, sealed bytea NOT NULL)");
  }

  /** In a transaction the lock lasts until its end, as the change does not show before then. */
  @Override
  public boolean lock(Connection raw, String database, int waitSeconds) throws SQLException {
    String sql =
        "SELECT pg_try_advisory"
            + (PgSession.inTransaction(raw) ? "_xact" : "")
            + "_lock"
            + LOCK_KEY
            + "::text";
    long deadline = System.nanoTime() + Duration.ofSeconds(waitSeconds).toNanos();
    while (!Sql.column(raw, sql, database).get(0).equals("true")) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return true;
  }

  @Override
  public void unlock(Connection raw, String database) throws SQLException {
    // In a transaction this fails if an error has aborted that, even one that nobody reported.
    Sql.column(
        raw,
        PgSession.inTransaction(raw)
            ? "SELECT hashtext(?)"
            : "SELECT pg_advisory_unlock" + LOCK_KEY,
        database);
  }

  @Override
  public boolean hasColumn(Connection raw, String database, String table, String column)
      throws SQLException {
    return PgSession.holds(
        raw,
        "EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = ?)",
        qualified(database, table),
        column);
  }

  @Override
  public boolean isShutOut(SQLException error) {
    return PgSession.ABORTED.equals(error.getSQLState());
  }
}
