package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.ServerTriggers;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Syntax;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The triggers of a MySQL or MariaDB server. A user variable tells stand-ins to let a write pass.
 */
record MySqlTriggers(Connection raw, Syntax syntax) implements ServerTriggers {
  private static final String ADMITTED = "@cipolla_runs_triggers";
  private static final String CLOCK = "@cipolla_clock";
  private static final String OF_TABLE =
      " FROM information_schema.triggers WHERE event_object_schema = DATABASE() AND event_object_table = ?";

  /** MariaDB's secure_timestamp can keep a session from setting its clock. */
  private static final Set<Integer> CLOCK_DENIED = Set.of(1227, 1290);

  private static final Pattern FIXED =
      Pattern.compile(
          "SELECT (NOW|CUR(RENT_)?(DATE|TIME)|CURRENT_TIMESTAMP|UTC_(DATE|TIME|TIMESTAMP)|LOCALTIME(STAMP)?|UNIX_TIMESTAMP"
              + "|(SESSION_|SYSTEM_)?USER|DATABASE|CONNECTION_ID)(\\(\\d?\\))?");

  @Override
  public String standIn(String header) {
    return header
        + " "
        + MySqlServerRoutines.standInBody(
            "IF "
                + ADMITTED
                + " IS NULL THEN "
                + MySqlServerRoutines.signal(
                    "A trigger of this table works on encrypted data: write to it through Cipolla")
                + " END IF;");
  }

  @Override
  public List<Stored> of(String table) throws SQLException {
    List<Stored> triggers = new ArrayList<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT trigger_name, sql_mode, collation_connection, definer"
                + OF_TABLE
                + " ORDER BY action_order",
            table)) {
      String sql =
          Sql.rows(raw, "SHOW CREATE TRIGGER " + MySqlSchemas.quote(row.get(0))).get(0).get(2);
      triggers.add(
          new Stored(
              row.get(0),
              MySqlServerRoutines.tokens(sql, row.get(1), syntax),
              new Procedure.Settings(row.get(1), row.get(2), new Definer(row.get(3), false)),
              MySqlServerRoutines.isStandIn(sql)));
    }
    return triggers;
  }

  @Override
  public boolean anyOn(String table) throws SQLException {
    return !Sql.column(raw, "SELECT 1" + OF_TABLE + " LIMIT 1", table).isEmpty();
  }

  @Override
  public ChangeSupport.Scope lock(String table) throws SQLException {
    Sql.execute(raw, "LOCK TABLES " + MySqlSchemas.quote(table) + " WRITE");
    return () -> Sql.execute(raw, "UNLOCK TABLES");
  }

  /** As {@link #admit}, while the clock goes on. */
  static ChangeSupport.Scope letPass(Connection raw) throws SQLException {
    // It counts, as a statement that has been admitted may be running.
    Sql.execute(raw, "SET %1$s = IFNULL(%1$s, 0) + 1".formatted(ADMITTED));
    return () -> Sql.execute(raw, "SET %1$s = NULLIF(%1$s - 1, 0)".formatted(ADMITTED));
  }

  @Override
  public ChangeSupport.Scope admit() throws SQLException {
    Sql.execute(raw, "SET " + ADMITTED + " = 1, " + CLOCK + " = @@timestamp");
    String leave = "SET " + ADMITTED + " = NULL";
    try {
      // If the clock has not moved since the last statement, the application has stopped it itself.
      Sql.execute(
          raw, "SET timestamp = %1$s, %1$s = IF(@@timestamp = %1$s, %1$s, 0e0)".formatted(CLOCK));
      return () -> Sql.execute(raw, leave + ", timestamp = " + CLOCK);
    } catch (SQLException e) {
      if (CLOCK_DENIED.contains(e.getErrorCode())) {
        return () -> Sql.execute(raw, leave);
      }
      Sql.execute(raw, leave);
      throw e;
    }
  }

  @Override
  public boolean isFixed(String query) {
    return FIXED.matcher(query).matches();
  }

  @Override
  public BigInteger lastInsertId() throws SQLException {
    return new BigInteger(Sql.column(raw, "SELECT LAST_INSERT_ID()").get(0));
  }
}
