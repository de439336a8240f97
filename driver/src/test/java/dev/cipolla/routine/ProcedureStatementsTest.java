package dev.cipolla.routine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What a procedure may hold besides queries and writes: DDL, dynamic SQL, diagnostics and itself.
 */
@Tag(OnMariaDb.CONNECTOR_J)
class ProcedureStatementsTest {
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
  void temporaryTables() {
    payroll.check(
        """
        CREATE PROCEDURE report(least DECIMAL(8,2), OUT n INT) BEGIN
          CREATE TEMPORARY TABLE picked (id INT NOT NULL PRIMARY KEY);
          INSERT INTO picked SELECT id FROM staff WHERE pay > least;
          SELECT COUNT(*) FROM picked INTO n; SELECT s.* FROM picked JOIN staff s USING (id); DROP TABLE picked; END
        CALL report(7310.25 - 1, @n)
        CALL report(40, @n)
        SELECT @n
        CREATE PROCEDURE copied(t INT, who VARCHAR(20)) BEGIN DROP TEMPORARY TABLE IF EXISTS ids;
          CREATE TEMPORARY TABLE ids AS SELECT id, t FROM staff WHERE team = t AND name <> who;
          SELECT t + ids.t AS twice, name FROM ids JOIN staff USING (id); END
        CALL copied(1, 'Okonkwo')
        CALL copied(2, 'Firth')
        CREATE PROCEDURE staged(rate DECIMAL(3,2)) BEGIN CREATE TEMPORARY TABLE stage (who VARCHAR(20), paid DECIMAL(9,2), n INT);
          INSERT INTO stage SELECT name, pay, id FROM staff; UPDATE stage SET paid = paid * rate WHERE who <> 'Okonkwo';
          CREATE TEMPORARY TABLE raised AS SELECT who, paid * rate AS paid FROM stage WHERE n < 3;
          SELECT * FROM raised; UPDATE staff JOIN stage ON n = id SET pay = paid; DROP TEMPORARY TABLE stage, raised; END
        CALL staged(1.5)
        CALL staged(0.5)
        CREATE PROCEDURE fresh() BEGIN SET SESSION group_concat_max_len = 9, foreign_key_checks = 0; TRUNCATE audit;
          INSERT INTO audit (who) SELECT MIN(name) FROM staff; SELECT GROUP_CONCAT(name ORDER BY id) FROM staff; SET @@foreign_key_checks = 1; END
        CALL fresh()
        SET group_concat_max_len = DEFAULT
        error: CREATE TRIGGER t AFTER INSERT ON staff FOR EACH ROW BEGIN TRUNCATE audit; UPDATE teams SET budget = NEW.pay; END
        """);
  }

  @Test
  void preparedStatements() {
    payroll.check(
        """
        CREATE PROCEDURE find(tab VARCHAR(20), col VARCHAR(20), wanted VARCHAR(20)) BEGIN
          SET @sql = CONCAT('SELECT * FROM ', tab, ' WHERE ', col, ' = ?'), @wanted = wanted;
          PREPARE s FROM @sql; EXECUTE s USING @wanted; DEALLOCATE PREPARE s; END
        CALL find('staff', 'name', 'Okonkwo')
        CALL find('bonus', 'id', '1')
        error: CALL find('staff', 'none', 'Firth')
        CREATE PROCEDURE renamed(n INT, fresh VARCHAR(20)) BEGIN
          SET @sql = CONCAT('UPDATE staff SET name = ', QUOTE(fresh), ' WHERE id = ', n); PREPARE s FROM @sql; EXECUTE s; SELECT ROW_COUNT() AS n; DROP PREPARE s; END
        CALL renamed(2, 'Firth')
        error: CREATE FUNCTION f() RETURNS INT DETERMINISTIC BEGIN PREPARE s FROM @sql; RETURN 1; END
        """);
  }

  @Test
  void aRefusalNamesTheSecretVariable() {
    String sql =
        "CREATE PROCEDURE told(a INT, least DECIMAL(8,2)) BEGIN DELETE FROM staff WHERE pay < least OR pay = a; UPDATE teams SET size = least + 1; END";
    assertThatThrownBy(() -> dev.cipolla.dialect.Sql.execute(payroll.twins.encrypted(), sql))
        .hasMessageContainingAll("the variable least", "policy", "teams.size");
  }

  @Test
  void diagnostics() {
    payroll.check(
        """
        CREATE PROCEDURE hire(m VARCHAR(30), who VARCHAR(40)) BEGIN DECLARE state CHAR(5); DECLARE n, code, changed INT; DECLARE why TEXT;
          DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN GET DIAGNOSTICS n = NUMBER;
            GET DIAGNOSTICS CONDITION n state = RETURNED_SQLSTATE, code = MYSQL_ERRNO, why = MESSAGE_TEXT; END;
          IF m = 'veto' THEN SIGNAL SQLSTATE '45001' SET MESSAGE_TEXT = who; ELSE INSERT INTO staff (mail, name) VALUES (m, who); END IF;
          IF code IS NULL THEN UPDATE staff SET pay = 1 WHERE team = 2; GET DIAGNOSTICS changed = ROW_COUNT, n = NUMBER; END IF;
          SELECT n, state, code, IF(code = 1062, '', why) AS why, changed; INSERT INTO audit (event, who) VALUES (CONCAT(state, code), LEFT(why, 9)); END
        CALL hire('f@x', 'Firth')
        CALL hire('a@x', 'Firth')
        CALL hire('veto', 'Okonkwo')
        """);
  }

  @Test
  void recursion() {
    payroll.check(
        """
        CREATE PROCEDURE total(n INT, OUT paid DECIMAL(10,2)) BEGIN DECLARE own DECIMAL(10,2) DEFAULT (SELECT IFNULL(MAX(pay), 0) FROM staff WHERE id = n);
          IF n = 0 THEN SET paid = 0; ELSE CALL total(n - 1, paid); SET paid = paid + own; END IF; END
        error: CALL total(3, @paid)
        SET max_sp_recursion_depth = 255
        CALL total(12, @paid)
        SELECT CAST(@paid AS DECIMAL(9,2)) AS paid
        SET max_sp_recursion_depth = DEFAULT
        """);
  }
}
