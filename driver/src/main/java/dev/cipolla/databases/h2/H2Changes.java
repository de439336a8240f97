package dev.cipolla.databases.h2;

import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Sql;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Changes on H2, which copies a table to alter it. */
final class H2Changes implements ChangeSupport {
  private static final Set<Integer> CONTENTION = Set.of(50200, 40001, 90131);

  @Override
  public Scope forDefinitions(Connection raw, int lockSeconds, boolean internal) {
    return () -> {};
  }

  @Override
  public Scope forBackfill(Connection raw) {
    return () -> {};
  }

  @Override
  public Duration patience(Connection raw) {
    return Duration.ZERO;
  }

  @Override
  public boolean checksForeignKeys(Connection raw) {
    return true;
  }

  @Override
  public boolean isContention(SQLException error) {
    return CONTENTION.contains(error.getErrorCode());
  }

  @Override
  public boolean movesReferencedKeys() {
    return false;
  }

  @Override
  public Scope alone(Connection raw) throws SQLException {
    Sql.execute(raw, "SET EXCLUSIVE 1");
    return () -> Sql.execute(raw, "SET EXCLUSIVE 0");
  }

  @Override
  public List<String> updateTriggers(Connection raw, String table) throws SQLException {
    return Sql.column(
        raw,
        "SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = ? AND event_object_table = ? AND event_manipulation = 'UPDATE'",
        raw.getSchema(),
        table);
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

  @Override
  public String lockFirst(int rows) {
    return "FETCH FIRST " + rows + " ROWS ONLY FOR UPDATE SKIP LOCKED";
  }
}
