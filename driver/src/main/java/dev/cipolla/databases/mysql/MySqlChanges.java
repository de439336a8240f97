package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.bind.Scope;
import dev.cipolla.schema.Column;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Live changes on MySQL. */
class MySqlChanges implements ChangeSupport {
  private static final String ANY_DATES =
      "CONCAT(REPLACE(REPLACE(REPLACE(@@sql_mode, 'TRADITIONAL', ''), 'NO_ZERO_DATE', ''), 'NO_ZERO_IN_DATE', ''), ',ALLOW_INVALID_DATES')";
  private static final int LOCK_TIMEOUT = 1205;
  private static final int DEADLOCK = 1213;
  private static final int ONLINE_LOG_FULL = 1799;

  @Override
  public Scope forDefinitions(Connection raw, int lockSeconds, boolean internal)
      throws SQLException {
    return set(
        raw,
        Map.of(
            "lock_wait_timeout",
            Integer.toString(lockSeconds),
            "foreign_key_checks",
            internal ? "0" : "@@foreign_key_checks",
            "sql_mode",
            "REPLACE(" + (internal ? ANY_DATES : "@@sql_mode") + ", 'NO_BACKSLASH_ESCAPES', '')"));
  }

  @Override
  public Scope forBackfill(Connection raw) throws SQLException {
    Map<String, String> settings = new HashMap<>(unsealSettings());
    settings.put("time_zone", "'+00:00'");
    settings.put("innodb_lock_wait_timeout", "1");
    settings.put("sql_safe_updates", "0");
    settings.put("sql_mode", "REPLACE(" + ANY_DATES + ", 'PAD_CHAR_TO_FULL_LENGTH', '')");
    Scope restore = set(raw, settings);
    // Rewriting a row's cells is no event for its triggers.
    Scope admitted = MySqlTriggers.letPass(raw);
    return () -> {
      try (restore) {
        admitted.close();
      }
    };
  }

  Map<String, String> unsealSettings() {
    return Map.of("block_encryption_mode", "'aes-256-cbc'");
  }

  /** Sixteen bytes that no row has yet. */
  String newKey() {
    return "UUID_TO_BIN(UUID(), 1)";
  }

  static Scope set(Connection raw, Map<String, String> settings) throws SQLException {
    List<String> names = List.copyOf(settings.keySet());
    List<String> old = Sql.rows(raw, "SELECT @@" + String.join(", @@", names)).get(0);
    StringJoiner change = new StringJoiner(", ", "SET SESSION ", "");
    StringJoiner restore = new StringJoiner(", ", "SET SESSION ", "");
    for (int i = 0; i < names.size(); i++) {
      change.add(names.get(i) + " = " + settings.get(names.get(i)));
      restore.add(
          names.get(i)
              + " = "
              + (old.get(i).matches("\\d+") ? old.get(i) : "'" + old.get(i) + "'"));
    }
    Sql.execute(raw, change.toString());
    return () -> Sql.execute(raw, restore.toString());
  }

  @Override
  public Duration patience(Connection raw) throws SQLException {
    return Duration.ofSeconds(Long.parseLong(Sql.column(raw, "SELECT @@lock_wait_timeout").get(0)));
  }

  @Override
  public boolean checksForeignKeys(Connection raw) throws SQLException {
    return !Sql.column(raw, "SELECT @@foreign_key_checks").get(0).equals("0");
  }

  @Override
  public boolean isContention(SQLException error) {
    return Set.of(LOCK_TIMEOUT, DEADLOCK, ONLINE_LOG_FULL).contains(error.getErrorCode());
  }

  @Override
  public boolean movesReferencedKeys() {
    return true;
  }

  /** Otherwise InnoDB loses track of the foreign keys to that column, and stops enforcing them. */
  @Override
  public boolean renamesAlone() {
    return true;
  }

  @Override
  public boolean isWeakMarker(Column marker) {
    return marker.defaultSql() == null;
  }

  @Override
  public Scope alone(Connection raw) {
    return () -> {};
  }

  @Override
  public List<String> updateTriggers(Connection raw, String table) throws SQLException {
    return Sql.column(
        raw,
        "SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = DATABASE() AND event_object_table = ? AND event_manipulation = 'UPDATE' AND action_statement NOT LIKE ?",
        table,
        MySqlServerRoutines.STAND_IN + ":%");
  }

  @Override
  public String exact(String column, SqlType type) {
    return type.kind() == Kind.FLOAT ? "(" + column + " + 0e0)" : column;
  }

  @Override
  public Optional<String> unseal(String cell) {
    return Optional.of("AES_DECRYPT(SUBSTRING(" + cell + ", 17), ?, LEFT(" + cell + ", 16))");
  }

  /** An online rebuild replays concurrent inserts, even those that failed as duplicates. */
  @Override
  public Optional<Alteration> withoutWriters(Alteration change, SQLException error) {
    if (!Fault.DUPLICATE_KEY.is(error)) {
      return Optional.empty();
    }
    List<String> clauses =
        Stream.concat(change.clauses().stream(), Stream.of("LOCK=SHARED")).toList();
    return Optional.of(
        new Alteration(
            change.before(),
            change.after(),
            change.renames(),
            change.redefined(),
            change.fills(),
            clauses,
            change.rebuild()));
  }

  /** The application may have set autocommit in SQL, of which JDBC knows nothing. */
  @Override
  public Scope committing(Connection raw) throws SQLException {
    Scope inSql = set(raw, Map.of("autocommit", "1"));
    Scope inJdbc = ChangeSupport.super.committing(raw);
    return () -> {
      inJdbc.close();
      inSql.close();
    };
  }

  @Override
  public Scope withoutTriggers(Connection raw, String table) throws SQLException {
    requireNoTriggers(raw, table);
    return MySqlTriggers.letPass(raw);
  }
}
