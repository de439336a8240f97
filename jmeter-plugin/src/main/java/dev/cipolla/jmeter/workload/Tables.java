package dev.cipolla.jmeter.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.CRC32;

/** What JDBC tells of the tables in a connection's own database. */
public final class Tables {
  private Tables() {}

  /** The names of the given kind: TABLE or VIEW. */
  public static List<String> named(Connection connection, String kind) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet tables =
        connection
            .getMetaData()
            .getTables(connection.getCatalog(), connection.getSchema(), "%", new String[] {kind})) {
      while (tables.next()) {
        names.add(tables.getString("TABLE_NAME"));
      }
    }
    return names;
  }

  /** The number of rows in each table whose lower-case name passes the test. */
  public static Map<String, Long> rows(Connection connection, Predicate<String> wanted)
      throws SQLException {
    Map<String, Long> rows = new TreeMap<>();
    for (String table : named(connection, "TABLE")) {
      if (wanted.test(table.toLowerCase(Locale.ROOT))) {
        try (Statement statement = connection.createStatement();
            ResultSet count =
                statement.executeQuery("SELECT COUNT(*) FROM " + quoted(connection, table))) {
          count.next();
          rows.put(table, count.getLong(1));
        }
      }
    }
    return rows;
  }

  /** A sum over the table's rows that does not depend on their order. */
  static long digest(Connection connection, String table) throws SQLException {
    long sum = 0;
    try (Statement statement = streaming(connection);
        ResultSet rows = statement.executeQuery("SELECT * FROM " + quoted(connection, table))) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        CRC32 row = new CRC32();
        for (int column = 1; column <= columns; column++) {
          row.update((Answer.comparable(rows.getObject(column)) + "\0").getBytes(UTF_8));
        }
        sum += row.getValue();
      }
    }
    return sum;
  }

  /** A statement whose rows are not all held in memory. */
  static Statement streaming(Connection connection) throws SQLException {
    // This odd fetch size is how MySQL's driver is told to stream.
    boolean connectorJ = connection.getMetaData().getDriverName().startsWith("MySQL");
    Statement statement = connection.createStatement();
    statement.setFetchSize(connectorJ ? Integer.MIN_VALUE : 1000);
    return statement;
  }

  private static String quoted(Connection connection, String name) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
