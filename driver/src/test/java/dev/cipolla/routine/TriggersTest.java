package dev.cipolla.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Triggers that the driver runs must behave as those that the server runs. */
@Tag(OnMariaDb.CONNECTOR_J)
class TriggersTest {
  private static final String LOG_ALL =
      """
      CREATE TRIGGER bi BEFORE INSERT ON staff FOR EACH ROW INSERT INTO audit VALUES (NULL, CONCAT('bi ', NEW.id), NEW.name, NEW.pay)
      CREATE TRIGGER ai AFTER INSERT ON staff FOR EACH ROW INSERT INTO audit VALUES (NULL, CONCAT('ai ', NEW.id), CONCAT(NEW.id, NEW.name), NEW.pay)
      CREATE TRIGGER bu BEFORE UPDATE ON staff FOR EACH ROW INSERT INTO audit VALUES (NULL, CONCAT('bu ', OLD.id, NEW.team), OLD.mail, NEW.pay)
      CREATE TRIGGER au AFTER UPDATE ON staff FOR EACH ROW INSERT INTO audit (event, amount) VALUES (CONCAT('au ', NEW.id), NEW.pay - OLD.pay)
      CREATE TRIGGER bd BEFORE DELETE ON staff FOR EACH ROW INSERT INTO audit (event) VALUES (CONCAT('bd ', OLD.id))
      CREATE TRIGGER ad AFTER DELETE ON staff FOR EACH ROW INSERT INTO audit SET event = 'ad', who = old.name
      """;

  private static Payroll payroll;

  @BeforeAll
  static void load() throws SQLException {
    payroll = new Payroll("");
  }

  @BeforeEach
  void reset() throws SQLException {
    payroll.reset();
  }

  @AfterAll
  static void drop() throws SQLException {
    payroll.close();
  }

  @Test
  void everyKindOfWriteFiresThemInOrder() {
    payroll.check(
        LOG_ALL
            + """
        INSERT INTO staff (mail, name) VALUES ('f@x', 'Firth'), ('g@x', 'Gil'), (NULL, 'Ho'), (NULL, 'Ito'), (NULL, 'Jo')
        SELECT LAST_INSERT_ID()
        INSERT INTO staff VALUES (40, 'h@x', 'Hu', DEFAULT, DEFAULT)
        INSERT INTO staff (name, pay) SELECT CONCAT(name, 2), pay / 3 FROM staff WHERE id < 3 ORDER BY id
        UPDATE staff SET pay = pay * 1.1, team = team + 1 WHERE id < 9
        UPDATE staff SET name = name WHERE mail = 'A@x'
        UPDATE staff SET team = 1 ORDER BY pay DESC, id LIMIT 2
        UPDATE staff SET pay = DEFAULT, team = DEFAULT WHERE name = 'Lund'
        UPDATE staff SET id = id + 100 WHERE id > 9
        INSERT INTO staff (mail, name, pay) VALUES ('a@x', 'X', 1), ('i@x', 'Y', 2), ('i@x', 'Z', 3) ON DUPLICATE KEY UPDATE pay = pay + VALUES(pay), team = team + 1
        INSERT INTO staff (mail, name) VALUES ('b@x', 'X') ON DUPLICATE KEY UPDATE name = name
        INSERT INTO staff (mail, name) VALUES ('c@x', 'X'), ('c@x', 'Y') ON DUPLICATE KEY UPDATE pay = NULL
        INSERT IGNORE INTO staff (mail, name) VALUES ('c@x', 'X') ON DUPLICATE KEY UPDATE mail = 'a@x'
        INSERT INTO staff (mail, name) VALUES ('b@x', 'X') ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)
        SELECT LAST_INSERT_ID()
        INSERT IGNORE INTO staff (mail, name) VALUES ('b@x', 'X'), ('j@x', 'Y'), ('c@x', 'Z')
        REPLACE INTO staff VALUES (2, 'c@x', 'Both', 5, 1), (NULL, 'k@x', 'New', 6, 2)
        UPDATE IGNORE staff SET mail = 'a@x' WHERE id IN (4, 5)
        DELETE FROM staff WHERE pay < 12
        DELETE s FROM staff s JOIN teams t ON t.id = s.team WHERE t.id = 2 AND s.name = 'New'
        UPDATE staff s JOIN teams t ON t.id = s.team SET s.pay = 1, t.size = 4 WHERE s.id = 4
        INSERT INTO staff (name) VALUES ('Last')
        """);
  }

  @Test
  void aBeforeTriggerChangesTheRowThatIsCheckedAndStored() {
    payroll.check(
        """
        CREATE TRIGGER tidy BEFORE INSERT ON staff FOR EACH ROW
          SET NEW.mail = LOWER(TRIM(NEW.mail)), NEW.name = COALESCE(NEW.name, 'Firth'), NEW.team = NEW.team + 1
        CREATE TRIGGER cap BEFORE UPDATE ON staff FOR EACH ROW BEGIN
          IF NEW.pay > 500 THEN SET NEW.pay = OLD.pay, NEW.team = 9; ELSEIF NEW.pay < 0 THEN SET NEW.name = NULL; END IF; END
        INSERT INTO staff (mail, name) VALUES (' F@X', NULL)
        INSERT INTO staff (mail) VALUES ('g@x'), ('h@x')
        error: INSERT INTO staff (mail, name) VALUES (' A@X ', 'Twice')
        error: INSERT INTO staff (mail, name) VALUES ('y@x', 'Fine'), (' A@X ', 'Twice'), ('z@x', 'Never')
        INSERT INTO staff (mail, name) VALUES (' A@X ', 'Meets') ON DUPLICATE KEY UPDATE name = VALUES(name), pay = 600
        REPLACE INTO staff (id, mail, name, pay, team) VALUES (2, 'b@x', 'Ruiz', 50, 0)
        UPDATE staff SET pay = pay * 2
        error: UPDATE staff SET pay = -1 WHERE id = 2
        error: INSERT INTO staff (name) VALUES (REPEAT('x', 21))
        CREATE TRIGGER own_key BEFORE INSERT ON staff FOR EACH ROW PRECEDES tidy
          IF NEW.name = 'Key' THEN SET NEW.id = 70; ELSEIF NEW.name = 'Long' THEN SET NEW.name = REPEAT(NEW.name, 9); END IF
        INSERT INTO staff (name) VALUES ('Key')
        error: INSERT INTO staff (name) VALUES ('Long')
        INSERT INTO staff (name) VALUES ('Next')
        refused: CREATE TRIGGER leak BEFORE INSERT ON staff FOR EACH ROW SET NEW.team = LENGTH(NEW.name)
        refused: CREATE TRIGGER leak AFTER INSERT ON staff FOR EACH ROW INSERT INTO audit (event) VALUES (CONCAT(NEW.name, 'Firth'))
        """);
  }

  @Test
  void aFailureUndoesTheStatementAndNothingBeforeIt() {
    payroll.check(
        """
        CREATE TRIGGER total AFTER UPDATE ON staff FOR EACH ROW UPDATE teams SET budget = budget + IFNULL(NEW.pay, 0) WHERE id = NEW.team
        CREATE TRIGGER veto AFTER UPDATE ON staff FOR EACH ROW BEGIN DECLARE why VARCHAR(60) DEFAULT CONCAT(NEW.name, ' earns too little');
          IF NEW.pay < 25 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = why, MYSQL_ERRNO = 5001; END IF; END
        error: UPDATE staff SET pay = pay - 10
        START TRANSACTION
        UPDATE staff SET pay = pay + 1 WHERE id = 2
        error: UPDATE staff SET pay = pay - 10
        SELECT * FROM teams
        ROLLBACK
        CREATE TRIGGER unsure AFTER DELETE ON bonus FOR EACH ROW BEGIN SAVEPOINT s; UPDATE staff SET pay = 99; ROLLBACK TO s; END
        START TRANSACTION
        SAVEPOINT s
        INSERT INTO bonus (percent) VALUES (1), (2)
        DELETE FROM bonus LIMIT 1
        ROLLBACK TO s
        COMMIT
        CREATE TRIGGER lenient AFTER INSERT ON staff FOR EACH ROW BEGIN DECLARE code INT;
          DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN GET DIAGNOSTICS CONDITION 1 code = MYSQL_ERRNO; INSERT INTO audit (event, who) VALUES (code, NEW.name); END;
          INSERT INTO teams VALUES (NEW.team, NEW.pay, 1); END
        INSERT INTO staff (name, team) VALUES ('Firth', 2), ('Gil', 3), ('Ho', 3), ('Ito', 3), ('Jo', 4)
        CREATE TRIGGER partly AFTER UPDATE ON bonus FOR EACH ROW BEGIN DECLARE CONTINUE HANDLER FOR 1062 BEGIN END;
          INSERT INTO teams (id, budget) VALUES (8, NEW.percent), (1, 0); END
        INSERT INTO bonus (percent) VALUES (1)
        refused: UPDATE bonus SET percent = 2
        CREATE TRIGGER own AFTER DELETE ON staff FOR EACH ROW UPDATE staff SET pay = OLD.pay WHERE id = 1
        error: DELETE FROM staff WHERE id = 2
        error: UPDATE staff SET pay = 99 + (SELECT MAX(size) FROM teams)
        """);
  }

  @Test
  void triggersNestAndKeepTheInsertId() {
    payroll.check(
        """
        CREATE TRIGGER counted AFTER INSERT ON bonus FOR EACH ROW UPDATE teams SET size = size * 2 + 1 WHERE id = 1
        CREATE TRIGGER paid AFTER INSERT ON bonus FOR EACH ROW PRECEDES counted BEGIN
          UPDATE staff SET pay = pay * (100 + NEW.percent) / 100 WHERE id = NEW.staff_id; UPDATE teams SET size = size + 3; END
        CREATE PROCEDURE note(IN what VARCHAR(40), INOUT amount DECIMAL(8,2)) BEGIN
          INSERT INTO audit (event, amount) VALUES (what, amount); SET amount = FLOOR(amount); END
        CREATE TRIGGER noted BEFORE UPDATE ON staff FOR EACH ROW BEGIN CALL note(LAST_INSERT_ID(), NEW.pay); CALL note(LAST_INSERT_ID(), NEW.pay); END
        INSERT INTO bonus (staff_id, percent) VALUES (1, 10), (2, 5), (3, 1)
        SELECT LAST_INSERT_ID()
        INSERT INTO bonus (staff_id, percent) VALUES (4, LAST_INSERT_ID()), (5, LAST_INSERT_ID())
        UPDATE staff SET pay = pay + 0.5 WHERE team = 1
        SELECT LAST_INSERT_ID()
        CREATE TRIGGER loops AFTER INSERT ON audit FOR EACH ROW IF NEW.amount > 5000 THEN INSERT INTO bonus (percent) VALUES (1); END IF
        error: INSERT INTO bonus (staff_id, percent) VALUES (1, 1)
        """);
  }

  @Test
  void whatIsOnTheServerFollowsIntoTheDriver() {
    payroll.check(
        """
        CREATE PROCEDURE award(n INT) INSERT INTO bonus (staff_id, percent) VALUES (n, 2)
        CREATE PROCEDURE a_caller() CALL award(4)
        CREATE TRIGGER relay AFTER UPDATE ON teams FOR EACH ROW INSERT INTO bonus (staff_id, percent) VALUES (NEW.size, 3)
        CREATE VIEW small AS SELECT staff_id, percent FROM bonus WHERE percent < 9
        CREATE TRIGGER paid BEFORE INSERT ON bonus FOR EACH ROW UPDATE staff SET pay = pay + NEW.percent WHERE id = NEW.staff_id
        CALL a_caller()
        UPDATE teams SET size = 2 WHERE id = 1
        INSERT INTO small VALUES (5, 7)
        DROP VIEW small
        refused: CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY DO INSERT INTO bonus (percent) VALUES (1)
        """);
  }

  @Test
  void keysCascadesStampsAndGeneratedColumns() {
    payroll.check(
        """
        SET timestamp = 1900000000
        CREATE TABLE codes (code VARCHAR(9) PRIMARY KEY, note VARCHAR(20) CHECK (note <> 'bad'), staff_id INT, n INT, twice INT AS (n * 2), tag VARCHAR(9),
          seen TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, UNIQUE KEY (tag(2)), FOREIGN KEY (staff_id) REFERENCES staff (id) ON DELETE CASCADE)
        CREATE TRIGGER ci AFTER INSERT ON codes FOR EACH ROW INSERT INTO audit (event, who) VALUES (CONCAT_WS(' ', NEW.twice, NEW.seen, NOW()), NEW.code)
        CREATE TRIGGER cb BEFORE UPDATE ON codes FOR EACH ROW IF NEW.n = 7 THEN SET NEW.note = 'bad'; ELSEIF NEW.n = 2 THEN SET NEW.note = 'Firth'; END IF
        CREATE TRIGGER cu AFTER UPDATE ON codes FOR EACH ROW INSERT INTO audit (event, who) VALUES (CONCAT_WS(' ', OLD.twice, NEW.twice, NEW.seen), NEW.note)
        CREATE TRIGGER cd AFTER DELETE ON codes FOR EACH ROW INSERT INTO audit (who) VALUES (OLD.code)
        INSERT INTO codes (code, staff_id, n, tag) VALUES ('z', 1, 1, 'aa1'), ('m', 2, 2, 'bb1'), ('a', 2, 3, NULL), ('k', 4, 4, NULL)
        SET timestamp = 1900000100
        UPDATE codes SET n = IF(n < 3, n, n + 1)
        error: UPDATE codes SET n = 7 WHERE code = 'a'
        SET timestamp = 1900000200
        INSERT INTO codes (code, n, tag) VALUES ('q', 9, 'aa2') ON DUPLICATE KEY UPDATE n = VALUES(n)
        SELECT UNIX_TIMESTAMP()
        SET timestamp = DEFAULT
        DELETE FROM staff WHERE id = 2
        SELECT * FROM codes
        DELETE FROM codes
        DROP TABLE codes
        CREATE TABLE codes (code VARCHAR(9), note VARCHAR(9))
        INSERT INTO codes VALUES ('x', 'y'), ('x', 'y')
        CREATE TRIGGER cd AFTER DELETE ON codes FOR EACH ROW INSERT INTO audit (who) VALUES (OLD.code)
        DELETE FROM codes LIMIT 1
        DROP TABLE codes
        """);
  }

  @Test
  void aPlainTableWithoutTransactionsKeepsTheRowsBeforeAFailure() {
    payroll.check(
        """
        CREATE TABLE tips (id INT AUTO_INCREMENT PRIMARY KEY, amount INT) ENGINE=MyISAM
        CREATE TRIGGER ti BEFORE INSERT ON tips FOR EACH ROW IF NEW.amount > (SELECT MIN(pay) FROM staff) THEN SIGNAL SQLSTATE '45000'; END IF
        error: INSERT INTO tips (amount) VALUES (1), (99), (2)
        INSERT INTO tips (amount) SELECT id FROM teams
        SELECT * FROM tips
        DROP TABLE tips
        """);
  }

  @Test
  void aPlainTableNeedsNoKey() {
    payroll.check(
        """
        CREATE TABLE tips (staff_id INT, amount FLOAT, word VARCHAR(9) CHARSET latin1, note TEXT)
        INSERT INTO tips VALUES (2, 1, 'a', NULL), (2, 1, 'a', NULL), (2, 1, 'A', NULL), (2, 2, 'a', NULL), (4, 1.0000001, '', ''), (4, 1.0000002, '', '')
        CREATE TRIGGER tu AFTER UPDATE ON tips FOR EACH ROW UPDATE staff SET pay = pay * 2 + NEW.amount WHERE id = NEW.staff_id
        CREATE TRIGGER td BEFORE DELETE ON tips FOR EACH ROW INSERT INTO audit (who) VALUES (OLD.word)
        DELETE FROM tips WHERE amount > 1.00000015 AND staff_id = 4
        UPDATE tips SET amount = amount + 1 WHERE word COLLATE latin1_bin = 'a'
        DELETE FROM tips WHERE amount = 2 LIMIT 1
        SELECT *, amount > 1.00000015 FROM tips
        DROP TABLE tips
        """);
  }

  @Test
  void definitionsAreShownRenamedAndDropped() {
    payroll.check(
        """
        CREATE TABLE tips (id INT PRIMARY KEY, amount INT)
        CREATE TRIGGER t2 AFTER INSERT ON tips FOR EACH ROW UPDATE staff SET pay = pay + NEW.amount WHERE name = 'Okonkwo'
        CREATE TRIGGER t1 AFTER INSERT ON tips FOR EACH ROW PRECEDES t2 UPDATE teams SET size = NEW.amount
        error: CREATE TRIGGER t2 AFTER INSERT ON tips FOR EACH ROW UPDATE staff SET pay = 1
        error: CREATE TRIGGER t2 AFTER INSERT ON staff FOR EACH ROW INSERT INTO audit (who) VALUES (NEW.name)
        CREATE TRIGGER IF NOT EXISTS t2 AFTER INSERT ON tips FOR EACH ROW UPDATE staff SET pay = 1
        error: CREATE TRIGGER t3 AFTER INSERT ON none FOR EACH ROW UPDATE staff SET pay = 1
        error: CREATE TRIGGER t3 AFTER INSERT ON staff FOR EACH ROW SET NEW.pay = 1
        error: CREATE TRIGGER t3 BEFORE UPDATE ON staff FOR EACH ROW SET OLD.pay = 1
        error: CREATE TRIGGER t3 BEFORE INSERT ON staff FOR EACH ROW SET NEW.pay = OLD.pay
        error: CREATE TRIGGER t3 BEFORE INSERT ON staff FOR EACH ROW SET NEW.pay = NEW.none
        error: CREATE TRIGGER t3 BEFORE INSERT ON staff FOR EACH ROW SELECT NEW.pay
        error: CREATE TRIGGER t3 BEFORE INSERT ON staff FOR EACH ROW BEGIN SET NEW.pay = 1; COMMIT; END
        SELECT trigger_name, event_object_table, action_order, action_statement, action_timing FROM information_schema.triggers WHERE trigger_schema = DATABASE()
        RENAME TABLE tips TO gifts
        ALTER TABLE gifts ADD reason VARCHAR(9) FIRST
        INSERT INTO gifts VALUES ('r', 1, 5)
        ALTER TABLE gifts RENAME TO tips
        ALTER TABLE tips CHANGE amount total INT
        error: INSERT INTO tips VALUES ('r', 2, 5)
        ALTER TABLE tips CHANGE total amount INT
        DROP TRIGGER t2
        error: DROP TRIGGER t2
        INSERT INTO tips VALUES ('r', 2, 6)
        CREATE TRIGGER t2 AFTER INSERT ON tips FOR EACH ROW UPDATE staff SET pay = 2
        DROP TABLE tips
        CREATE TABLE tips (id INT PRIMARY KEY, amount INT)
        INSERT INTO tips VALUES (1, 1)
        DROP TABLE tips
        CREATE TRIGGER kept BEFORE UPDATE ON staff FOR EACH ROW SET NEW.name = 'Firth'
        UPDATE staff SET team = 3 WHERE id = 2
        SELECT * FROM staff
        ALTER TABLE staff MODIFY pay DECIMAL(9,3)
        ALTER TABLE staff MODIFY pay DECIMAL(8,2) DEFAULT 10
        UPDATE staff SET team = 3 WHERE id = 3
        """);
  }

  @Test
  void underLocksOtherSettingsAndUserVariables() {
    payroll.check(
        """
        SET sql_mode = '', collation_connection = utf8mb4_bin
        CREATE TRIGGER ai AFTER INSERT ON staff FOR EACH ROW IF @quiet IS NULL THEN SET @total = @total + NEW.pay;
          INSERT INTO audit (event, who, amount) VALUES (CONCAT(@author, 'a' = 'A'), REPEAT(NEW.name, 30), @total); END IF
        SET sql_mode = DEFAULT, collation_connection = DEFAULT
        SET @total = 0, @author = 'me'
        LOCK TABLES staff WRITE
        INSERT INTO staff (name, pay) VALUES ('Firth', 7310.25), ('b', 2), ('c', 3), ('d', 4), ('e', 5)
        SELECT * FROM audit
        UNLOCK TABLES
        SELECT CAST(@total AS DECIMAL(9,2)) AS total
        error: INSERT INTO staff (name) VALUES ('a'), (REPEAT('x', 21))
        refused: INSERT INTO staff (name, pay) VALUES ('a', @total), ('b', @total)
        SET @quiet = 1
        INSERT INTO staff (name) VALUES ('f')
        SET @quiet = NULL, @total = NULL
        """);
  }

  @Test
  void theSettingsOfAnOldDumpLoseNoTextAndLittleTime() throws SQLException {
    payroll.run(
        """
        INSERT INTO staff (name) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100) SELECT i FROM n
        SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES'), collation_connection = latin1_bin
        CREATE TRIGGER au AFTER UPDATE ON staff FOR EACH ROW INSERT INTO audit (event, who) VALUES (CONCAT(NEW.id, 'a' = 'A'), NEW.name)
        SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'
        CREATE TRIGGER ab AFTER INSERT ON "bonus" FOR EACH ROW UPDATE "staff" SET "name" = '\\' WHERE id = 1
        SET sql_mode = DEFAULT, collation_connection = DEFAULT
        INSERT INTO bonus (percent) VALUES ('a' = 'A'), ('a' = 'A')
        CREATE TABLE tips (id INT PRIMARY KEY, word VARCHAR(9), same INT)
        SET collation_connection = latin1_bin
        CREATE TRIGGER ti AFTER INSERT ON tips FOR EACH ROW INSERT INTO audit (event, who) VALUES (NEW.word, NEW.word)
        SET collation_connection = DEFAULT
        INSERT INTO tips VALUES (1, '\u0416', 'a' = 'A'), (2, '\u0436', 'a' = 'A')
        SELECT * FROM tips
        DROP TABLE tips
        """);
    long before = statementsSent();
    payroll.run("UPDATE staff SET pay = 1");
    assertThat(statementsSent() - before).isLessThan(50);
    payroll.check("SELECT @@sql_mode, @@collation_connection\n");
  }

  @Test
  void showGivesTheRealBody() throws SQLException {
    payroll.run("CREATE TRIGGER named BEFORE INSERT ON staff FOR EACH ROW SET NEW.name = 'Firth'");
    if (MySqlServer.isMariaDb()) {
      payroll.check(
          "CREATE OR REPLACE TRIGGER named BEFORE UPDATE ON staff FOR EACH ROW SET NEW.pay = 1\nUPDATE staff SET team = 3\nINSERT INTO staff (name) VALUES ('Own')\n");
    }
    for (String show : List.of("SHOW CREATE TRIGGER named", "SHOW TRIGGERS LIKE 'staff'")) {
      assertThat(Sql.rows(payroll.twins.encrypted(), show).get(0).subList(0, 5))
          .isEqualTo(Sql.rows(payroll.twins.plain(), show).get(0).subList(0, 5));
    }
  }

  @Test
  void aClientWithoutTheDriverCannotSkipThem() throws SQLException {
    payroll.run(
        LOG_ALL
            + "CREATE TRIGGER paid AFTER INSERT ON bonus FOR EACH ROW UPDATE staff SET pay = 1 WHERE id = NEW.staff_id");
    payroll.check("error: INSERT INTO bonus VALUES (1, 1, 1), (1, 1, 1)\n");
    Connection raw = Connections.session(payroll.twins.encrypted()).raw();
    for (String sql :
        List.of(
            "INSERT INTO bonus (staff_id) VALUES (1)",
            "DELETE FROM staff",
            "UPDATE staff SET team = 4")) {
      assertThatThrownBy(() -> Sql.execute(raw, sql))
          .hasMessageContaining("write to it through Cipolla");
    }
  }

  @Tag(OnMariaDb.OWN_DRIVER)
  @ParameterizedTest
  @ValueSource(
      strings = {"", "&useServerPrepStmts=true&rewriteBatchedStatements=true&useAffectedRows=true"})
  void preparedStatementsAndBatchesGiveTheSameKeysAndCounts(String options) throws SQLException {
    payroll.run(LOG_ALL);
    try (Connection plain =
            DriverManager.getConnection(payroll.twins.plain().getMetaData().getURL() + options);
        Connection encrypted = payroll.twins.anotherEncrypted(options)) {
      assertThat(keysAndCounts(encrypted)).isEqualTo(keysAndCounts(plain));
    }
    payroll.check("");
  }

  private static List<Object> keysAndCounts(Connection connection) throws SQLException {
    List<Object> seen = new ArrayList<>();
    for (String sql :
        List.of(
            "INSERT INTO staff (mail, name) VALUES (?, 'Firth')",
            "INSERT INTO staff (name) VALUES (?), ('Firth')",
            "UPDATE staff SET pay = 10 WHERE mail = ?",
            "INSERT INTO staff (mail, name) VALUES (?, 'X') ON DUPLICATE KEY UPDATE team = 2",
            "DELETE FROM staff WHERE mail = ?")) {
      try (PreparedStatement statement =
          connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)) {
        statement.setString(1, "p@x");
        seen.add(statement.executeUpdate());
        addKeys(statement, seen);
        for (String mail : List.of("q@x", "r@x")) {
          statement.setString(1, mail);
          statement.addBatch();
        }
        seen.add(Arrays.toString(statement.executeBatch()));
        addKeys(statement, seen);
      }
    }
    return seen;
  }

  private static void addKeys(Statement statement, List<Object> seen) throws SQLException {
    try (ResultSet keys = statement.getGeneratedKeys()) {
      while (keys.next()) {
        seen.add("key " + keys.getLong(1));
      }
    }
  }

  @Test
  void anUpsertUpdatesARowThatIsNewerThanItsSnapshot() throws SQLException {
    payroll.run(LOG_ALL + "START TRANSACTION\nSELECT * FROM staff");
    try (Connection plain = payroll.twins.anotherPlain();
        Connection encrypted = payroll.twins.anotherEncrypted("")) {
      for (Connection side : List.of(plain, encrypted)) {
        Sql.execute(side, "INSERT INTO staff (mail, name) VALUES ('f@x', 'Firth')");
      }
    }
    payroll.check(
        "INSERT IGNORE INTO staff (mail, name) VALUES ('f@x', 'X') ON DUPLICATE KEY UPDATE pay = pay + 1\nCOMMIT\nINSERT INTO staff (name) VALUES ('Next')\n");
  }

  @Test
  void anAuditOfManyRowsTakesFewStatements() throws SQLException {
    payroll.run(
        """
        INSERT INTO staff (name, pay) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500) SELECT i, i FROM n
        CREATE TRIGGER au AFTER UPDATE ON staff FOR EACH ROW IF NEW.pay <> OLD.pay THEN
          INSERT INTO audit (event, who, amount) VALUES (CONCAT(NEW.id, USER()), CONCAT(NEW.name, YEAR(NOW())), OLD.pay); END IF
        """);
    long before = statementsSent();
    payroll.run("UPDATE staff SET pay = pay + 1, team = team + id");
    assertThat(statementsSent() - before).isLessThan(50);
    payroll.check("");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void rowsWithAProtectedKeyAreSentTogetherToo(String options) throws SQLException {
    payroll.run(
        """
        CREATE TABLE codes (code VARCHAR(9) PRIMARY KEY, note VARCHAR(20), n DECIMAL(4,1), tag VARCHAR(9), day DATE)
        INSERT INTO bonus (percent) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200) SELECT i FROM n
        INSERT INTO codes (code, note, n) SELECT id, id, id FROM bonus
        CREATE TRIGGER cu BEFORE UPDATE ON codes FOR EACH ROW BEGIN INSERT INTO audit (who) VALUES (NEW.note);
          SET NEW.n = OLD.n / 3, NEW.tag = IF(OLD.n > 9, CONCAT('\u00e9', OLD.n), NULL), NEW.day = '2030-01-01' + INTERVAL OLD.n DAY; END
        """);
    try (Connection encrypted = payroll.twins.anotherEncrypted(options)) {
      for (Connection side : List.of(payroll.twins.plain(), encrypted)) {
        Sql.execute(
            side,
            "UPDATE codes SET note = IF(n = 150, note, NULLIF(CONCAT(note, 'x'), '17x')) ORDER BY n");
      }
    }
    payroll.check("SELECT * FROM codes\nDROP TABLE codes\n");
  }

  private static long statementsSent() throws SQLException {
    return Long.parseLong(
        Sql.rows(
                Connections.session(payroll.twins.encrypted()).raw(),
                "SHOW SESSION STATUS LIKE 'Questions'")
            .get(0)
            .get(1));
  }
}
