package dev.cipolla.databases.oracle;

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

/** Changes on Oracle, where each step of DDL commits by itself. */
final class OracleChanges implements ChangeSupport {
  /** A busy resource, a deadlock, and the two timeouts of a wait. */
  private static final Set<Integer> CONTENTION = Set.of(54, 60, 4021, 30006);

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Only a privileged user can read the session's timeout, so it goes back to the default. */
  @Override
  public Scope forDefinitions(Connection raw, int lockSeconds, boolean checkForeignKeys)
      throws SQLException {
    String set = "ALTER SESSION SET DDL_LOCK_TIMEOUT = ";
    Sql.execute(raw, set + lockSeconds);
    return () -> Sql.execute(raw, set + 0);
  }

  @Override
  public Scope forBackfill(Connection raw) {
    return () -> {};
  }

  @Override
  public Duration patience(Connection raw) {
    return PATIENCE;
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

  /** No lock on a table outlasts DDL. A foreign key is validated when it is put back. */
  @Override
  public Scope alone(Connection raw) {
    return () -> {};
  }

  @Override
  public List<String> updateTriggers(Connection raw, String table) throws SQLException {
    return Sql.column(
        raw,
        "SELECT trigger_name FROM all_triggers WHERE table_owner = ? AND table_name = ? AND status = 'ENABLED' AND triggering_event LIKE '%UPDATE%'",
        OracleSchemas.schema(raw),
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

  /**
   * A row limit cannot go with FOR UPDATE, but SKIP LOCKED locks only the rows that are fetched.
   */
  @Override
  public String lockFirst(int rows) {
    return "FOR UPDATE SKIP LOCKED";
  }

  @Override
  public Optional<Alteration> withoutWriters(Alteration change, SQLException error) {
    return Optional.empty();
  }
}
