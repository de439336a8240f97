package dev.cipolla.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
class RandomisedCellsTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "bound: [t, child]"})
  void noWritePutsOneCiphertextIntoTwoRows(String binding) throws SQLException {
    try (Twins twins =
        new Twins(
            "tables: {t: {'*': [], id: plain, code: [eq], kind: plain}, child: {code: [eq]}}\n"
                + binding,
            "",
            List.of("Wombat"))) {
      twins.run(
          "SET time_zone = '-03:30'",
          "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9) UNIQUE, kind INT, pay INT, note TEXT, KEY (kind))",
          "CREATE TABLE child (id INT PRIMARY KEY, code VARCHAR(9), FOREIGN KEY (code) REFERENCES t (code) ON UPDATE CASCADE)",
          "CREATE TABLE log (id INT)",
          "CREATE TRIGGER logged AFTER UPDATE ON t FOR EACH ROW INSERT INTO log VALUES (NEW.id)",
          "INSERT INTO t VALUES (1, 'a', 1, 5, 'x'), (2, 'b', 1, 5, 'x'), (3, 'c', 2, 5, 'x')",
          "INSERT INTO child VALUES (1, 'a'), (2, 'a'), (3, 'a'), (4, 'b')");
      for (String sql :
          List.of(
              "UPDATE t SET pay = 7",
              "UPDATE t SET note = 'Wombat' WHERE kind = 1",
              "UPDATE t SET pay = 8 ORDER BY id LIMIT 2",
              "UPDATE t JOIN child USING (code) SET pay = 9",
              "UPDATE t SET note = NULL",
              "UPDATE t SET code = 'z' WHERE id = 1",
              "UPDATE child SET code = 'b'",
              "INSERT INTO t (id) VALUES (1), (2) ON DUPLICATE KEY UPDATE pay = 3",
              "REPLACE INTO t VALUES (3, 'x', 2, 7, NULL), (4, 'c', 2, 7, NULL)",
              "ALTER TABLE t ADD bonus INT NOT NULL DEFAULT 10, ADD since TIMESTAMP NULL DEFAULT '2024-01-31 23:00:00', ADD state VARCHAR(9) DEFAULT 'Wombat'",
              "ALTER TABLE t ADD zero DECIMAL(5,2) NOT NULL",
              "UPDATE t SET kind = 3 WHERE id = 2",
              "SET sql_safe_updates = 1",
              "UPDATE t SET pay = 1 WHERE kind = 2")) {
        twins.run(sql, "SELECT * FROM t", "SELECT * FROM child", "SELECT * FROM log");
        assertThat(twins.repeatedCells()).as(sql).isEmpty();
      }
    }
  }
}
