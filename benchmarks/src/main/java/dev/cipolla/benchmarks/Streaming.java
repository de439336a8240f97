package dev.cipolla.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Reads and sums all employees; it is run in a small heap. */
public final class Streaming {
  private Streaming() {}

  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      long sums =
          Race.read(
              statement.executeQuery("SELECT SUM(salary), AVG(commission_pct) FROM employees"));
      statement.setFetchSize(Integer.MIN_VALUE);
      long rows = Race.read(statement.executeQuery("SELECT * FROM employees"));
      Lab.print(
          "In a heap of %d MB: summed into %d row, and streamed %d rows",
          Runtime.getRuntime().maxMemory() >> 20, sums, rows);
    }
  }
}
