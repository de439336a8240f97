package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.policy.Policy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** H2 gives its own answers through the driver, and adds Paillier ciphertexts itself. */
class H2Test {
  private static Connection plain;
  private static Connection encrypted;

  @BeforeAll
  static void load(@TempDir Path folder) throws Exception {
    Path keystore = folder.resolve("keys.p12");
    QuickKeystore.create(keystore, "a long password".toCharArray());
    Policy policy =
        Policy.parse(
            """
        tables:
          dept: {"*": [eq]}
          emp: {id: [eq], dept: [eq], name: [eq, search], pay: [order, sum], n: [sum], hired: [order]}
        """,
            "policy");
    plain = DriverManager.getConnection("jdbc:h2:mem:");
    encrypted =
        Connections.open(
            Settings.of("jdbc:h2:mem:engine;cipolla.serverSums=always", new Properties()),
            KeySource.keystore(keystore, "a long password".toCharArray()),
            policy);
    givesThePlainAnswer("CREATE TABLE dept (id INT PRIMARY KEY, name VARCHAR(30) NOT NULL UNIQUE)");
    givesThePlainAnswer(
        "CREATE TABLE emp (id INT PRIMARY KEY, dept INT REFERENCES dept (id), name VARCHAR(30) NOT NULL,"
            + " pay DECIMAL(8,2) CHECK (pay < 90000), n INT, hired DATE, note VARCHAR(9))");
    givesThePlainAnswer(
        "INSERT INTO dept VALUES (10, 'Quayside'), (20, 'Ropewalk'), (30, 'Saltings')");
    givesThePlainAnswer(
        "INSERT INTO emp VALUES (1, 10, 'Zanzibar', 9000, 1, DATE '2020-01-15', 'a'), (2, 10, 'zanzibar', -50.75, -7, NULL, 'b'),"
            + " (3, 20, 'Wolsey', NULL, NULL, DATE '2018-06-01', NULL)");
    givesThePlainAnswer(
        "CREATE VIEW team AS SELECT e.id, e.name, e.pay, d.name AS dept FROM emp e JOIN dept d ON d.id = e.dept");
  }

  @AfterAll
  static void close() throws SQLException {
    plain.close();
    encrypted.close();
  }

  private static void givesThePlainAnswer(String sql, Object... parameters) {
    Probe probe = Probe.of(sql, parameters);
    assertThat(Outcome.of(encrypted, probe).differenceFrom(Outcome.of(plain, probe)))
        .as(sql)
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM team WHERE name = 'Zanzibar' OR dept = 'Ropewalk'",
        "SELECT id FROM emp WHERE pay BETWEEN -51 AND 9000.001 ORDER BY pay DESC LIMIT 1 OFFSET 1",
        "SELECT id FROM emp WHERE name LIKE '%anzi%' ORDER BY name LIMIT 1",
        "SELECT id, pay * 2 AS twice FROM emp WHERE hired < '2020-01-15' OR note = 'b'",
        "SELECT dept, COUNT(*) AS c, MIN(hired) AS m, MAX(pay) AS x FROM emp GROUP BY dept HAVING COUNT(*) > 0",
        "SELECT d.name, e.id FROM dept d LEFT JOIN emp e ON e.dept = d.id",
        "SELECT e.id FROM emp e JOIN dept d ON d.id + 1 > e.n",
        "SELECT name FROM emp UNION SELECT name FROM dept",
        "SELECT COUNT(*), SUM(pay) FROM emp",
        "UPDATE emp SET pay = pay + 1, n = pay WHERE name LIKE 'Z%'",
        "UPDATE emp SET pay = 95000 WHERE id = 1",
        "UPDATE emp SET name = NULL WHERE id = 1",
        "UPDATE emp SET dept = 99 WHERE id = 1",
        "INSERT INTO dept VALUES (40, 'Quayside')",
        "INSERT INTO emp (id, name, pay) VALUES (4, 'x', 1e9)",
        "DELETE FROM dept WHERE name LIKE '%ings'",
        "SELECT nothing FROM emp"
      })
  void statementsGiveThePlainAnswer(String sql) {
    givesThePlainAnswer(sql);
    givesThePlainAnswer("SELECT * FROM emp");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT SUM(pay) AS a, SUM(n) AS b FROM emp",
        "SELECT SUM(pay) AS a FROM emp WHERE id = 99",
        "SELECT dept, SUM(pay) AS total FROM emp GROUP BY dept",
        "SELECT id, pay + 250.5 AS raised, n - 3 AS less FROM emp"
      })
  void theServerAdds(String sql) throws SQLException {
    givesThePlainAnswer(sql);
    Session session = Connections.session(encrypted);
    assertThat(session.describe(session.prepare(sql), List.of()).plan().server().toString())
        .containsPattern("CIPOLLA_(SUM|ADD)");
  }

  @Test
  void theServerAddsAParameter() {
    givesThePlainAnswer(
        "SELECT id, pay, pay + ? AS raised FROM emp WHERE dept = ?", new BigDecimal("250.50"), 10);
    givesThePlainAnswer("SELECT id, pay + ? AS raised FROM emp", 500);
  }
}
