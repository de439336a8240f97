package dev.cipolla.databases.oracle;

import dev.cipolla.dialect.Sql;
import dev.cipolla.dialect.StandardCatalogTable;
import dev.cipolla.error.Errors;
import dev.cipolla.schema.Names;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.stream.Stream;

/** The catalog table on Oracle. Its lock is a user lock, which outlasts commits. */
final class OracleCatalogTable extends StandardCatalogTable {
  private static final int NO_TABLE = 942;
  private static final int NAME_TAKEN = 955;
  private static final int NOT_COMPILED = 6550;
  private static final int LOCK_NUMBERS = 1 << 30;
  private static final int GRANTED = 0;
  private static final int ALREADY_HELD = 4;

  @Override
  public String table(String database) {
    return OracleSchemas.quote(database) + "." + Names.CATALOG;
  }

  @Override
  public Optional<Stamp> stamp(Connection raw, String database) throws SQLException {
    try {
      return Sql.rows(raw, "SELECT MAX(id), NVL(MAX(revision), 0) FROM " + table(database)).stream()
          .map(row -> new Stamp(row.get(0), Long.parseLong(row.get(1))))
          .findFirst();
    } catch (SQLException e) {
      if (e.getErrorCode() != NO_TABLE) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public Optional<Revision> read(Connection raw, String database, Stamp stamp) throws SQLException {
    return select(
            raw, database, "WHERE revision = (SELECT MAX(revision) FROM " + table(database) + ")")
        .stream()
        .findFirst();
  }

  @Override
  public String qualified(String database, String table) {
    return OracleSchemas.quote(database) + "." + OracleSchemas.quote(table);
  }

  /**
   * A statement that names a missing table reaches a public synonym, whose table may be protected.
   */
  @Override
  public Optional<String> outline(Connection raw, String database, String table)
      throws SQLException {
    Optional<String> own = super.outline(raw, database, table);
    return own.isPresent()
        ? own
        : super.outline(raw, "PUBLIC", table)
            .filter(columns -> Stream.of(columns.split("\\s")).anyMatch(Names::isMarker));
  }

  @Override
  public void create(Connection raw, String database) throws SQLException {
    try {
      Sql.execute(
          raw,
          "CREATE TABLE "
              + table(database)
              + " (revision NUMBER(18) PRIMARY KEY, id VARCHAR2(16) DEFAULT '"
              + Names.random(16)
              + "' NOT NULL, sealed BLOB NOT NULL)");
    } catch (SQLException e) {
      if (e.getErrorCode() != NAME_TAKEN) {
        throw e;
      }
    }
  }

  @Override
  public boolean lock(Connection raw, String database, int waitSeconds) throws SQLException {
    int status =
        call(
            raw,
            "REQUEST(id => "
                + number(database)
                + ", lockmode => SYS.DBMS_LOCK.X_MODE, timeout => "
                + waitSeconds
                + ", release_on_commit => FALSE)");
    return status == GRANTED || status == ALREADY_HELD;
  }

  @Override
  public void unlock(Connection raw, String database) throws SQLException {
    call(raw, "RELEASE(id => " + number(database) + ")");
  }

  private static int number(String database) {
    return Math.floorMod((Names.CATALOG + database).hashCode(), LOCK_NUMBERS);
  }

  private static int call(Connection raw, String function) throws SQLException {
    try (CallableStatement call =
        Sql.prepareCall(raw, "BEGIN ? := SYS.DBMS_LOCK." + function + "; END;")) {
      call.registerOutParameter(1, Types.INTEGER);
      call.execute();
      return call.getInt(1);
    } catch (SQLException e) {
      throw e.getErrorCode() != NOT_COMPILED
          ? e
          : Errors.refusal(
              "to change its catalog without a lock",
              "Have SYS run GRANT EXECUTE ON DBMS_LOCK for this user.");
    }
  }

  @Override
  public boolean hasColumn(Connection raw, String database, String table, String column)
      throws SQLException {
    return !Sql.column(
            raw,
            "SELECT 1 FROM all_tab_cols WHERE owner = ? AND table_name = ? AND column_name = ?",
            database,
            table,
            column)
        .isEmpty();
  }
}
