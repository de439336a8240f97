package dev.cipolla.ddl;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Twins;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Views and routines on the server must neither expose protected data nor break its rules. */
@Tag(OnMariaDb.CONNECTOR_J)
class ServerLogicTest {
  private static final String POLICY =
      "tables: {crew: {name: [eq], cap: []}, badges: {code: [eq]}}";
  private static final String CREW =
      """
      CREATE TABLE crew (id INT PRIMARY KEY, hours INT, note INT, name VARCHAR(30), cap INT);
      INSERT INTO crew VALUES (1, 10, 0, 'Orsolya', 40);
      CREATE TABLE shifts (id INT PRIMARY KEY, hours INT);
      """;

  @Test
  void noPlainObjectTakesAProtectedName() throws SQLException {
    Lines.onMySql(
        POLICY,
        "",
        CREW
            + """
            CREATE TABLE codes (id INT, code VARCHAR(9));
            refused: CREATE VIEW badges AS SELECT * FROM codes;
            refused: CREATE VIEW badges (id, code) AS SELECT id, note FROM crew;
            CREATE PROCEDURE p() CREATE VIEW badges AS SELECT id FROM codes;
            refused: CALL p();
            CREATE PROCEDURE q() RENAME TABLE codes TO badges;
            refused: CALL q();
            CREATE VIEW plain AS SELECT * FROM codes;
            refused: RENAME TABLE plain TO badges;
            CREATE VIEW mixed (id, code) AS SELECT id, note FROM crew;
            refused: RENAME TABLE mixed TO badges;
            CREATE TEMPORARY TABLE badges (code VARCHAR(9));
            DROP TEMPORARY TABLE badges;
            CREATE TEMPORARY TABLE scratch (code VARCHAR(9));
            refused: ALTER TABLE scratch RENAME TO badges;
            CREATE VIEW badges (id, code) AS SELECT id, name FROM crew;
            SELECT * FROM badges""");
  }

  @Test
  void noProcedureOnTheServerBuildsStatements() throws SQLException {
    String builds =
        "(t TEXT, who TEXT) BEGIN SET @q = CONCAT('SELECT 1 FROM ', t); PREPARE s FROM @q; EXECUTE s; END";
    try (Twins twins = new Twins(POLICY, "", List.of("Ysolde"))) {
      Lines.run(
          twins.plain(),
          twins.encrypted(),
          CREW
              + "CREATE PROCEDURE p"
              + builds
              + """
              ;
              CALL p('crew WHERE name <> ''Ysolde''', '');
              mariadb: CREATE PROCEDURE at_once(q TEXT, who TEXT) EXECUTE IMMEDIATE q USING who;
              mariadb: CALL at_once('SELECT id FROM crew WHERE name <> ?', 'Ysolde');
              CREATE PROCEDURE fixed() BEGIN PREPARE s FROM 'DELETE FROM shifts'; EXECUTE s; END;
              CALL fixed()""",
          true);
      Connection server = Connections.session(twins.encrypted()).raw();
      Sql.execute(server, "CREATE PROCEDURE old" + builds);
      Sql.execute(server, "CREATE PROCEDURE outer_one(who TEXT) CALL old('crew', who)");
      twins.refused("CALL old('crew', 'Ysolde')");
      twins.refused("CALL outer_one(?)", "Ysolde");
      twins.refused("CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO CALL outer_one('Ysolde')");
      twins.refused("SET STATEMENT max_statement_time = 9 FOR CALL outer_one('Ysolde')");
      twins.refusedIfValid(
          "SET STATEMENT max_statement_time = 9 FOR EXECUTE IMMEDIATE CONCAT(@q, 'Ysolde')");
      twins.refusedIfValid("BEGIN NOT ATOMIC PREPARE s FROM CONCAT(@q, 'Ysolde'); EXECUTE s; END");
      Sql.execute(
          twins.encrypted(),
          "CREATE PROCEDURE mine() BEGIN UPDATE crew SET cap = 1; CALL outer_one('Ysolde'); END");
      twins.refused("CALL mine()");
      twins.same("SELECT * FROM crew");
    }
  }

  @Test
  void logicThatComesAfterACheckKeepsIt() throws SQLException {
    Lines.onMySql(
        POLICY,
        "",
        CREW
            + """
            ALTER TABLE crew ADD CHECK (hours <= cap);
            CREATE TRIGGER t AFTER INSERT ON shifts FOR EACH ROW UPDATE crew SET note = 1, crew.hours = NEW.hours;
            error: INSERT INTO shifts VALUES (1, 99);
            DROP TRIGGER t;
            CREATE TRIGGER t BEFORE UPDATE ON crew FOR EACH ROW SET NEW.hours = 99;
            error: UPDATE crew SET note = 2;
            DROP TRIGGER t;
            CREATE FUNCTION f() RETURNS INT DETERMINISTIC BEGIN UPDATE crew SET hours = 99; RETURN 1; END;
            error: SELECT f();
            refused: CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO UPDATE crew SET hours = 99;
            CREATE TRIGGER t AFTER INSERT ON shifts FOR EACH ROW UPDATE crew SET note = hours WHERE hours = 10;
            INSERT INTO shifts VALUES (1, 1);
            CREATE PROCEDURE overtime(n INT) UPDATE crew SET hours = n;
            error: CALL overtime(99);
            CALL overtime(20);
            SELECT * FROM crew""");
  }

  @Test
  void logicThatCameBeforeACheckKeepsIt() throws SQLException {
    Lines.onMySql(
        POLICY,
        "",
        CREW
            + """
            CREATE PROCEDURE overtime(n INT) UPDATE crew SET hours = n;
            CREATE TRIGGER t AFTER INSERT ON shifts FOR EACH ROW UPDATE crew SET hours = NEW.hours;
            ALTER TABLE crew ADD CHECK (hours <= cap);
            error: INSERT INTO shifts VALUES (1, 99);
            DROP TRIGGER t;
            error: CALL overtime(99);
            CALL overtime(20);
            SELECT * FROM crew;
            DROP TABLE crew;
            DROP PROCEDURE overtime;
            refused: CREATE TABLE crew (id INT PRIMARY KEY, shift INT, twice INT AS (shift * 2), cap INT,
              CHECK (twice <= cap), FOREIGN KEY (shift) REFERENCES shifts (id) ON UPDATE CASCADE)""");
  }

  @Test
  void aViewOnTheServerKeepsALaterCheck() throws SQLException {
    try (Twins twins = new Twins(POLICY, "", List.of())) {
      twins.run(CREW.split(";\n"));
      for (Connection server :
          List.of(twins.plain(), Connections.session(twins.encrypted()).raw())) {
        Sql.execute(server, "CREATE VIEW worked AS SELECT id, hours h FROM crew");
        Sql.execute(server, "CREATE PROCEDURE overtime() UPDATE worked SET h = 99");
      }
      twins.run("ALTER TABLE crew ADD CHECK (hours <= cap)");
      twins.run("error: UPDATE worked SET h = 99", "error: CALL overtime()", "SELECT * FROM crew");
    }
  }

  @Test
  void routinesSeeTheLogicalSchema() throws SQLException {
    Lines.onMySql(
        POLICY,
        "",
        CREW
            + """
            CREATE PROCEDURE has(t TEXT, c TEXT) SELECT COUNT(*) n FROM information_schema.columns
              WHERE table_schema = DATABASE() AND table_name = t AND column_name = c;
            CALL has('crew', 'cap');
            CREATE PROCEDURE patch() IF NOT EXISTS (SELECT * FROM information_schema.columns
              WHERE table_schema = DATABASE() AND table_name = 'shifts' AND column_name = 'x')
              THEN ALTER TABLE shifts ADD x INT; END IF;
            CALL patch();
            SELECT x FROM shifts""");
  }
}
