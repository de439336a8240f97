package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Changes on PostgreSQL. An application's definition is part of a transaction and waits for locks
 * as it would without Cipolla. A command commits each of its steps, and waits only briefly.
 */
final class PgChanges implements ChangeSupport {
  private static final Set<String> CONTENTION = Set.of("55P03", "40P01");

  private static Scope waiting(Connection raw, int seconds) throws SQLException {
    if (PgSession.inTransaction(raw)) {
      return () -> {};
    }
    String before = Sql.column(raw, "SHOW lock_timeout").get(0);
    Sql.execute(raw, "SET lock_timeout = '" + seconds + "s'");
    return () -> Sql.column(raw, "SELECT set_config('lock_timeout', ?, false)", before);
  }

  @Override
  public Scope forDefinitions(Connection raw, int lockSeconds, boolean internal)
      throws SQLException {
    return waiting(raw, lockSeconds);
  }

  @Override
  public Scope forBackfill(Connection raw) throws SQLException {
    return waiting(raw, 1);
  }

  @Override
  public Duration patience(Connection raw) throws SQLException {
    return PgSession.inTransaction(raw) ? Duration.ZERO : Duration.ofMinutes(1);
  }

  @Override
  public boolean isEnclosed(Connection raw) throws SQLException {
    return PgSession.inTransaction(raw);
  }

  @Override
  public Scope committing(Connection raw) {
    return () -> {};
  }

  @Override
  public boolean checksForeignKeys(Connection raw) {
    return true;
  }

  @Override
  public boolean isContention(SQLException error) {
    return CONTENTION.contains(String.valueOf(error.getSQLState()));
  }

  @Override
  public boolean movesReferencedKeys() {
    return true;
  }

  @Override
  public Scope alone(Connection raw) {
    return () -> {};
  }

  @Override
  public List<String> updateTriggers(Connection raw, String table) throws SQLException {
    return PgSession.column(
        raw,
        "SELECT tgname FROM pg_trigger WHERE tgrelid = to_regclass(?) AND NOT tgisinternal AND tgenabled <> 'D' AND tgtype & 16 <> 0",
        PgNames.quote(table));
  }

  @Override
  public void requireNoTriggers(Connection raw, String table) throws SQLException {
    if (PgSession.holds(raw, "row_security_active(?)", PgNames.quote(table))) {
      throw Errors.refusal(
          "to rewrite the rows of " + table + ", some of which row security may hide",
          "Connect as the table's owner, without FORCE ROW LEVEL SECURITY.");
    }
    ChangeSupport.super.requireNoTriggers(raw, table);
  }

  @Override
  public String exact(String column, SqlType type) {
    return column;
  }

  @Override
  public Optional<String> unseal(String cell) {
    return Optional.empty();
  }

  @Override
  public Optional<Alteration> withoutWriters(Alteration change, SQLException error) {
    return Optional.empty();
  }
}
