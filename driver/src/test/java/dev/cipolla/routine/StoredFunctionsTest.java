package dev.cipolla.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Stored functions that the driver runs must behave as those that the server runs. */
@Tag(OnMariaDb.CONNECTOR_J)
class StoredFunctionsTest {
  private static final String FUNCTIONS =
      """
      CREATE FUNCTION cost(t INT) RETURNS DECIMAL(12,2) READS SQL DATA RETURN (SELECT SUM(pay) FROM staff WHERE team = t)
      CREATE FUNCTION id_of(m VARCHAR(30)) RETURNS INT READS SQL DATA BEGIN DECLARE found INT;
        DECLARE EXIT HANDLER FOR NOT FOUND RETURN -1; SELECT id INTO found FROM staff WHERE mail = m OR name = m; RETURN found; END
      CREATE FUNCTION net(gross DECIMAL(9,2)) RETURNS DECIMAL(9,2) DETERMINISTIC BEGIN IF gross > 5000 THEN RETURN gross * 0.6; END IF; RETURN gross / 3; END
      CREATE FUNCTION loud(t VARCHAR(40)) RETURNS VARCHAR(41) CHARSET utf8mb4 DETERMINISTIC RETURN CONCAT(UPPER(t), '!')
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
  void inAnyExpression() {
    payroll.check(
        FUNCTIONS
            + """
        SELECT cost(1), cost(9), id_of('Okonkwo'), id_of('Firth'), net(12)
        SELECT id, cost(id) FROM teams WHERE cost(id) > 500
        SELECT name, net(pay), loud(name) FROM staff ORDER BY net(pay) DESC, id
        SELECT team, SUM(net(pay)), MAX(loud(mail)) FROM staff GROUP BY team HAVING cost(team) > 0
        SELECT loud(LEFT(name, 0)) AS k, COUNT(*) FROM staff GROUP BY k
        SELECT net(pay) > 20 AS k, COUNT(*) FROM staff GROUP BY net(pay) > 20
        SELECT net(pay) FROM staff GROUP BY net(pay)
        SELECT * FROM teams WHERE id = id_of('Ruiz')
        SELECT s.id FROM staff s JOIN teams t ON t.id = id_of(s.mail) WHERE loud(s.name) <> loud('Okonkwo')
        SELECT id FROM staff WHERE pay > net(cost(2)) AND net(id) > 0
        SELECT (SELECT net(MAX(pay)) FROM staff WHERE team = t.id) AS top, net(t.id) + cost(t.id) AS mixed FROM teams t
        UPDATE teams SET budget = cost(id), size = id_of('Abe')
        INSERT INTO audit (event, who, amount) VALUES (loud('plain'), loud('Firth'), net(7310.25)), (id_of('Okonkwo'), NULL, cost(1))
        INSERT INTO audit (who, amount) SELECT loud(name), net(team) FROM staff ORDER BY id
        UPDATE staff SET pay = net(pay) WHERE id = id_of('Lund')
        DELETE FROM audit WHERE loud(who) = 'ABE!!'
        CREATE VIEW costs AS SELECT id, cost(id) AS total FROM teams
        CREATE VIEW nets AS SELECT id, net(pay) AS paid FROM staff
        SELECT * FROM costs JOIN nets USING (id) WHERE total > paid
        DROP VIEW costs, nets
        error: SELECT cost(1, 2)
        error: SELECT id_of(REPEAT(name, 20)) FROM staff
        refused: UPDATE teams SET size = cost(id)
        refused: INSERT INTO audit (event) SELECT loud(name) FROM staff
        """);
    payroll.twins.same("SELECT id_of(?), net(pay + ?) FROM staff WHERE id = 2", "Okonkwo", 1);
  }

  @Test
  void inTriggersProceduresAndEachOther() {
    payroll.check(
        """
        CREATE FUNCTION early(n INT) RETURNS VARCHAR(50) READS SQL DATA RETURN (SELECT loud(name) FROM staff WHERE id = n)
        CREATE FUNCTION doubled(t INT) RETURNS DECIMAL(12,2) READS SQL DATA RETURN 2 * cost(t)
        """
            + FUNCTIONS
            + """
        SELECT early(1), doubled(2)
        CREATE TRIGGER shout BEFORE INSERT ON staff FOR EACH ROW SET NEW.name = loud(NEW.name), NEW.pay = cost(NEW.team)
        INSERT INTO staff (name, team) VALUES ('Firth', 2), ('b', 2), ('c', 2), ('d', 2), ('e', 2)
        CREATE PROCEDURE report(n INT) BEGIN DECLARE plain INT DEFAULT net(n * 9); INSERT INTO teams VALUES (n, cost(n - 5), plain); SELECT doubled(n - 5); END
        CALL report(6)
        CREATE PROCEDURE plain(n INT) SELECT n + 1 AS next
        CALL plain(id_of('Okonkwo'))
        refused: CALL plain(cost(1))
        CREATE FUNCTION again(n INT) RETURNS INT READS SQL DATA RETURN IF(n = 0, (SELECT COUNT(pay) FROM staff), again(n - 1))
        error: SELECT again(1)
        CREATE FUNCTION maybe(n INT) RETURNS INT READS SQL DATA IF n > 0 THEN RETURN (SELECT COUNT(name) FROM staff); END IF
        error: SELECT maybe(0)
        """);
  }

  @Test
  void aFunctionWritesOnceForEachRowAndSeesTheRowsBeforeIt() {
    payroll.check(
        FUNCTIONS
            + """
        CREATE FUNCTION spend(t INT, amount DECIMAL(8,2)) RETURNS DECIMAL(10,2) DETERMINISTIC MODIFIES SQL DATA BEGIN
          UPDATE teams SET budget = budget - amount WHERE id = t; INSERT INTO audit (amount) VALUES (amount);
          IF amount = 400 THEN SIGNAL SQLSTATE '45000'; END IF; RETURN (SELECT budget FROM teams WHERE id = t); END
        SELECT spend(1, 5), spend(1, 5), LAST_INSERT_ID()
        SELECT id, spend(team, pay) FROM staff WHERE team = 1
        SELECT LAST_INSERT_ID()
        error: SELECT spend(team, IFNULL(pay, 1)) FROM staff
        error: SELECT spend(id, 1) FROM teams
        UPDATE staff SET pay = spend(2, 1) WHERE team = 1
        UPDATE staff SET pay = cost(team) + 1
        INSERT INTO staff (name, pay) VALUES ('f', cost(1)), ('g', cost(1))
        INSERT INTO staff (name, pay) SELECT 'h', cost(1) FROM teams
        """);
  }

  @Test
  void definitionsAreShownChangedAndDropped() throws SQLException {
    payroll.check(
        FUNCTIONS
            + """
        error: CREATE FUNCTION cost() RETURNS INT READS SQL DATA RETURN (SELECT COUNT(pay) FROM staff)
        error: CREATE FUNCTION f() RETURNS INT READS SQL DATA UPDATE staff SET pay = 1
        error: CREATE FUNCTION f() RETURNS INT READS SQL DATA BEGIN SELECT pay FROM staff; RETURN 1; END
        ALTER FUNCTION cost COMMENT 'of a team' READS SQL DATA
        SELECT routine_name, dtd_identifier, routine_definition, routine_comment FROM information_schema.routines WHERE routine_schema = DATABASE()
        SELECT cost(1), net(pay) FROM staff
        DROP FUNCTION net
        CREATE FUNCTION net(gross INT) RETURNS INT DETERMINISTIC RETURN gross + 1
        SELECT cost(1), net(pay) FROM staff
        DROP FUNCTION id_of
        error: SELECT id_of('x')
        """);
    String show = "SHOW CREATE FUNCTION cost";
    assertThat(Sql.rows(payroll.twins.encrypted(), show))
        .isEqualTo(Sql.rows(payroll.twins.plain(), show));
  }

  @Test
  void jdbcCallsOneByItsEscape() throws SQLException {
    payroll.run(FUNCTIONS);
    assertThat(called(payroll.twins.encrypted())).isEqualTo(called(payroll.twins.plain()));
  }

  private static List<Object> called(Connection connection) throws SQLException {
    try (CallableStatement call = connection.prepareCall("{? = call id_of(?)}")) {
      call.registerOutParameter(1, Types.INTEGER);
      call.setString(2, "Okonkwo");
      return List.of(call.execute(), call.getUpdateCount(), call.getObject(1));
    }
  }
}
