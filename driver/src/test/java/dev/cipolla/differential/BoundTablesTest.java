package dev.cipolla.differential;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.Sql;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag(OnMariaDb.CONNECTOR_J)
class BoundTablesTest {
  private static Twins twins(String rules) throws SQLException {
    return new Twins(
        "tables: {t: {'*': [eq], note: [], " + rules + "}}\nbound: [t]", "", List.of("Wombat"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      INT | plain | 1 | -2 | 3
      BIGINT UNSIGNED | plain | 18446744073709551615 | 2 | 3
      INT | [eq] | 1 | -2 | 3
      CHAR(4) | plain | 'é ' | 'b' | 'C'
      VARCHAR(4) CHARACTER SET latin1 | plain | 'é' | 'b ' | 'C'
      VARCHAR(4) | [eq] | 'é' | 'b' | 'C'
      BINARY(3) | plain | x'3a' | x'00' | x'ff2c'
      DATE | plain | '2024-02-29' | '0001-01-01' | '2024-03-01'
      DECIMAL(5,2) | [eq] | 1.5 | 2 | -3
      """)
  void answersStayTheSameUnderEveryKindOfKey(
      String type, String rule, String one, String two, String three) throws SQLException {
    try (Twins twins = twins("id: " + rule)) {
      twins.run(
          "CREATE TABLE t (id "
              + type
              + " PRIMARY KEY, pay INT, mail VARCHAR(9) UNIQUE, note TEXT)");
      for (String sql :
          List.of(
              "INSERT INTO t VALUES (<1>, 10, 'a', 'Wombat'), (<2>, 20, 'b', NULL)",
              "UPDATE t SET pay = 11, note = 'x' WHERE id = <1>",
              "UPDATE t SET pay = pay + 1",
              "UPDATE t SET id = id",
              "UPDATE t SET id = <3> WHERE mail = 'a'",
              "INSERT INTO t VALUES (<1>, 30, 'b', 'new') ON DUPLICATE KEY UPDATE pay = VALUES(pay), note = VALUES(note)",
              "INSERT INTO t VALUES (<1>, 30, 'b', 'new') ON DUPLICATE KEY UPDATE id = VALUES(id)",
              "REPLACE INTO t VALUES (<2>, 30, 'b', 'new')",
              "INSERT IGNORE INTO t SELECT <1>, pay, 'q', note FROM t ORDER BY pay",
              "SELECT pay, COUNT(note), MAX(mail) FROM t GROUP BY pay",
              "SELECT a.note, b.note FROM t a LEFT JOIN (SELECT * FROM t LIMIT 9) b ON a.pay = b.pay AND a.mail <> b.mail")) {
        twins.run(
            sql.replace("<1>", one).replace("<2>", two).replace("<3>", three), "SELECT * FROM t");
      }
    }
  }

  @Test
  void generatedKeysAreBoundOnceTheServerHasMadeThem() throws SQLException {
    try (Twins twins = twins("id: plain, at: plain")) {
      twins.run(
          "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, pay INT, mail VARCHAR(9) UNIQUE, note TEXT, at TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP)",
          "CREATE TABLE log (id INT)");
      for (String sql :
          List.of(
              "INSERT INTO t (pay, note) VALUES (1, 'Wombat')",
              "INSERT INTO t (id, pay, mail) VALUES (NULL, 2, 'a'), (0, 3, 'b'), (10, 4, 'c'), (DEFAULT, 5, 'd')",
              "INSERT INTO t (pay) SELECT pay FROM t ORDER BY id",
              "INSERT IGNORE INTO t (mail, pay) VALUES ('a', 6), ('e', 7)",
              "REPLACE INTO t (mail, pay) VALUES ('b', 8)",
              "INSERT INTO t (mail, pay) VALUES ('f', 9) ON DUPLICATE KEY UPDATE pay = 0",
              "error: INSERT INTO t (mail) VALUES ('g'), ('a')",
              "CREATE TRIGGER logged AFTER UPDATE ON t FOR EACH ROW INSERT INTO log VALUES (NEW.id)",
              "INSERT INTO t (pay) VALUES (12), (13)")) {
        twins.run(sql, "SELECT LAST_INSERT_ID()", "SELECT * FROM t", "SELECT * FROM log");
      }
    }
  }

  @Test
  void aCellThatIsMovedToAnotherRowOrColumnFailsWhenItIsRead() throws SQLException {
    try (Twins twins =
            new Twins(
                "tables: {t: {a: [eq], b: [eq]}}\njoins: [[t.a, t.b]]\nbound: [t]", "", List.of());
        Connection raw = DriverManager.getConnection(twins.serverUrl())) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)",
          "INSERT INTO t VALUES (1, 10, 11), (2, 20, 21), (3, 30, 31), (4, 40, 41)");
      String a = cell(raw, "a$rnd");
      Sql.execute(
          raw,
          "UPDATE t, t other SET t." + a + " = other." + a + " WHERE t.id = 1 AND other.id = 2");
      Sql.execute(raw, "UPDATE t SET " + a + " = " + cell(raw, "b$rnd") + " WHERE id = 3");
      Sql.execute(raw, "UPDATE t SET id = 5 WHERE id = 4");
      twins.run("SELECT * FROM t WHERE id = 2");
      for (String sql :
          List.of(
              "SELECT a FROM t WHERE id = 1",
              "SELECT a FROM t WHERE id = 3",
              "SELECT b FROM t WHERE id = 5",
              "SELECT SUM(a) FROM t")) {
        assertThatThrownBy(() -> Sql.rows(twins.encrypted(), sql))
            .as(sql)
            .hasMessageContaining("fails authentication");
      }
    }
  }

  @Test
  void anOuterJoinGivesNullForTheNotNullColumnThatItCompares() throws SQLException {
    try (Twins twins = new Twins("tables: {t: {a: [eq], b: [eq]}}", "", List.of())) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, b INT NOT NULL)",
          "INSERT INTO t VALUES (1, 10, 1), (2, 20, 2)");
      for (String query :
          List.of(
              "SELECT x.a, y.a FROM t x LEFT JOIN t y ON y.a = x.a AND y.id > 1",
              "SELECT x.a, y.a FROM t y RIGHT JOIN t x ON y.a = x.a AND y.id > 1",
              "SELECT x.a, y.a, z.b FROM t x LEFT JOIN t y ON y.a = x.a AND y.id > 1 JOIN t z ON z.b + 0 = x.b",
              "SELECT x.a, y.a FROM t x LEFT JOIN (SELECT * FROM t LIMIT 1) y ON y.a = x.a")) {
        twins.same(query);
      }
    }
  }

  @Test
  void aNullInANotNullColumnFailsWhenItIsRead() throws SQLException {
    try (Twins twins = new Twins("tables: {t: {a: []}}", "", List.of());
        Connection raw = DriverManager.getConnection(twins.serverUrl())) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL)",
          "INSERT INTO t VALUES (1, 10), (2, 20)",
          "SELECT x.a, y.a, (SELECT a FROM t WHERE id = 9) FROM t x LEFT JOIN t y ON y.id = x.id + 1",
          "SELECT MAX(a) FROM t WHERE id = 9",
          "SELECT LAG(a) OVER (ORDER BY id) FROM t",
          "SELECT y.a FROM t x LEFT JOIN t y ON y.id = x.id + 1 GROUP BY y.id");
      Sql.execute(raw, "ALTER TABLE t MODIFY " + cell(raw, "a$rnd") + " BINARY(28) NULL");
      Sql.execute(raw, "UPDATE t SET " + cell(raw, "a$rnd") + " = NULL WHERE id = 1");
      for (String sql :
          List.of(
              "SELECT a FROM t",
              "SELECT SUM(a) FROM t",
              "SELECT a, COUNT(*) FROM t GROUP BY id",
              "SELECT x.a FROM (SELECT * FROM t LIMIT 5) x JOIN t y USING (id)",
              "UPDATE t SET a = a + 1")) {
        assertThatThrownBy(
                () -> {
                  if (sql.startsWith("UPDATE")) {
                    Sql.execute(twins.encrypted(), sql);
                  } else {
                    Sql.rows(twins.encrypted(), sql);
                  }
                })
            .as(sql)
            .hasMessageContaining("t.a fails authentication");
      }
    }
  }

  private static String cell(Connection raw, String start) throws SQLException {
    return Sql.column(
            raw,
            "SELECT CONCAT('`', column_name, '`') FROM information_schema.columns WHERE table_schema = DATABASE() AND column_name LIKE '"
                + start
                + "%'")
        .get(0);
  }

  @Test
  void definitionsThatWouldLoseTheKeyAreRefused() throws SQLException {
    try (Twins twins = twins("id: plain")) {
      twins.refused("CREATE TABLE t (pay INT)");
      twins.refused("CREATE TABLE t (id DOUBLE PRIMARY KEY, pay INT)");
      twins.run("CREATE TABLE parent (id INT PRIMARY KEY)");
      twins.refused(
          "CREATE TABLE t (id INT PRIMARY KEY, pay INT, FOREIGN KEY (id) REFERENCES parent (id) ON UPDATE CASCADE)");
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, pay INT NOT NULL)", "INSERT INTO t VALUES (1, 2)");
      twins.refused("ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (pay)");
      twins.refused("ALTER TABLE t MODIFY id VARCHAR(9)");
      twins.run(
          "ALTER TABLE t MODIFY id BIGINT",
          "ALTER TABLE t MODIFY pay DECIMAL(9,2)",
          "ALTER TABLE t RENAME COLUMN pay TO wage",
          "ALTER TABLE t ADD twice INT AS (wage * 2)",
          "CREATE TRIGGER shifted BEFORE INSERT ON t FOR EACH ROW SET NEW.id = NEW.id + 100",
          "INSERT INTO t (id, wage) VALUES (2, 3)",
          "RENAME TABLE t TO u",
          "SELECT * FROM u");
    }
  }
}
