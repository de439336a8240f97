package dev.cipolla.ddl;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(OnMariaDb.CONNECTOR_J)
class CheckOptionTest {
  private static void check(String script) throws SQLException {
    Lines.onMySql(
        "tables: {t: {name: [eq], pay: []}, teams: {cap: [order]}}",
        "Zanzibar",
        """
        CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20), pay INT, team INT DEFAULT 1);
        CREATE TABLE teams (id INT PRIMARY KEY, cap INT);
        INSERT INTO t VALUES (1, 'Zanzibar', 10, 1), (2, 'Bo', 40, 1), (3, 'Cy', 90, 2);
        INSERT INTO teams VALUES (1, 50), (2, 100);
        """
            + script
            + "SELECT name, pay, team FROM t;\n");
  }

  @Test
  void keepsRowsInsideTheView() throws SQLException {
    check(
        """
        CREATE VIEW low AS SELECT id, name, pay, team FROM t WHERE pay < 50 AND team = 1 AND name <> 'Zanzibar2' WITH CHECK OPTION;
        UPDATE low SET pay = pay + 5;
        error: UPDATE low SET pay = pay + 5;
        error: UPDATE low SET pay = NULL;
        error: UPDATE low SET team = 2 WHERE id = 1;
        error: UPDATE low SET name = 'zanzibar2';
        UPDATE low SET pay = 99 WHERE id = 3;
        UPDATE IGNORE low SET pay = pay + 10;
        INSERT INTO low (name, pay) VALUES ('Di', 1);
        error: INSERT INTO low (name, pay) VALUES ('Ed', 1), ('Flo', 50);
        error: INSERT INTO low (name, pay, team) SELECT name, 1, team FROM t;
        error: REPLACE INTO low VALUES (1, 'Gil', 70, 1);
        INSERT IGNORE INTO low (name, pay) VALUES ('Hal', 70), ('Ida', 7);
        DELETE FROM low WHERE pay = 1;
        SELECT check_option FROM information_schema.views WHERE table_schema = DATABASE();
        error: CREATE VIEW sums AS SELECT SUM(pay) AS s FROM t WITH CHECK OPTION;
        """);
  }

  @Test
  void reachesTheViewsBelowAsItsKindSays() throws SQLException {
    check(
        """
        CREATE VIEW below AS SELECT id, name, pay, pay * 2 AS twice FROM t WHERE pay < 50;
        CREATE VIEW own AS SELECT * FROM below WHERE twice > 10 WITH LOCAL CHECK OPTION;
        CREATE VIEW both_ AS SELECT * FROM below WHERE twice > 10 WITH CASCADED CHECK OPTION;
        CREATE VIEW above AS SELECT id, pay FROM both_ WHERE pay <> 20;
        error: UPDATE own SET pay = 5;
        error: UPDATE both_ SET pay = 60;
        mysql: error: UPDATE above SET pay = 60;
        UPDATE above SET pay = 20 WHERE id = 1;
        UPDATE own SET pay = 60 WHERE id = 2;
        ALTER VIEW own AS SELECT * FROM below WHERE twice > 10;
        UPDATE own SET pay = 5;
        """);
  }

  @Test
  void readsOtherTables() throws SQLException {
    check(
        """
        CREATE VIEW joined AS SELECT t.id, pay, team, cap FROM t JOIN teams ON teams.id = team WHERE pay < cap WITH CHECK OPTION;
        CREATE VIEW nested AS SELECT * FROM t WHERE pay < (SELECT cap FROM teams WHERE id = team) WITH CHECK OPTION;
        UPDATE joined SET pay = pay + 9;
        error: UPDATE joined SET pay = pay + 1;
        error: UPDATE joined SET team = 2 WHERE id = 1;
        error: UPDATE nested SET team = 1;
        UPDATE nested SET team = 2;
        INSERT INTO nested (name, pay) VALUES ('Di', 49);
        error: INSERT INTO nested (name, pay) VALUES ('Ed', 50);
        """);
  }
}
