package dev.cipolla.jmeter.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.jmeter.workload.AnswerCheck;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Session;
import dev.cipolla.jmeter.workload.Workload;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrafficTest {
  private static TestDatabase database;
  private static Connection connection;

  @TempDir Path folder;
  private Traffic traffic;
  private String yaml;

  @BeforeAll
  static void createShop() throws SQLException {
    database = MySqlServer.shared().createDatabase();
    connection = database.connect();
    for (String sql :
        List.of(
            "CREATE TABLE customer (id INT PRIMARY KEY, email VARCHAR(40) UNIQUE, `rank` INT, balance DECIMAL(9, 2), since DATE)",
            "CREATE TABLE `order` (id INT AUTO_INCREMENT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES customer (id))",
            "CREATE TABLE line (o INT, n TINYINT, what TEXT, PRIMARY KEY (o, n), FOREIGN KEY (o) REFERENCES `order` (id))",
            "INSERT INTO customer VALUES (1, 'a@x', 1, 10, '2024-01-01'), (2, 'b@x', 2, 20, '2024-02-01')",
            "INSERT INTO `order` VALUES (1, 1)",
            "INSERT INTO line VALUES (1, 1, 'tea')")) {
      connection.createStatement().execute(sql);
    }
  }

  @AfterAll
  static void drop() throws SQLException {
    connection.close();
    database.close();
  }

  /** Every secret has 777 in it. Each query must run, and find or change a row. */
  private Workload read(String log) throws Exception {
    traffic = Traffic.read(Files.writeString(folder.resolve("log"), log), connection);
    yaml = traffic.workload("log", 100);
    assertThat((yaml + traffic.omissions()).replace(database.name(), "")).doesNotContain("777");
    Workload workload = Workload.read(Files.writeString(folder.resolve("w.yaml"), yaml));
    try (Session session = new Session(database.connect())) {
      Feeds feeds = new Feeds();
      for (Query query : workload.queries().values()) {
        assertThat(AnswerCheck.verify(feeds.open(query, database::connect), Map.of("a", session)))
            .as("%s in%n%s", query.name(), yaml)
            .isTrue();
      }
    }
    return workload;
  }

  private static String general(int id, String... statements) {
    return Stream.of(statements)
        .map(sql -> "2025-01-01T10:00:00.000001Z\t   " + id + " Query\t" + sql + "\n")
        .collect(Collectors.joining());
  }

  @Test
  void statementsOfOneShapeAreOneQueryWithItsCount() throws Exception {
    Workload workload =
        read(
            "/usr/sbin/mysqld, Version: 8.4.2 (MySQL). started with:\nTcp port: 3306  Unix socket: /s\nTime                 Id Command    Argument\n"
                + general(
                    1,
                    "SELECT * FROM customer WHERE email = 'x777'",
                    "select *\nfrom `customer` /* 777 */ where email=\"it's\n777\"",
                    "SELECT @@version",
                    "SET NAMES utf8")
                + "\t\t     2 Prepare\tSELECT * FROM customer WHERE email = ?\n250101 10:00:00\t     2 Execute\tSELECT * FROM "
                + database.name()
                + ".customer WHERE email = _utf8mb4'a\\'777'\n"
                + "\t\t     3 Connect\tme@host on other using TCP/IP\n\t\t     2 Init DB\t"
                + database.name()
                + "\n"
                + general(2, "SELECT n FROM line WHERE what LIKE '%777%' LIMIT 7770, 5")
                + general(3, "SELECT * FROM customer WHERE email = '777'"));
    assertThat(workload.queries()).containsOnlyKeys("select-customer", "select-line");
    assertThat(workload.query("select-customer").weight()).isEqualTo(3);
    assertThat(yaml).contains("{column: customer.email}", "%{line.what}%", "LIMIT 0, 5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM customer c JOIN `order` o ON o.customer = c.id WHERE o.id = 777 LOCK IN SHARE MODE",
        "SELECT * FROM customer WHERE id IN (777, -7770) AND `rank` IN (777) FOR UPDATE SKIP LOCKED",
        "SELECT * FROM customer WHERE id = 777 AND LOWER(email) = LOWER('777') AND 777.5 <= balance",
        "SELECT * FROM customer WHERE since BETWEEN DATE '1777-01-01' AND '1777-02-01'",
        "SELECT * FROM customer WHERE (id, email) = (777, x'7770')",
        "SELECT DATE_FORMAT(since, '%Y-%m') AS 'm777', ROUND(SUM(balance), 2) FROM customer GROUP BY 1 HAVING COUNT(*) >= 777 ORDER BY 2 DESC",
        "SELECT * FROM customer WHERE id IN (SELECT customer FROM `order` WHERE id = 777)",
        "WITH c AS (SELECT * FROM customer) SELECT * FROM c WHERE email LIKE CONCAT('%', '777', '%')",
        "SELECT * FROM customer WHERE since < NOW() - INTERVAL 777 DAY",
        "UPDATE customer SET balance = balance + 777, `rank` = 777 WHERE email = '777'",
        "INSERT INTO customer VALUES (777, '777', 7771, 777.5, '1777-01-01'), (7772, 'b777', 7773, 777.6, '1777-01-02')",
        "INSERT INTO customer (id, email) VALUES (777, 'e777') ON DUPLICATE KEY UPDATE `rank` = 7771",
        "REPLACE INTO customer SET id = 777, `rank` = 7771",
        "SELECT * FROM customer WHERE id = ? AND balance BETWEEN ? AND ? ORDER BY id LIMIT ?"
      })
  void eachValueIsDrawnFromTheColumnThatItMeets(String sql) throws Exception {
    assertThat(read(sql + ";\n").queries()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aLogThatWasCopiedOnWindowsGivesTheSameWorkload(String charset) throws Exception {
    String entry =
        "# Time: 2025-01-01T10:00:00Z\n# User@Host: a[a] @ h []  Id: 8\nSET timestamp=1;\nSELECT * FROM customer WHERE email = 'é777';\n";
    read(entry + entry);
    Path copy =
        Files.write(
            folder.resolve("copy"),
            ("\uFEFF" + entry + entry).replace("\n", "  \r\n").getBytes(charset));

    assertThat(Traffic.read(copy, connection).workload("log", 100)).isEqualTo(yaml);
  }

  @Test
  void interleavedTransactionsKeepTheirStepsLoopsAndRollbacks() throws Exception {
    String lock = "SELECT balance FROM customer WHERE id = %d FOR UPDATE";
    String order = "INSERT INTO `order` (customer) VALUES (%d)";
    String line = "INSERT INTO line VALUES (%d, %d, '777')";
    Workload workload =
        read(
            general(1, "BEGIN", lock.formatted(7771))
                + general(2, "SET autocommit=0", lock.formatted(7772), order.formatted(7772))
                + general(
                    1,
                    order.formatted(7771),
                    line.formatted(7773, 1),
                    "COMMIT",
                    lock.formatted(777))
                + general(
                    2,
                    line.formatted(7774, 1),
                    line.formatted(7774, 2),
                    line.formatted(7774, 3),
                    "ROLLBACK"));
    assertThat(workload.queries()).containsOnlyKeys("tx-insert-order", "select-customer");
    assertThat(yaml)
        .contains(
            "weight: 2",
            "rollback: 0.5",
            "repeat: [1, 3]",
            "id = :customer.id FOR UPDATE",
            "VALUES (:customer.id)",
            "VALUES (:added_order.key, :pass, ");
  }

  @Test
  void theSlowLogIsReadToo() throws Exception {
    String entry =
        "# Time: 2025-01-01T10:00:00Z\n# User@Host: me[me] @ localhost []  Id:     8\n# Query_time: 0.1  Lock_time: 0.0\n%sSET timestamp=1777;\n%s;\n";
    String maria =
        "# User@Host: me[me] @ localhost []\n# Thread_id: 9  Schema: "
            + database.name()
            + "  QC_hit: No\nSET timestamp=1777;\nSELECT * FROM line\nWHERE o = 777;\n";
    Workload workload =
        read(
            entry.formatted("use " + database.name() + ";\n", "START TRANSACTION")
                + entry.formatted("", "SELECT * FROM line WHERE o = 777")
                + maria
                + entry.formatted("", "UPDATE line SET what = '777' WHERE o = 777")
                + entry.formatted("", "COMMIT"));
    assertThat(workload.queries()).containsOnlyKeys("tx-update-line", "select-line");
  }

  @Test
  void whatCannotBeUsedIsListedAndCounted() throws Exception {
    read(
        general(
            1,
            "SELECT * FROM line",
            "SELECT FROM WHERE 777",
            "SELECT FROM WHERE 7770",
            "SELECT * FROM gone WHERE a = '777",
            "CREATE USER u777 IDENTIFIED BY '777'"));
    assertThat(traffic.omissions())
        .hasSize(3)
        .contains("Line 2 cannot be parsed; left out 2 times: SELECT FROM WHERE ?");
    assertThat(traffic.summary(100))
        .contains("5 statements gave 1 queries. Left out: 4 that cannot be used");
  }
}
