package dev.cipolla.ddl;

import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The CHECKs that the driver applies, and the other expressions that it computes for a row. */
final class Checks {
  private Checks() {}

  /**
   * Plans each of them, so that one which the driver cannot compute is refused now and not at every
   * write.
   */
  static void requireComputable(DdlContext ddl, Schema future, Table table) throws SQLException {
    Table arranged = ddl.imagine(table, future.policy());
    for (Column column : table.columns()) {
      if (column.isComputed()) {
        describe(ddl, table, Generation.of(column, ddl.dialect.syntax()).orElseThrow().sql());
      }
    }
    for (Table.Check check : arranged.checks()) {
      Query query =
          Parser.query(
              "SELECT (" + check.sql() + ") FROM " + ddl.dialect.quote(table.name()),
              ddl.dialect.syntax());
      try {
        ddl.planning(future.with(arranged))
            .describe(new Statement.Select(query), Map.of(), Set.of());
      } catch (SQLException e) {
        throw Fault.UNKNOWN_COLUMN.is(e)
            ? Fault.UNKNOWN_CHECK_COLUMN.error(
                "Check constraint '" + check.name() + "' refers to a non-existing column.")
            : e;
      }
    }
  }

  /** What an expression over the table's columns gives. */
  static ResultColumn describe(DdlContext ddl, Table table, String sql) throws SQLException {
    // The keys may still lack their cells.
    Table bare = table.withIndexes(List.of()).withForeignKeys(List.of());
    Query query =
        Parser.query(
            "SELECT (" + sql + ") FROM " + ddl.dialect.quote(table.name()), ddl.dialect.syntax());
    return ddl.planning(ddl.schema().with(ddl.imagine(bare, Policy.EMPTY)))
        .describe(new Statement.Select(query), Map.of(), Set.of())
        .columns()
        .get(0);
  }

  /** Fails if a stored row breaks one of them. */
  static void requireMet(DdlContext ddl, String table, List<Table.Check> checks)
      throws SQLException {
    requireMetBy(ddl, ddl.dialect.quote(table), checks);
  }

  /** The same for the rows of a FROM clause. */
  static void requireMetBy(DdlContext ddl, String from, List<Table.Check> checks)
      throws SQLException {
    for (Table.Check check : checks) {
      String sql = "SELECT 1 FROM " + from + " WHERE NOT (" + check.sql() + ") LIMIT 1";
      Query query = Parser.query(sql, ddl.dialect.syntax());
      Result result =
          ddl.runner.run(new Statement.Select(query), Map.of(), Set.of(), Control.defaults());
      try (Cursor rows = ((Result.Rows) result).cursor()) {
        if (rows.next()) {
          throw Fault.CHECK_VIOLATED.error("Check constraint '" + check.name() + "' is violated.");
        }
      }
    }
  }
}
