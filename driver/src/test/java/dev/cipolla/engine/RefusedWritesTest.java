package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Writes whose outcome the driver cannot match change nothing, and their near kin are answered. */
@Tag(OnMariaDb.OWN_DRIVER)
class RefusedWritesTest {
  private static Twins open() throws SQLException {
    Twins twins =
        new Twins(
            "tables: {team: {code: [eq], a: [], b: []}, member: {code: [eq]}}", "", List.of());
    twins.run(
        "CREATE TABLE team (code VARCHAR(9) PRIMARY KEY, a INT, b INT, floor INT DEFAULT 4)",
        "CREATE TABLE member (id INT PRIMARY KEY, code VARCHAR(9), FOREIGN KEY (code) REFERENCES team (code))",
        "INSERT INTO team VALUES ('RED', 1, 2, 3), ('TAN', 1, 2, 3)",
        "INSERT INTO member VALUES (1, 'RED'), (2, 'RED')");
    return twins;
  }

  @Test
  void respellingAReferencedKey() throws SQLException {
    try (Twins twins = open()) {
      twins.refused("UPDATE team SET code = 'red' WHERE code = 'RED'");
      twins.refused(
          "INSERT INTO team (code) VALUES ('red') ON DUPLICATE KEY UPDATE code = VALUES(code)");
      twins.sameError("UPDATE team SET code = 'blue' WHERE code = 'RED'");
      twins.run(
          "UPDATE team SET code = 'RED' WHERE code = 'red'",
          "UPDATE team SET code = 'x' WHERE code = 'tan'",
          "SELECT * FROM team");
    }
  }

  @Test
  void readingAnEarlierAssignment() throws SQLException {
    try (Twins twins = open()) {
      twins.refused("UPDATE team JOIN member USING (code) SET a = a + 5, b = a");
      twins.run(
          "UPDATE team JOIN member USING (code) SET b = a, a = a + 5",
          "SELECT * FROM team",
          "UPDATE team SET floor = DEFAULT, a = floor",
          "SELECT * FROM team");
    }
  }

  @Test
  void aSubqueryOfSeveralRows() throws SQLException {
    try (Twins twins = open()) {
      twins.sameError("UPDATE team SET a = (SELECT id FROM member)");
      twins.run("UPDATE IGNORE team SET a = (SELECT id FROM member)", "SELECT * FROM team");
    }
  }
}
