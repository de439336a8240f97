package dev.cipolla.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cipolla.ddl.Privileges;
import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Twins;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.plan.Planner;
import dev.cipolla.schema.Names;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What surrounds a procedure's body: its transaction, settings, rights and plans. */
@Tag(OnMariaDb.OWN_DRIVER)
class CallsTest {
  /** The driver finds only in the second row that it cannot change this script's case. */
  private static final String TRANSFER =
      "UPDATE crew SET cap = cap - 5 WHERE id = 1;"
          + " UPDATE crew SET cap = cap + 5 WHERE id = 2 AND UPPER(name) <> 'GONE';";

  private Twins twins;

  @BeforeEach
  void load() throws SQLException {
    twins = new Twins("tables: {crew: {name: [eq], cap: []}}", "", List.of("Orsolya", "Hollow"));
    twins.run(
        "CREATE TABLE crew (id INT PRIMARY KEY, team VARCHAR(99), name VARCHAR(30), cap INT)",
        "INSERT INTO crew VALUES (1, 'a', 'Orsolya', 40), (2, 'b', 'ბო', 40)");
  }

  @AfterEach
  void drop() throws SQLException {
    twins.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "START TRANSACTION; %s COMMIT;",
        "DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END; START TRANSACTION; %s COMMIT;",
        "DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END; %s",
        "CALL log(); %s"
      })
  void aRefusedCallLeavesNothing(String body) throws SQLException {
    twins.run(
        "CREATE TABLE notes (n INT)",
        "CREATE PROCEDURE log() INSERT INTO notes VALUES (1)",
        "CREATE PROCEDURE move() BEGIN " + body.formatted(TRANSFER) + " END");
    twins.refused("CALL move()");
    assertThat(twins.encrypted().getAutoCommit()).isTrue();
    twins.run("COMMIT", "SELECT * FROM crew", "SELECT * FROM notes", "BEGIN");
    twins.run("UPDATE crew SET team = 'mine'");
    twins.refused("CALL move()");
    twins.run("COMMIT", "SELECT * FROM crew", "SELECT * FROM notes");
  }

  @Test
  void anOrdinaryErrorKeepsWhatAutoCommitKept() {
    twins.run(
        """
        CREATE PROCEDURE p() BEGIN UPDATE crew SET cap = 1; ROLLBACK; UPDATE crew SET cap = cap + 1;
          INSERT INTO crew (id) VALUES (1); END""",
        "error: CALL p()",
        "ROLLBACK",
        "SELECT * FROM crew",
        "SELECT @@autocommit + 0 a");
  }

  @Test
  void runsUnderItsOwnSettings() {
    twins.run(
        "CREATE PROCEDURE strict() UPDATE crew SET name = REPEAT('n', 50)",
        "SET sql_mode = '', collation_connection = 'utf8mb4_bin'",
        "CREATE PROCEDURE lax() BEGIN UPDATE crew SET name = REPEAT('m', 50); SELECT 'a' = 'A' e, name FROM crew; END",
        "error: CALL strict()",
        "SELECT @@sql_mode m, @@collation_connection c",
        "SET sql_mode = DEFAULT, collation_connection = 'utf8mb4_general_ci'",
        "CALL lax()",
        "SELECT @@sql_mode m, @@collation_connection c",
        "SELECT routine_name, sql_mode, definer, collation_connection, routine_definition, security_type"
            + " FROM information_schema.routines WHERE routine_schema = DATABASE()");
  }

  @Test
  void recursesAsDeepAsTheSessionAllows() {
    twins.run(
        """
        CREATE PROCEDURE down(n INT, kind ENUM('Hollow')) BEGIN DECLARE mine INT DEFAULT n * 2;
          IF n > 0 THEN CALL down(n - 1, kind); END IF; UPDATE crew SET cap = cap * 10 + mine; END""",
        "error: CALL down(1, 1)",
        "SET max_sp_recursion_depth = 3",
        "CALL down(3, 1)",
        "error: CALL down(4, 1)",
        "SELECT * FROM crew");
  }

  @Test
  void plansALoopOnce() {
    twins.run(
        """
        CREATE PROCEDURE fill() BEGIN DECLARE i INT DEFAULT 10;
          WHILE i < 1010 DO INSERT INTO crew VALUES (i, 'x', 'Hollow', 7); SET i = i + 1; END WHILE; END""");
    long before = Planner.plansMade();
    twins.same("CALL fill()");
    assertThat(Planner.plansMade() - before).isBetween(1L, 9L);
    twins.same("SELECT COUNT(*), SUM(cap) FROM crew");
  }

  @Test
  void keepsItsGrantsAndItsDefiner() throws SQLException {
    String clerk = "clerk_" + Names.random(6);
    Connection owner = twins.encrypted();
    twins.run(
        "UPDATE crew SET team = CURRENT_USER() WHERE id = 1",
        "CREATE VIEW mine AS SELECT name FROM crew WHERE team = CURRENT_USER",
        "CREATE PROCEDURE who() SELECT CURRENT_USER(), COUNT(name) FROM crew",
        "CREATE PROCEDURE me() SQL SECURITY INVOKER SELECT CURRENT_USER(), COUNT(name) FROM crew",
        "CALL who()");
    Sql.execute(owner, "CREATE USER " + clerk);
    try {
      Sql.execute(owner, "GRANT SELECT (id) ON crew TO " + clerk);
      assertThat(assertThrows(SQLException.class, () -> connect(clerk).close()).getMessage())
          .contains("cipolla privileges");
      twins.refused("GRANT SELECT (name) ON crew TO " + clerk);
      twins.refused("GRANT SELECT ON mine TO " + clerk);
      grant("GRANT SELECT (team, name), UPDATE (name), INSERT (id, name) ON crew TO " + clerk);
      try (Connection user = connect(clerk)) {
        assertEquals(List.of("Orsolya"), Sql.column(user, "SELECT name FROM mine"));
        Sql.execute(user, "UPDATE crew SET name = CONCAT(name, 'x') WHERE team = 'b'");
        Sql.execute(user, "INSERT INTO crew (id, name) VALUES (3, 'new')");
        assertThat(
                assertThrows(SQLException.class, () -> Sql.rows(user, "SELECT cap FROM crew"))
                    .getMessage())
            .contains("cipolla privileges");
        assertEquals(
            1370,
            assertThrows(SQLException.class, () -> Sql.rows(user, "CALL who()")).getErrorCode());
        Sql.execute(owner, "GRANT EXECUTE ON PROCEDURE who TO " + clerk);
        Sql.execute(owner, "GRANT EXECUTE ON PROCEDURE me TO " + clerk);
        assertEquals(Sql.column(owner, "SELECT CURRENT_USER()"), Sql.column(user, "CALL who()"));
        assertEquals(List.of(clerk + "@%"), Sql.column(user, "CALL me()"));
        Sql.execute(owner, "REVOKE EXECUTE ON PROCEDURE who FROM " + clerk);
        assertEquals(
            1370,
            assertThrows(SQLException.class, () -> Sql.rows(user, "CALL who()")).getErrorCode());
      }
    } finally {
      Sql.execute(owner, "DROP USER " + clerk);
    }
  }

  private void grant(String logical) throws SQLException {
    for (String sql : Privileges.physical(Connections.session(twins.encrypted()), logical)) {
      Sql.execute(twins.encrypted(), sql);
    }
  }

  private Connection connect(String user) throws SQLException {
    return twins.anotherEncrypted("&user=" + user + "&password=");
  }

  @Test
  void countersAreTheProceduresOwnInEveryClause() {
    twins.run(
        "CREATE TABLE notes (n INT)",
        """
        CREATE PROCEDURE p() BEGIN
          UPDATE crew SET cap = cap * 2; INSERT INTO notes VALUES (ROW_COUNT());
          UPDATE crew SET cap = cap * 2; UPDATE crew SET cap = cap + ROW_COUNT() WHERE id = 1;
          UPDATE crew SET cap = cap * 2; INSERT INTO notes SELECT 10 FROM DUAL WHERE ROW_COUNT() = 2;
          SELECT name FROM crew WHERE cap > 322; INSERT INTO notes VALUES (20 + FOUND_ROWS()); END""",
        "CALL p()",
        "SELECT * FROM crew",
        "SELECT * FROM notes");
  }

  @Test
  void aBodySeesAutoCommitAndAFailedCountAsOnTheServer() {
    twins.run(
        "CREATE TABLE notes (n INT)",
        """
        CREATE PROCEDURE p() BEGIN
          DECLARE CONTINUE HANDLER FOR SQLEXCEPTION INSERT INTO notes VALUES (ROW_COUNT());
          UPDATE crew SET cap = cap * 2; INSERT INTO crew (id) VALUES (1);
          IF @@session.autocommit = 1 THEN UPDATE crew SET cap = cap + 1; END IF;
          INSERT INTO notes VALUES (@@autocommit); END""",
        "CALL p()",
        "SELECT * FROM crew",
        "SELECT * FROM notes");
    twins.refused("CREATE PROCEDURE q() SELECT cap FROM crew WHERE @@warning_count = 0");
  }
}
