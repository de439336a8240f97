package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.WireTap;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What clients without the driver do to an encrypted database is taken in, or stopped. */
@Tag(OnMariaDb.CONNECTOR_J)
class OtherClientsTest extends OperatorTestBase {
  @Test
  void aTableThatThePolicyProtectsIsNotFilledInTheClear() throws Exception {
    Terminal.execute(url, "CREATE TABLE cards (pan VARCHAR(30))");
    Terminal.Outcome audit = terminal.run("audit", "--db", url);
    assertThat(audit.code()).isOne();
    assertThat(audit.out()).contains("FAULT: The policy protects cards.pan");
    try (Connection application = application(1, "")) {
      String insert = "INSERT INTO cards VALUES ('" + SECRET + "')";
      assertThat(refusal(application, insert)).contains("cipolla migrate");
      migrate(POLICY);
      Sql.execute(application, insert);
      assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
    }
  }

  @Test
  void anotherDatabasesProtectedObjectsAreRefusedAndItsPlainTablesAreNot() throws Exception {
    sql("CREATE VIEW names AS SELECT name FROM staff");
    sql("CREATE PROCEDURE hire(who VARCHAR(30)) INSERT INTO staff (id, name) VALUES (9, who)");
    sql("CREATE TABLE notes (id INT)");
    String other = Terminal.rows(url, "SELECT DATABASE()").get(0);
    url = terminal.database("mysql");
    try (Connection application =
        application(1, "&cipolla.policy=" + terminal.policy("tables: {}"))) {
      for (String statement :
          List.of(
              "INSERT INTO %s.staff (id, name) VALUES (3, '%s')",
              "SELECT 1 FROM `%s`.`names` WHERE name = '%s'",
              "CALL %s.hire('%s')",
              "CREATE TABLE %s.cards (pan VARCHAR(30) DEFAULT '%s')")) {
        assertThat(refusal(application, statement.formatted(other, SECRET)))
            .contains("Open a connection");
      }
      assertThat(Sql.column(application, "SELECT COUNT(*) FROM " + other + ".notes"))
          .containsExactly("0");
    }
  }

  @Test
  void addedColumnsAndKeysAreShownAndDecrypted() throws Exception {
    try (Connection application = application(1, "")) {
      Sql.execute(application, "SELECT * FROM staff");
      Terminal.execute(
          url,
          "ALTER TABLE staff ADD COLUMN desk VARCHAR(9), ADD UNIQUE KEY by_desk (desk), ADD CONSTRAINT small CHECK (dept < 9)",
          "UPDATE staff SET desk = id");
      waitOutLease();
      assertThat(Sql.rows(application, "SELECT * FROM staff WHERE id = 1"))
          .containsExactly(List.of("1", "Ada", "100", "1", "1"));
      Sql.execute(application, "ALTER TABLE staff ADD COLUMN floor INT");
    }
    Terminal.execute(url, "ALTER TABLE staff DROP COLUMN floor, ADD KEY by_dept (dept)");
    String back = terminal.database("mysql");
    terminal.succeed("decrypt", "--from", url, "--to", back);
    assertThat(Terminal.rows(back, "SELECT * FROM staff"))
        .containsExactly("1|Ada|100|1|1", "2|Bo|200|2|2");
    assertThat(Terminal.rows(back, "SHOW CREATE TABLE staff").get(0))
        .contains("by_desk", "by_dept", "small");
  }

  @Test
  void aColumnThatMovesAProtectedOneOrThatThePolicyProtectsMustBeAdopted() throws Exception {
    migrate("tables: {staff: {name: [eq], pay: [order], iban: [eq]}}");
    Terminal.execute(url, "ALTER TABLE staff ADD COLUMN desk VARCHAR(20) AFTER id");
    try (Connection application = application(1, "")) {
      assertThat(refusal(application, "INSERT INTO staff VALUES (3, '" + SECRET + "', 'x', 1, 1)"))
          .contains("desk is new", "cipolla adopt");
      assertThat(terminal.fail("decrypt", "--from", url, "--to", terminal.database("mysql")))
          .contains("desk is new");
      terminal.succeed("adopt", "--db", url, "--table", "staff");
      assertThat(Sql.rows(application, "SELECT * FROM staff WHERE id = 1"))
          .containsExactly(List.of("1", "", "Ada", "100", "1"));
      Terminal.execute(url, "ALTER TABLE staff ADD COLUMN iban VARCHAR(30)");
      waitOutLease();
      String update = "UPDATE staff SET iban = '" + SECRET + "'";
      assertThat(refusal(application, update)).contains("iban in the clear");
      terminal.succeed("adopt", "--db", url, "--table", "staff");
      Sql.execute(application, update);
      assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
    }
  }

  @Test
  void anInsertWithoutTheDriverFailsInEveryMode() throws Exception {
    sql("CREATE TABLE notes (id INT PRIMARY KEY, body TEXT)");
    migrate("tables: {staff: {name: [eq], pay: [order]}, notes: {body: []}}");
    requireNoRowGetsIn("staff");
    requireNoRowGetsIn("notes");
    // The marker that the first release made.
    String marker =
        Terminal.rows(url, "SHOW COLUMNS FROM staff LIKE 'cipolla_m%'").get(0).split("\\|")[0];
    Terminal.execute(url, "ALTER TABLE staff MODIFY " + marker + " tinyint NOT NULL");
    migrate("tables: {}");
    requireNoRowGetsIn("staff");
    assertThat(sql("SELECT * FROM staff")).hasSize(2);
  }

  private void requireNoRowGetsIn(String table) throws SQLException {
    for (String mode : List.of("''", "DEFAULT")) {
      for (String verb : List.of("INSERT", "INSERT IGNORE", "REPLACE")) {
        catchThrowable(
            () ->
                Terminal.execute(
                    url,
                    "SET sql_mode = " + mode,
                    verb + " INTO " + table + " (id) VALUES (7), (8)"));
        assertThat(Terminal.rows(url, "SELECT id FROM " + table + " WHERE id > 6"))
            .as(verb)
            .isEmpty();
      }
    }
  }

  @Test
  void auditFindsOrphans() throws SQLException {
    sql(
        "CREATE TABLE slips (id INT PRIMARY KEY, staff INT, CONSTRAINT paid_to FOREIGN KEY (staff) REFERENCES staff (id))");
    sql("INSERT INTO slips VALUES (1, 1), (2, 2), (3, NULL)");
    terminal.succeed("audit", "--db", url, "--verify");
    Terminal.execute(url, "SET foreign_key_checks = 0", "DELETE FROM staff WHERE id = 2");
    Terminal.Outcome audit = terminal.run("audit", "--db", url, "--verify");
    assertThat(audit.code()).isOne();
    assertThat(audit.out()).contains("slips: paid_to has no parent in staff in 1 row");
    String where =
        audit.out().lines().filter(line -> line.startsWith("  WHERE")).findFirst().orElseThrow();
    assertThat(Terminal.rows(url, "SELECT id FROM slips" + where)).containsExactly("2");
  }

  @Test
  void aTableInTheClearIsNotReachedThroughViewsProceduresOrDefinitions() throws Exception {
    Terminal.execute(
        url,
        "CREATE TABLE cards (pan VARCHAR(30))",
        "CREATE VIEW near AS SELECT pan FROM cards",
        "CREATE VIEW far AS SELECT pan FROM near",
        "CREATE PROCEDURE add_card(p VARCHAR(30)) BEGIN DO 1; INSERT INTO far VALUES (p); END",
        "CREATE PROCEDURE find(p VARCHAR(30)) SELECT id FROM staff WHERE name = p",
        "CREATE PROCEDURE depts() SELECT dept FROM staff ORDER BY id",
        "CREATE VIEW dept_list AS SELECT dept FROM staff",
        "CREATE TABLE snapshot AS SELECT * FROM staff");
    try (Connection application = application(1, "")) {
      for (String statement :
          List.of(
              "INSERT INTO near VALUES ('%s')",
              "SELECT 1 FROM far WHERE pan = '%s'",
              "CALL add_card('%s')",
              "CALL find('%s')",
              "CREATE VIEW one AS SELECT * FROM cards WHERE pan = '%s'",
              "ALTER TABLE cards ALTER pan SET DEFAULT '%s'",
              "CREATE TABLE few AS SELECT id FROM snapshot WHERE name = '%s'")) {
        refusal(application, statement.formatted(SECRET));
      }
      assertThat(Sql.column(application, "CALL depts()")).containsExactly("1", "2");
      assertThat(Sql.column(application, "SELECT MAX(dept) FROM dept_list")).containsExactly("2");
      Sql.execute(application, "SET sql_mode = 'ANSI'");
      refusal(application, "INSERT INTO far VALUES ('" + SECRET + "')");
      Sql.execute(application, "RENAME TABLE cards TO old_cards");
    }
  }

  @Test
  void aWriteUsesThePlainColumnsAndKeysOfAProtectedTableAsTheyAreNow() throws Exception {
    try (Connection application = application(1, "")) {
      String multiply = "UPDATE staff SET pay = pay * dept WHERE id = 1";
      Sql.execute(application, multiply);
      Terminal.execute(
          url, "ALTER TABLE staff MODIFY dept DECIMAL(5,2)", "UPDATE staff SET dept = id + 0.75");
      Sql.execute(application, multiply);
      Terminal.execute(
          url,
          "ALTER TABLE staff MODIFY dept VARCHAR(9)",
          "UPDATE staff SET dept = CONCAT('00', id)");
      Sql.execute(
          application,
          "INSERT INTO staff SELECT id + 2, name, pay + 1, dept FROM staff WHERE id = 2");
      Terminal.execute(url, "ALTER TABLE staff ADD desk INT UNIQUE", "UPDATE staff SET desk = id");
      Sql.execute(
          application,
          "INSERT INTO staff (id, desk) VALUES (9, 2) ON DUPLICATE KEY UPDATE pay = pay * 2");
      Terminal.execute(url, "ALTER TABLE staff DROP desk");
      assertThat(Sql.rows(application, "SELECT * FROM staff ORDER BY id"))
          .containsExactly(
              List.of("1", "Ada", "175", "001"),
              List.of("2", "Bo", "400", "002"),
              List.of("4", "Bo", "201", "002"));
    }
  }

  @Test
  void aTableThatAnotherClientDroppedCanBeCreatedAgain() throws Exception {
    try (Connection application = application(1, "")) {
      for (String create : List.of(STAFF, STAFF.replace("TABLE", "TABLE IF NOT EXISTS"))) {
        Terminal.execute(url, "DROP TABLE staff");
        Sql.execute(application, create);
        WireTap.leaked(List.of());
        Sql.execute(application, "INSERT INTO staff (id, name) VALUES (1, '" + SECRET + "')");
        assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
        assertThat(Sql.column(application, "SELECT name FROM staff")).containsExactly(SECRET);
      }
    }
  }
}
