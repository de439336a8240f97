package dev.cipolla.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Times the first connection and query of a JVM, and further connections. */
public final class Connecting {
  private static final int FURTHER = 301;

  private Connecting() {}

  public static void main(String[] args) throws SQLException {
    double first = millis(args[0]);
    double[] further = new double[FURTHER];
    for (int i = 0; i < FURTHER; i++) {
      further[i] = millis(args[0]);
    }
    Lab.print(
        "%s: first connection and query %.0f ms, each further one %.2f ms",
        args[0].startsWith("jdbc:cipolla") ? "encrypted" : "plain", first, Race.median(further));
  }

  private static double millis(String url) throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement query =
            connection.prepareStatement("SELECT * FROM employees WHERE employee_id = ?")) {
      query.setInt(1, 7);
      Race.read(query.executeQuery());
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
