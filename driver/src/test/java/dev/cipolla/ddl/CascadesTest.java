package dev.cipolla.ddl;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** ON UPDATE CASCADE and SET NULL on columns that have more cells than the server's key. */
@Tag(OnMariaDb.CONNECTOR_J)
class CascadesTest {
  private static final String LOOK =
      "SELECT * FROM teams;\nSELECT * FROM seats;\nSELECT * FROM keys_;\n";

  private static void check(String script) throws SQLException {
    Lines.onMySql(
        "tables: {teams: {code: [eq], cap: [eq, order]}, seats: {team: [eq, order, search], cap: [eq, order, sum]}, keys_: {team: [eq]}}",
        "Quillon, polar",
        ("""
                        SET timestamp = 1700000000;
            CREATE TABLE regions (id INT PRIMARY KEY);
            CREATE TABLE teams (id INT PRIMARY KEY, code VARCHAR(12) UNIQUE, cap INT UNIQUE, region INT,
              FOREIGN KEY (region) REFERENCES regions (id) ON DELETE CASCADE);
            CREATE TABLE seats (id INT PRIMARY KEY, team VARCHAR(9), cap INT, at DATETIME DEFAULT '2001-01-01' ON UPDATE NOW(), UNIQUE (team, id),
              CONSTRAINT of_team FOREIGN KEY (team) REFERENCES teams (code) ON UPDATE CASCADE ON DELETE SET NULL,
              FOREIGN KEY (cap) REFERENCES teams (cap) ON UPDATE SET NULL ON DELETE SET NULL);
            CREATE TABLE keys_ (team VARCHAR(12), seat INT, FOREIGN KEY (team, seat) REFERENCES seats (team, id) ON UPDATE CASCADE);
            INSERT INTO regions VALUES (1), (2);
            INSERT INTO teams VALUES (1, 'Quillon', 10, 1), (2, 'south', 20, 2), (3, 'west', 30, 1);
            INSERT INTO seats (id, team, cap) VALUES (1, 'QUILLON', 10), (2, 'south', 20), (3, NULL, 10), (4, 'quillon', NULL);
            INSERT INTO keys_ VALUES ('Quillon', 1), ('south', 2), ('Quillon', NULL);
            """
                + script)
            .replace("look;\n", LOOK));
  }

  @Test
  void aNewKeyReachesEveryCellBelow() throws SQLException {
    check(
        """
        UPDATE teams SET code = 'polar' WHERE id = 1;
        look;
        SELECT id FROM seats WHERE team LIKE '%olar%' AND team < 'q';
        UPDATE teams SET code = UPPER(code);
        look;
        UPDATE teams SET code = CONCAT(code, '2') ORDER BY id DESC;
        INSERT INTO teams (id, code) VALUES (2, 'polar'), (4, 'east') ON DUPLICATE KEY UPDATE code = VALUES(code);
        look;
        error: UPDATE teams SET code = 'far too long' WHERE id = 1;
        UPDATE teams SET code = 'far too long' WHERE id = 3;
        error: UPDATE teams SET code = 'same';
        SET foreign_key_checks = 0;
        UPDATE teams SET code = 'POLAR' WHERE id = 2;
        SET foreign_key_checks = 1;
        look;
        """);
  }

  @Test
  void aNullHidesEveryCell() throws SQLException {
    check(
        """
        UPDATE teams SET cap = cap + 1 WHERE id = 1;
        DELETE FROM regions WHERE id = 2;
        look;
        SELECT COUNT(team), SUM(cap), MIN(cap), UPPER(MAX(team)) FROM seats;
        SELECT id FROM seats WHERE cap > 0 OR team LIKE '%out%' OR team >= 's';
        SELECT id FROM seats ORDER BY cap, team, id LIMIT 2;
        UPDATE seats SET cap = IFNULL(cap, 30) WHERE id = 1;
        UPDATE teams SET code = NULL WHERE id = 1;
        ALTER TABLE seats DROP FOREIGN KEY of_team;
        look;
        """);
  }

  @Test
  void aCascadeFiresNoTrigger() throws SQLException {
    check(
        """
        CREATE TRIGGER shout BEFORE UPDATE ON seats FOR EACH ROW SET NEW.team = UPPER(NEW.team);
        CREATE TRIGGER copy AFTER UPDATE ON teams FOR EACH ROW INSERT INTO keys_ SELECT team, id FROM seats WHERE id = 4;
        UPDATE teams SET code = 'polar' WHERE id = 1;
        look;
        """);
  }
}
