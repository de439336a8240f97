package dev.cipolla.studies;

import dev.cipolla.jmeter.report.Format;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** Fills and sizes the tables of a study, outside the measured time. */
public final class Tables {
  private static final int ROWS_PER_STATEMENT = 500;

  private Tables() {}

  /** Inserts the rows that the function gives for 0, 1, 2 and so on. */
  public static void fill(
      StudyContext context, String target, String table, int rows, IntFunction<List<?>> row)
      throws SQLException {
    String marks = "(" + String.join(", ", Collections.nCopies(row.apply(0).size(), "?")) + ")";
    try (Connection connection = context.connect(target)) {
      for (int from = 0; from < rows; from += ROWS_PER_STATEMENT) {
        context.progress("Filling the tables of " + target + ": " + Format.count(from) + " rows");
        int count = Math.min(ROWS_PER_STATEMENT, rows - from);
        try (PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO "
                    + table
                    + " VALUES "
                    + String.join(", ", Collections.nCopies(count, marks)))) {
          int index = 1;
          for (int i = from; i < from + count; i++) {
            for (Object value : row.apply(i)) {
              insert.setObject(index++, value);
            }
          }
          insert.executeUpdate();
        }
      }
    }
  }

  /** The same by JDBC batches, for a database that may take only one row in a statement. */
  public static void fillByBatches(
      StudyContext context, String target, String table, int rows, IntFunction<List<?>> row)
      throws SQLException {
    try (Connection connection = context.connect(target);
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO "
                    + table
                    + " VALUES (?"
                    + ", ?".repeat(row.apply(0).size() - 1)
                    + ")")) {
      connection.setAutoCommit(false);
      for (int i = 0; i < rows; i++) {
        List<?> values = row.apply(i);
        for (int column = 0; column < values.size(); column++) {
          insert.setObject(column + 1, values.get(column));
        }
        insert.addBatch();
        if (i % ROWS_PER_STATEMENT == 0 || i == rows - 1) {
          insert.executeBatch();
          connection.commit();
          context.progress("Filling the tables of " + target + ": " + Format.count(i) + " rows");
        }
      }
    }
  }

  /**
   * The bytes of a table with its indexes. A server rebuilds it first, so that half-empty pages do
   * not count.
   */
  public static long bytes(StudyContext context, String target, String table) throws SQLException {
    try (Connection connection = context.connectRaw(target);
        Statement statement = connection.createStatement()) {
      if (connection.getMetaData().getDatabaseProductName().equals("H2")) {
        statement.execute("CHECKPOINT");
        return Long.parseLong(
            ask(
                connection,
                "SELECT DB_OBJECT_TOTAL_SIZE('TABLE', CURRENT_SCHEMA, UPPER('" + table + "'))"));
      }
      if (connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
        statement.execute("VACUUM FULL ANALYZE " + table);
        return Long.parseLong(ask(connection, "SELECT pg_total_relation_size('" + table + "')"));
      }
      statement.execute("OPTIMIZE TABLE " + table);
      statement.execute("ANALYZE TABLE " + table);
      return innoDbBytes(context, connection, table);
    }
  }

  /** Counts the pages that hold rows, because InnoDB allocates a megabyte at a time. */
  private static long innoDbBytes(StudyContext context, Connection connection, String table)
      throws SQLException {
    String named = " = DATABASE() AND table_name = '" + table + "'";
    String pages;
    try {
      pages =
          ask(
              connection,
              "SELECT SUM(stat_value) * @@innodb_page_size FROM mysql.innodb_index_stats WHERE stat_name = 'n_leaf_pages' AND database_name"
                  + named);
    } catch (SQLException notPermitted) {
      pages = "";
    }
    if (!pages.isEmpty()) {
      return Long.parseLong(pages);
    }
    context.warn(
        "Sizes include space that is allocated but unused, because mysql.innodb_index_stats cannot be read. That inflates small tables.");
    return Long.parseLong(
        ask(
            connection,
            "SELECT data_length + index_length FROM information_schema.tables WHERE table_schema"
                + named));
  }

  /** The first cell of a query's answer; empty if there is none, or it is NULL. */
  public static String ask(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return rows.next() ? Objects.requireNonNullElse(rows.getString(1), "") : "";
    }
  }
}
