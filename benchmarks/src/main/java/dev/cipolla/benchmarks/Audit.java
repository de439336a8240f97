package dev.cipolla.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What an audit trigger costs an UPDATE, and whether it costs other tables anything. */
final class Audit {
  private static final int WARM_UP = 40;
  private static final int TURNS = 31;
  private static final String POLICY =
      """
      tables:
        staff: {name: [eq], pay: [order]}
        temps: {name: [eq], pay: [order]}
        pay_log: {who: [], before_pay: [], after_pay: []}
      """;
  private static final String TRIGGER =
      """
      CREATE TRIGGER log_pay AFTER UPDATE ON staff FOR EACH ROW
        IF NOT (OLD.pay <=> NEW.pay) THEN
          INSERT INTO pay_log (staff_id, who, before_pay, after_pay, changed) VALUES (NEW.id, NEW.name, OLD.pay, NEW.pay, NOW());
        END IF
      """;

  private record Side(String label, Connection connection, String table) {}

  private Audit() {}

  /** The sides take turns, so that a drift in the machine's speed hits them alike. */
  static void run(Lab lab, int rows) throws IOException, SQLException {
    Path policy = lab.write("audit.yaml", POLICY);
    try (Connection plain = load(lab.database(), rows, true);
        Connection audited =
            load(Lab.throughDriver(lab.database()) + "&cipolla.policy=" + policy, rows, true);
        Connection without =
            load(Lab.throughDriver(lab.database()) + "&cipolla.policy=" + policy, rows, false)) {
      List<Side> sides =
          List.of(
              new Side("with the trigger, plain", plain, "staff"),
              new Side("with the trigger, encrypted", audited, "staff"),
              new Side("another table, in a database without triggers", without, "temps"),
              new Side("another table, beside the trigger", audited, "temps"));
      double[][] millis = new double[sides.size()][TURNS];
      for (int turn = -WARM_UP; turn < TURNS; turn++) {
        for (int i = 0; i < sides.size(); i++) {
          millis[i][Math.max(turn, 0)] = update(sides.get(i), rows);
        }
      }
      List<Double> medians = new ArrayList<>();
      for (Side side : sides) {
        medians.add(Race.median(millis[medians.size()]));
        long before = statements(side.connection());
        update(side, rows);
        Lab.print(
            "%-46s %7.1f ms, %3d statements",
            side.label(),
            medians.get(medians.size() - 1),
            statements(side.connection()) - before - 1);
      }
      Lab.print(
          "UPDATE of %d rows: %.2f times plain with the trigger; another table takes %.2f times as long beside it",
          rows, medians.get(1) / medians.get(0), medians.get(3) / medians.get(2));
    }
  }

  private static Connection load(String url, int rows, boolean audited) throws SQLException {
    String values =
        IntStream.rangeClosed(1, rows)
            .mapToObj(i -> "(" + i + ", 'Person " + i + "', " + (3000 + i) + ")")
            .collect(Collectors.joining(", "));
    for (String table : List.of("staff", "temps")) {
      Lab.execute(
          url,
          "CREATE TABLE " + table + " (id INT PRIMARY KEY, name VARCHAR(60), pay DECIMAL(9,2))",
          "INSERT INTO " + table + " VALUES " + values);
    }
    Lab.execute(
        url,
        "CREATE TABLE pay_log (id INT AUTO_INCREMENT PRIMARY KEY, staff_id INT, who VARCHAR(60), before_pay DECIMAL(9,2), after_pay DECIMAL(9,2), changed DATETIME)");
    if (audited) {
      Lab.execute(url, TRIGGER);
    }
    return DriverManager.getConnection(url);
  }

  private static double update(Side side, int rows) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = side.connection().createStatement()) {
      if (statement.executeUpdate("UPDATE " + side.table() + " SET pay = pay + 1") != rows) {
        throw new IllegalStateException("The update missed rows " + side.label());
      }
    }
    return (System.nanoTime() - start) / 1e6;
  }

  /** How many statements the server has had from this connection. */
  private static long statements(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SHOW SESSION STATUS LIKE 'Questions'")) {
      row.next();
      return row.getLong(2);
    }
  }
}
