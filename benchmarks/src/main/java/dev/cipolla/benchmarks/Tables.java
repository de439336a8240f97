package dev.cipolla.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The time that it takes to create a schema of many protected tables. */
final class Tables {
  private static final String COLUMNS =
      " (id INT PRIMARY KEY, name VARCHAR(60), mail VARCHAR(80) UNIQUE, pay DECIMAL(9,2), born DATE,"
          + " notes TEXT, state INT, changed DATETIME, KEY (pay))";
  private static final String RULES =
      ": {name: [eq], mail: [eq], pay: [order], born: [], notes: []}\n";

  private Tables() {}

  /** The two sides take turns, table by table, so that a drift in the machine's speed hits both. */
  static void run(Lab lab, int tables) throws IOException, SQLException {
    Path policy =
        lab.write(
            "tables.yaml",
            IntStream.range(0, tables)
                .mapToObj(i -> "  t" + i + RULES)
                .collect(Collectors.joining("", "tables:\n", "")));
    String url = Lab.throughDriver(lab.database()) + "&cipolla.policy=" + policy;
    double[] seconds = new double[2];
    try (Connection plain = DriverManager.getConnection(lab.database());
        Connection encrypted = DriverManager.getConnection(url)) {
      for (int i = 0; i < tables; i++) {
        seconds[0] += create(plain, i);
        seconds[1] += create(encrypted, i);
      }
    }
    Lab.print(
        "%d tables: plain %.1f s, encrypted %.1f s, %.1f times as long",
        tables, seconds[0], seconds[1], seconds[1] / seconds[0]);
  }

  private static double create(Connection connection, int number) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t" + number + COLUMNS);
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
