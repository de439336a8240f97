package dev.cipolla.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Times the first connection and query of a JVM, and further connections. */
public final class Connecting {
  private static final int FURTHER = 2001;

  private Connecting() {}

  public static void main(String[] args) throws SQLException {
    Lab.print(
        "%s: first connection and query %.0f ms",
        args[0].startsWith("jdbc:cipolla") ? "encrypted" : "plain", millis(args[0]));
  }

  static void further(String plain, String encrypted) throws SQLException {
    double[][] millis = new double[2][FURTHER];
    for (int i = 0; i < FURTHER; i++) {
      millis[0][i] = millis(plain);
      millis[1][i] = millis(encrypted);
    }
    Lab.print(
        "Each further connection and query: plain %.2f ms, encrypted %.2f ms",
        Race.median(millis[0]), Race.median(millis[1]));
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
