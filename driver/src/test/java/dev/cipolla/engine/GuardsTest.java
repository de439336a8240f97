package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What would show protected data to the server, or is not understood, is refused before anything
 * changes.
 */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class GuardsTest {
  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins = Company.open("eq", "&allowMultiQueries=true");
  }

  @AfterAll
  static void drop() throws SQLException {
    if (twins != null) {
      twins.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO note (tag) SELECT name FROM emp",
        "INSERT INTO note (n) VALUES ((SELECT SUM(pay) FROM emp))",
        "INSERT INTO note (tag) SELECT x FROM (SELECT tag AS x FROM note UNION SELECT name FROM emp) u",
        "INSERT INTO stock (code) VALUES ('Kestrel') ON DUPLICATE KEY UPDATE hits = qty",
        "UPDATE note n JOIN emp e ON e.id = n.emp SET n.tag = LEFT(e.name, 3)",
        "UPDATE stock SET hits = qty + 1",
        "UPDATE emp SET name = WEIGHT_STRING('Tarquin')",
        "SELECT WEIGHT_STRING(name) FROM emp",
        "SELECT id FROM emp WHERE name = WEIGHT_STRING('Tarquin')",
        "SELECT LAST_INSERT_ID(pay) FROM emp",
        "SELECT * FROM emp INTO OUTFILE 'x'",
        "LOAD DATA INFILE 'x' INTO TABLE emp",
        "HANDLER emp OPEN",
        "DELETE FROM cipolla_catalog",
        "USE mysql",
        "DELETE FROM note; HANDLER emp OPEN"
      })
  void isRefused(String sql) {
    twins.refused(sql);
    twins.run("SELECT * FROM note", "SELECT * FROM stock", "SELECT * FROM emp");
  }

  @Test
  void aRefusalNamesTheConstructAndTheColumnButNoValue() {
    Outcome outcome =
        Outcome.of(
            twins.encrypted(), Probe.of("SELECT WEIGHT_STRING(CONCAT(name, 'Tarquin')) FROM emp"));
    assertThat(outcome.error().getMessage())
        .contains("WEIGHT_STRING", "emp.name")
        .doesNotContain("Tarquin");
  }

  @Test
  void aDuplicateKeyShowsNoCiphertext() {
    Outcome outcome =
        Outcome.of(
            twins.encrypted(), Probe.of("INSERT INTO dept (id, name) VALUES (99, 'Quayside')"));
    assertThat(outcome.error().getMessage())
        .containsPattern("^(\\(conn=\\d+\\) )?Duplicate entry '\\?' for key '(dept\\.)?name'$");
  }

  @Test
  void anOptionalFilterKeepsBothItsParametersOffTheServer() {
    twins.same("SELECT id FROM emp WHERE ? IS NULL OR name = ?", "Zanzibar", "Zanzibar");
    twins.same(
        "SELECT id FROM emp WHERE (COALESCE(?, '') = '' OR name LIKE ?) AND dept = ?",
        "Zanzibar",
        "Zanzibar",
        10);
  }

  @Test
  void serverVariablesCanBeRead() {
    twins.run(
        "SET @dept = 10, @who = 'Ulm', @none = NULL",
        "SELECT id, pay + @dept AS x FROM emp WHERE dept = @dept AND name <> @who",
        "SELECT id FROM emp WHERE boss <=> @none",
        "SET @dept = 20.0",
        "SELECT id FROM emp WHERE dept = @dept");
  }

  @Test
  void aWordThatOnlyLooksProtectedGoesThrough() {
    twins.run("SELECT emp AS dept FROM note log");
  }

  @Test
  void rowCountIsThatOfTheApplicationsStatement() {
    twins.run(
        "UPDATE emp SET rate = 1",
        "SELECT ROW_COUNT()",
        "UPDATE stock SET qty = qty + 1",
        "SELECT ROW_COUNT()");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO stock (code) VALUES ('Kestrel') ON DUPLICATE KEY UPDATE qty = qty + 1",
        "INSERT INTO log SELECT name, id FROM emp"
      })
  void rowCountIsRightAfterAnInsertOfSeveralStatements(String insert) {
    twins.run(insert);
    twins.run("SELECT ROW_COUNT()");
    twins.run("UPDATE emp SET rate = rate + 1 WHERE id < 0; SELECT ROW_COUNT()");
    twins.run("SELECT 1 AS row_count");
  }

  @Test
  void aSelectLimitCannotCutShortWhatTheDriverReads() {
    twins.run("SET sql_select_limit = 2");
    try {
      twins.refused("SELECT SUM(pay) FROM emp");
      twins.refused("UPDATE emp SET pay = pay + 1");
    } finally {
      twins.run("SET sql_select_limit = DEFAULT");
    }
    twins.run("SELECT SUM(pay) FROM emp");
  }

  @Test
  void aComputedUpsertKeepsTheTimestampThatItAssigns() throws SQLException {
    try (Twins own = Company.open("eq", "")) {
      own.run(
          "ALTER TABLE stock ADD ts TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP",
          "INSERT INTO stock (code, ts) VALUES ('Kestrel', '2020-01-01') ON DUPLICATE KEY UPDATE qty = qty + 1, ts = VALUES(ts)",
          "INSERT INTO stock (code) VALUES ('Lapwing') ON DUPLICATE KEY UPDATE ts = ts, qty = 1",
          "SELECT * FROM stock");
    }
  }

  @Test
  void generatedKeysFollowThePlainDatabases() throws SQLException {
    try (Twins own = Company.open("eq", "")) {
      own.run(
          "INSERT INTO stock (code) SELECT name FROM emp WHERE id < 3 ORDER BY id",
          "SELECT LAST_INSERT_ID()",
          "INSERT INTO stock (code, label) VALUES ('Kestrel', 'one'), ('a', 'b'), ('Lapwing', 'c') ON DUPLICATE KEY UPDATE label = VALUES(label)",
          "SELECT LAST_INSERT_ID()",
          "INSERT INTO stock (code) VALUES ('a') ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id), qty = qty + 1",
          "SELECT LAST_INSERT_ID()",
          "INSERT INTO stock (code) VALUES ('z')",
          "SELECT * FROM stock");
    }
  }

  @Test
  void aTemporaryTableCanBeJoined() {
    twins.run(
        "CREATE TEMPORARY TABLE picked (id INT)",
        "INSERT INTO picked VALUES (1), (3)",
        "SELECT name FROM emp JOIN picked USING (id)",
        "ALTER TABLE picked ADD extra INT",
        "SELECT * FROM emp JOIN picked USING (id)");
  }

  @Test
  void theSessionsModeAndZoneAreFollowed() throws SQLException {
    try (Twins own = Company.open("eq, order", "")) {
      own.run(
          "SET time_zone = '+05:30'",
          "SELECT * FROM visit",
          "INSERT INTO visit VALUES (3, NULL, '2024-01-01 03:00:00', '2024-01-01')",
          "SELECT id FROM visit WHERE at >= '2024-03-31 07:00:00' OR at < '1000-01-01' OR at > '9999-01-01'",
          "SET time_zone = '-02:00'",
          "SELECT * FROM visit",
          "SET sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT'",
          "SELECT \"name\" || '!' AS x FROM emp",
          "INSERT INTO emp (id, pay) VALUES (7, -1e9)",
          "UPDATE emp SET name = NULL WHERE id = 1",
          "SELECT * FROM emp");
    }
  }
}
