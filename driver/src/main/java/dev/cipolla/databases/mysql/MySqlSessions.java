package dev.cipolla.databases.mysql;

import dev.cipolla.databases.mysql.eval.VariableValues;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Fault;
import dev.cipolla.routine.Program;
import dev.cipolla.sql.Keywords;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Sessions of MySQL, or with {@code mySql} false of MariaDB. */
record MySqlSessions(boolean mySql) implements SessionDialect {
  private static final int NO_SUCH_SAVEPOINT = 1305;
  private static final int PARSE_ERROR = 1064;

  /** The grammar has rules for these, though the server does not list them as keywords. */
  private static final Set<String> SPECIAL_FUNCTIONS =
      Keywords.setOf(
          """
          ADDDATE BIT_AND BIT_OR BIT_XOR CAST COUNT CUME_DIST CURDATE CURTIME DATE_ADD DATE_FORMAT
          DATE_SUB DENSE_RANK EXTRACT FIRST_VALUE GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG LAG LEAD
          MAX MEDIAN MID MIN NOW NTH_VALUE NTILE PERCENTILE_CONT PERCENTILE_DISC PERCENT_RANK POSITION
          RANK SESSION_USER STD STDDEV STDDEV_POP STDDEV_SAMP ST_COLLECT SUBDATE SUBSTR SUBSTRING SUM
          SYSDATE SYSTEM_USER TRIM VARIANCE VAR_POP VAR_SAMP""");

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

  @Override
  public Value asVariable(Value value, String collation) {
    return VariableValues.of(value, collation, mySql);
  }

  @Override
  public String variableValue(Value value) {
    SqlType type = value.type();
    Object content = value.content();
    String collation = type.collation();
    if (type.kind().isText() && collation != null) {
      String text =
          content == null
              ? "NULL"
              : "_utf8mb4 " + hex(((String) content).getBytes(StandardCharsets.UTF_8));
      return "CONVERT(" + text + " USING " + collation.split("_", 2)[0] + ") COLLATE " + collation;
    } else if (content instanceof byte[] bytes) {
      return "_binary " + hex(bytes);
    }
    String number =
        content instanceof BigDecimal exact ? exact.toPlainString() : String.valueOf(content);
    return switch (type.kind()) {
      case BIGINT -> "CAST(" + number + (type.unsigned() ? " AS UNSIGNED)" : " AS SIGNED)");
      case DOUBLE -> number + (content == null ? " + 0e0" : number.contains("E") ? "" : "e0");
      case DECIMAL -> number.contains(".") ? number : "CAST(" + number + " AS DECIMAL(65))";
      default -> "NULL";
    };
  }

  private static String hex(byte[] bytes) {
    return "x'" + HexFormat.of().formatHex(bytes) + "'";
  }

  @Override
  public List<Program> programs(Connection raw, String database) throws SQLException {
    List<Program> programs = new ArrayList<>();
    for (String query :
        List.of(
            "routine_name, routine_type, routine_definition FROM information_schema.routines WHERE routine_schema",
            "event_object_table, 'TRIGGER', action_statement FROM information_schema.triggers WHERE trigger_schema",
            "table_name, 'VIEW', view_definition FROM information_schema.views WHERE table_schema")) {
      for (List<String> row : Sql.rows(raw, "SELECT " + query + " = ? LIMIT 1000000", database)) {
        // A package's routines are called by its name.
        String kind = row.get(1).startsWith("PACKAGE") ? "PROCEDURE" : row.get(1);
        programs.add(new Program(row.get(0), Program.Kind.valueOf(kind), row.get(2)));
      }
    }
    if (MySqlPrivileges.missing(raw, database).containsKey("TRIGGER")) {
      programs.add(new Program("", Program.Kind.TRIGGER, ""));
    }
    return programs;
  }

  @Override
  public Set<String> keywords(Connection raw) throws SQLException {
    try {
      Set<String> words = new HashSet<>(SPECIAL_FUNCTIONS);
      words.addAll(Sql.column(raw, "SELECT word FROM information_schema.keywords LIMIT 10000"));
      return words;
    } catch (SQLException e) {
      if (!Fault.UNKNOWN_TARGET.is(e)) {
        throw e;
      }
      return Set.of();
    }
  }

  @Override
  public boolean isMalformed(Connection raw, String sql) throws SQLException {
    try {
      // The text has no backslash, so it reads the same in every mode.
      Sql.execute(raw, "PREPARE cipolla_probe FROM '" + sql.replace("'", "''") + "'");
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("08")) {
        throw e;
      }
      return e.getErrorCode() == PARSE_ERROR;
    }
    Sql.execute(raw, "DEALLOCATE PREPARE cipolla_probe");
    return false;
  }

  @Override
  public void requireLocalFiles(Connection raw) throws SQLException {
    if (Sql.column(raw, "SELECT @@local_infile + 0 LIMIT 1").get(0).equals("0")) {
      throw localFilesDisabled();
    }
  }

  @Override
  public SQLException localFilesDisabled() {
    String message =
        "Loading local data is disabled; this must be enabled on both the client and server sides";
    return mySql ? Fault.error("42000", 3948, message) : Fault.error("HY000", 4166, message);
  }

  @Override
  public String fileCharset(Connection raw) throws SQLException {
    return Sql.column(raw, "SELECT @@character_set_database LIMIT 1").get(0);
  }

  @Override
  public boolean isTemporary(Connection raw, String table) throws SQLException {
    try {
      return Sql.rows(raw, "SHOW CREATE TABLE " + table)
          .get(0)
          .get(1)
          .startsWith("CREATE TEMPORARY");
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("08")) {
        throw e;
      }
      return false;
    }
  }
}
