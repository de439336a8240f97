package dev.cipolla.routine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Procedures that the driver runs must behave as those that the server runs. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class ProceduresTest {
  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins =
        new Twins(
            "tables: {staff: {name: [eq], pay: [eq, order]}}",
            "",
            List.of("Okonkwo", "Firth", "7310.25"));
    twins.run(
        "CREATE TABLE staff (id INT PRIMARY KEY, team INT, name VARCHAR(20) UNIQUE, pay DECIMAL(8,2))",
        "CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY, note VARCHAR(40))");
  }

  @BeforeEach
  void reset() {
    twins.run("DROP PROCEDURE IF EXISTS p", "DROP PROCEDURE IF EXISTS q", "TRUNCATE log");
    twins.run(
        "DELETE FROM staff",
        "INSERT INTO staff VALUES (1, 1, 'Okonkwo', 7310.25), (2, 1, 'Ruiz', 50), (3, 2, 'Abe', NULL)");
  }

  @AfterAll
  static void drop() throws SQLException {
    twins.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, pay FROM staff WHERE name = who",
        "BEGIN SELECT who, n FROM staff WHERE name = who LIMIT n; SELECT COUNT(*) FROM staff WHERE team = n; END",
        "UPDATE staff SET pay = pay + n WHERE name = who",
        "INSERT INTO staff VALUES (n + 10, n, CONCAT(who, '2'), 10 / 3)",
        "BEGIN DECLARE name VARCHAR(9) DEFAULT 'x'; SELECT name, staff.name FROM staff; END",
        """
        BEGIN DECLARE a, b DECIMAL(6,1) DEFAULT 1.26; SELECT pay INTO a FROM staff WHERE name = who;
          IF a > 7310 THEN SELECT 'high', a; ELSEIF a > b THEN SELECT 'low'; ELSE SELECT b; END IF; END""",
        "error, answer, answer: BEGIN DECLARE a TINYINT; SELECT pay FROM staff WHERE name = who INTO a; SELECT a; END",
        "error, answer, answer: BEGIN DECLARE a DECIMAL(8,2); SELECT pay INTO a FROM staff WHERE team = n; END",
        """
        BEGIN DECLARE v VARCHAR(20) DEFAULT CONCAT('Firth', n); DECLARE w VARCHAR(20);
          SELECT UPPER(v) INTO w; UPDATE staff SET name = w WHERE id = n; SELECT ROW_COUNT() AS c; END""",
        """
        BEGIN DECLARE i INT DEFAULT 0; up: WHILE i < 5 DO SET i = i + 1; IF i = 2 THEN ITERATE up; END IF;
          IF i = 4 THEN LEAVE up; END IF; INSERT INTO log (note) VALUES (i);
          UPDATE staff SET team = team + i WHERE name = who; END WHILE up;
          REPEAT SET i = i - 1; UNTIL i < n END REPEAT; SELECT i; END""",
        "answer, answer, error: CASE n WHEN 1 THEN SELECT name FROM staff; WHEN 2 THEN DELETE FROM staff WHERE pay < 99; END CASE",
        """
        BEGIN DECLARE done BOOLEAN DEFAULT FALSE; DECLARE one, total DECIMAL(9,2) DEFAULT 0;
          DECLARE c CURSOR FOR SELECT pay FROM staff WHERE team = n;
          DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = TRUE;
          OPEN c; l: LOOP FETCH c INTO one; IF done THEN LEAVE l; END IF; SET total = total + one;
          END LOOP; CLOSE c; SELECT total; END""",
        """
        error, error, answer: \
        BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
          START TRANSACTION; UPDATE staff SET pay = 1; INSERT INTO staff VALUES (9, 9, who, 9); COMMIT; END""",
        """
        BEGIN DECLARE twice CONDITION FOR 1062; DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 'any';
          DECLARE CONTINUE HANDLER FOR twice SELECT 'twice';
          BEGIN INSERT INTO staff VALUES (9, 9, who, 9); SELECT 'next'; END;
          UPDATE staff SET pay = 1e9 WHERE id = n; SELECT 'last'; END""",
        """
        answer, answer, error: \
        IF NOT EXISTS (SELECT 1 FROM staff WHERE name = who) THEN
          SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'nobody', MYSQL_ERRNO = 4711; END IF""",
        "error, error, error: BEGIN SELECT 1 FROM staff WHERE name = who; CALL p(who, n); END",
        "error, error, error: BEGIN DELETE FROM staff WHERE name = who; SELECT * FROM missing; END"
      })
  void bodiesRunAsOnTheServer(String marked) {
    // A body that can fail starts with the outcomes of the three calls.
    String[] parts =
        (marked.matches("(?s)(answer|error), .*") ? marked : "answer, answer, answer: " + marked)
            .split(": ", 2);
    Iterator<String> outcomes = List.of(parts[0].split(", ")).iterator();
    twins.run("CREATE PROCEDURE p(IN who VARCHAR(20), n INT) COMMENT 'c' " + parts[1]);
    call(outcomes.next(), "CALL p('okonkwo', 1)");
    call(outcomes.next(), "CALL p(?, ? + 1)", "Ruiz", 1);
    call(outcomes.next(), "CALL p(CONCAT('Firth', 'x'), '7')");
    twins.sameError("CALL p(NULL)");
    twins.run("SELECT * FROM staff", "SELECT * FROM log");
  }

  private static void call(String outcome, String sql, Object... parameters) {
    if (outcome.equals("error")) {
      twins.sameError(sql, parameters);
    } else {
      twins.same(sql, parameters);
    }
  }

  @Test
  void outParametersPassThroughNestedCalls() throws SQLException {
    twins.run(
        "CREATE PROCEDURE q(who VARCHAR(20), OUT total DECIMAL(9,2))"
            + " SELECT SUM(pay) INTO total FROM staff WHERE name = who",
        "CREATE PROCEDURE p(who VARCHAR(20), OUT total DECIMAL(9,1), INOUT n INT)"
            + " BEGIN CALL q(who, total); SELECT n + COUNT(*) INTO n FROM staff; END");
    for (Connection connection : List.of(twins.plain(), twins.encrypted())) {
      try (CallableStatement call = connection.prepareCall("{call p(?, ?, ?)}")) {
        call.setString(1, "Okonkwo");
        call.registerOutParameter(2, Types.DECIMAL);
        call.setInt(3, 4);
        call.registerOutParameter(3, Types.INTEGER);
        call.execute();
        assertEquals(new BigDecimal("7310.3"), call.getBigDecimal(2));
        assertEquals(7, call.getInt(3));
      }
    }
    twins.sameError("CALL q('Ruiz', 5)");
    twins.run("CALL q('Okonkwo', @total)", "SELECT CAST(@total AS DECIMAL(9,2)) AS total");
    twins.refused("INSERT INTO log (note) VALUES (@total)");
  }

  @Test
  void plainValuesMayGoToServerVariablesAndProcedures() {
    twins.run(
        "CREATE PROCEDURE q(INOUT n INT) BEGIN INSERT INTO log (note) VALUES (n); SET n = n * 2; END",
        "CREATE PROCEDURE p(OUT n INT) BEGIN SELECT MAX(team) INTO n FROM staff WHERE pay > 0; CALL q(n); END",
        "CALL p(@n)",
        "SELECT @n, note FROM log");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name INTO @x FROM staff WHERE id = 1",
        "BEGIN SET @x = who; DELETE FROM staff WHERE name = who; END"
      })
  void aUserVariableKeepsProtectedDataFromTheServer(String body) {
    twins.run("SET @x = NULL");
    twins.run(
        "CREATE PROCEDURE q() BEGIN DECLARE v VARCHAR(20) DEFAULT @x; UPDATE staff SET pay = 1; INSERT INTO log (note) VALUES (v); END");
    twins.run(
        "CREATE PROCEDURE p(who VARCHAR(20)) " + body,
        "CALL p('Okonkwo')",
        "SELECT @x = 'Okonkwo' AS same");
    twins.refused("CALL q()");
    twins.same("SELECT * FROM staff");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BEGIN INSERT INTO log (note) VALUES (who); UPDATE staff SET name = who WHERE id = 1; END",
        """
        BEGIN DECLARE a, b VARCHAR(20); LOOP INSERT INTO log (note) VALUES (b); SET b = LOWER(a);
          SELECT name INTO a FROM staff WHERE id = 1; END LOOP; END""",
        """
        BEGIN DECLARE a VARCHAR(20); INSERT INTO log (note) VALUES (who); SET a = TRIM(who);
          UPDATE staff SET name = a WHERE id = 1; END""",
        "BEGIN SELECT 1 FROM staff WHERE name = who; CALL elsewhere(who); END",
      })
  void bodiesThatWouldLeakAreRefusedWhenCreated(String body) {
    twins.refused("CREATE PROCEDURE p(who VARCHAR(20)) " + body);
  }

  @Test
  void anArgumentThatIsProtectedDataStaysSecret() {
    twins.run(
        "CREATE PROCEDURE p(note VARCHAR(20)) INSERT INTO log (note) SELECT note FROM staff WHERE pay > 0",
        "CALL p('open')");
    twins.refused("CALL p((SELECT name FROM staff WHERE id = 1))");
    twins.refused("CALL elsewhere((SELECT name FROM staff WHERE id = 1))");
    twins.run("SELECT note FROM log");
  }

  @Test
  void theArgumentsOfAMissingProcedureStayInTheDriver() {
    twins.run(
        "CREATE PROCEDURE p(who VARCHAR(20)) SELECT id FROM staff WHERE name = who",
        "CALL p('Okonkwo')",
        "error: CALL pp('Okonkwo')",
        "DROP PROCEDURE p",
        "error: CALL p('Okonkwo')");
  }
}
