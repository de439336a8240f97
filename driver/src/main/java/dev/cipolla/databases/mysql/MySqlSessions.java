package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Sessions of MySQL, or with {@code mySql} false of MariaDB. */
record MySqlSessions(boolean mySql) implements SessionDialect {
  private static final int NO_SUCH_SAVEPOINT = 1305;

  @Override
  public boolean isInTransaction(Connection raw) throws SQLException {
    // Outside a transaction, a savepoint ends with its own statement.
    Sql.execute(raw, "SAVEPOINT cipolla_probe");
    try {
      Sql.execute(raw, "RELEASE SAVEPOINT cipolla_probe");
      return true;
    } catch (SQLException e) {
      if (e.getErrorCode() != NO_SUCH_SAVEPOINT) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public boolean autoCommits(Connection raw) throws SQLException {
    return Sql.column(raw, "SELECT @@autocommit + 0 LIMIT 1").get(0).equals("1");
  }

  @Override
  public void setAutoCommits(Connection raw, boolean on) throws SQLException {
    Sql.execute(raw, "SET autocommit = " + (on ? 1 : 0));
  }

  @Override
  public void rollBack(Connection raw) throws SQLException {
    Sql.execute(raw, "ROLLBACK AND NO CHAIN NO RELEASE");
  }

  @Override
  public boolean locksMatchesOnly(Connection raw) throws SQLException {
    return raw.getTransactionIsolation() <= Connection.TRANSACTION_READ_COMMITTED;
  }

  @Override
  public boolean hasDiagnostics() {
    return true;
  }

  @Override
  public List<Condition> conditions(Connection raw) throws SQLException {
    return Sql.rows(raw, "SHOW WARNINGS").stream()
        .map(row -> new Condition(row.get(0), Integer.parseInt(row.get(1)), row.get(2)))
        .toList();
  }

  @Override
  public boolean followsHints() {
    return mySql;
  }

  @Override
  public boolean locksSkippedRows() {
    return !mySql;
  }

  @Override
  public boolean programsChangeSettings(Connection raw) throws SQLException {
    return MySqlSettings.areSetByPrograms(raw);
  }
}
