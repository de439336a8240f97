package dev.cipolla.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** SUM and {@code x + c} on the server's Paillier functions against the same work in the driver. */
final class Sums {
  private static final int ROUNDS = 7;

  private Sums() {}

  static void run(Lab lab, int rows) throws Exception {
    String plain = lab.hr(rows);
    Map<String, String> sides = new LinkedHashMap<>();
    for (String onions : List.of("", "sum")) {
      String url = lab.database();
      lab.encrypt(
          plain, url, lab.write("policy.yaml", "tables: {employees: {salary: [" + onions + "]}}"));
      sides.put(
          onions.isEmpty() ? "driver" : "server",
          Lab.throughDriver(url) + (url.contains("?") ? "&" : "?") + "cipolla.serverSums=always");
    }
    sides.put("plain", plain);
    // Without the functions, the driver would add on both sides.
    Lab.execute(plain, "DO CIPOLLA_ADD(X'01', X'01', X'07')");
    String sum = "SELECT SUM(salary) FROM employees WHERE employee_id <= ";
    for (String sql :
        List.of(
            sum + 1000,
            sum + rows,
            "SELECT salary + 100 FROM employees WHERE employee_id <= 1000")) {
      Lab.print("%s", sql);
      for (Map.Entry<String, String> side : sides.entrySet()) {
        measure(side.getKey(), side.getValue(), sql);
      }
    }
  }

  private static void measure(String name, String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (long until = System.nanoTime() + 1_500_000_000L; System.nanoTime() < until; ) {
        Race.read(statement.executeQuery(sql));
      }
      double[] millis = new double[ROUNDS];
      long before = bytesSent(statement);
      for (int round = 0; round < ROUNDS; round++) {
        long start = System.nanoTime();
        Race.read(statement.executeQuery(sql));
        millis[round] = (System.nanoTime() - start) / 1e6;
      }
      Lab.print(
          "  %-6s %9.2f ms %,12d bytes",
          name, Race.median(millis), (bytesSent(statement) - before) / ROUNDS);
    }
  }

  private static long bytesSent(Statement statement) throws SQLException {
    try (ResultSet status = statement.executeQuery("SHOW SESSION STATUS LIKE 'Bytes_sent'")) {
      status.next();
      return status.getLong(2);
    }
  }
}
