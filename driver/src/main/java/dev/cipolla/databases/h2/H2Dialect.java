package dev.cipolla.databases.h2;

import dev.cipolla.databases.h2.eval.H2Semantics;
import dev.cipolla.databases.oracle.OracleDialect;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** H2 2.2 and later in its default mode. */
record H2Dialect(Syntax syntax, SchemaDialect schemas, QueryDialect queries) implements Dialect {
  private static final Set<String> STALE =
      Set.of("42S22", "42S02", "42S03", "42S04", "21S02", "90079");

  static Dialect of(Connection raw) throws SQLException {
    Map<String, String> standard =
        Map.of(
            "MODE",
            "REGULAR",
            "COLLATION",
            "OFF",
            "IGNORECASE",
            "FALSE",
            "DATABASE_TO_UPPER",
            "TRUE",
            "CASE_INSENSITIVE_IDENTIFIERS",
            "FALSE",
            "DEFAULT_NULL_ORDERING",
            "LOW");
    boolean oracle = false;
    for (List<String> setting :
        Sql.rows(
            raw, "SELECT SETTING_NAME, UPPER(SETTING_VALUE) FROM INFORMATION_SCHEMA.SETTINGS")) {
      String expected = standard.get(setting.get(0));
      if (setting.equals(List.of("MODE", "ORACLE"))) {
        oracle = true;
      } else if (expected != null
          && !expected.equals(setting.get(1).equals("0") ? "FALSE" : setting.get(1))) {
        throw Errors.refusal(
            "H2 with " + setting.get(0) + "=" + setting.get(1),
            "Leave that setting at its default.");
      }
    }
    Dialect h2 = new H2Dialect(H2Schemas.SYNTAX, new H2Schemas(), new H2Queries());
    return oracle ? OracleDialect.on(h2) : h2;
  }

  @Override
  public String quote(String identifier) {
    return "\"" + identifier.replace("\"", "\"\"") + "\"";
  }

  @Override
  public String foldTableName(String name) {
    return name;
  }

  @Override
  public Environment environment(Connection raw) {
    return new Environment(syntax, Set.of(), Collations.UTF16_ORDER, 0, Integer.MAX_VALUE);
  }

  @Override
  public ZoneId zone(Connection raw) throws SQLException {
    return ZoneId.of(
        Sql.column(
                raw,
                "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'TIME ZONE'")
            .get(0));
  }

  @Override
  public Semantics semantics(Environment environment, Collations collations) throws SQLException {
    return new H2Semantics(environment, collations);
  }

  @Override
  public boolean adds(Connection raw) throws SQLException {
    return Sql.column(
                raw,
                "SELECT DISTINCT ROUTINE_NAME FROM INFORMATION_SCHEMA.ROUTINES"
                    + " WHERE ROUTINE_SCHEMA = CURRENT_SCHEMA AND ROUTINE_NAME IN ('CIPOLLA_ADD', 'CIPOLLA_SUM')")
            .size()
        == 2;
  }

  @Override
  public boolean mayBeStale(SQLException error) {
    return error.getSQLState() != null && STALE.contains(error.getSQLState());
  }

  @Override
  public SQLException translate(SQLException error) {
    return H2Semantics.translate(error);
  }
}
