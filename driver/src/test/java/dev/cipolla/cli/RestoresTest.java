package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.WireTap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores lose nothing, and never make an application send a protected value. */
class RestoresTest extends OperatorTestBase {
  private static final List<String> ROWS = List.of("1\tAda\t100\t1", "2\tBo\t200\t2");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE INDEX by_pay ON staff (pay)",
        "DROP TABLE staff",
        "ALTER TABLE staff DROP COLUMN name",
        "ALTER TABLE staff MODIFY pay BIGINT",
        "RENAME TABLE staff TO people"
      })
  void aTableThatIsRestoredAfterAChangeIsAdopted(String change) throws SQLException {
    Dump dump = Dump.of(url, "staff");
    sql(change);
    dump.restore();
    assertThat(terminal.fail("sql", "--db", url, "-e", "SELECT * FROM staff"))
        .contains("cipolla adopt --table staff");
    assertThat(terminal.run("audit", "--db", url).code()).isOne();
    terminal.succeed("adopt", "--db", url, "--table", "staff");
    assertThat(sql("SELECT * FROM staff WHERE pay > 0 ORDER BY pay")).isEqualTo(ROWS);
    terminal.succeed("audit", "--db", url, "--verify");
  }

  @Test
  void anAdoptedTableGetsTodaysPolicyAndLeavesARotatedKey() throws Exception {
    Dump dump = Dump.of(url, "staff");
    String cells = Terminal.rows(url, "SELECT * FROM staff WHERE id = 1").get(0);
    terminal.succeed("rotate", "--db", url, "--column", "staff.name");
    migrate("tables: {staff: {name: [eq], pay: [], dept: [eq]}}");
    dump.restore();
    assertThat(terminal.succeed("adopt", "--db", url, "--table", "staff"))
        .contains(
            "staff.name: [eq] under a new key",
            "staff.pay: [order] -> []",
            "staff.dept: plain -> [eq]");
    assertThat(sql("SELECT * FROM staff ORDER BY id")).isEqualTo(ROWS);
    assertThat(Terminal.rows(url, "SELECT * FROM staff").toString())
        .doesNotContain(cells.split("\\|")[2]);
  }

  @Test
  void forgetErasesTheKeysOfADroppedTable() throws SQLException {
    Dump dump = Dump.of(url, "staff");
    sql("DROP TABLE staff");
    assertThat(terminal.fail("forget", "--db", url)).contains("--yes");
    assertThat(terminal.succeed("forget", "--db", url, "--table", "staff", "--yes"))
        .contains("staff: 1 earlier definition");
    assertThat(Terminal.rows(url, "SELECT COUNT(*) FROM cipolla_catalog")).containsExactly("1");
    dump.restore();
    assertThat(terminal.fail("adopt", "--db", url, "--table", "staff")).contains("no definition");
  }

  @Test
  void anOlderDumpDoesNotMakeARunningApplicationWritePlaintext() throws Exception {
    migrate("tables: {staff: {name: [eq], pay: [order]}}");
    Terminal.execute(url, "CREATE TABLE cards (pan VARCHAR(30))");
    Dump older = Dump.of(url, "staff", "cards", "cipolla_catalog");
    Dump olderCatalog = Dump.of(url, "cipolla_catalog");
    String newer = "tables: {staff: {name: [eq], pay: [order], dept: []}, cards: {pan: [eq]}}";
    migrate(newer);
    String insert = "INSERT INTO cards VALUES ('" + SECRET + "')";
    try (Connection running = application(1, "")) {
      Sql.execute(running, insert);
      Sql.execute(running, "UPDATE staff SET dept = 4");
      olderCatalog.restore();
      try (Connection starting = application(2, "")) {
        assertThat(refusal(starting, insert)).contains("the catalog does not know");
      }
      // Within the lease, it is the failing marker that makes the driver plan again.
      older.restore();
      assertThat(refusal(running, "UPDATE staff SET dept = 5")).contains("dept in the clear");
      assertThat(refusal(running, insert)).contains("pan in the clear", "cipolla migrate");
      migrate(newer);
      Sql.execute(running, insert);
      assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
    }
  }

  @Test
  void aNewerCatalogThatNamesAColumnAsPlainIsFollowedUnlessAGivenPolicyObjects() throws Exception {
    String file = Files.writeString(Path.of(terminal.file("own.yaml")), POLICY).toString();
    try (Connection without = application(1, "");
        Connection with = application(2, "&cipolla.policy=" + file)) {
      Sql.execute(with, "UPDATE staff SET name = name WHERE id = 0");
      migrate("tables: {staff: {name: plain, pay: [order]}}");
      Sql.execute(without, "UPDATE staff SET name = 'Cy' WHERE id = 1");
      assertThat(refusal(with, "UPDATE staff SET name = '" + SECRET + "'"))
          .contains("name in the clear");
    }
    assertThat(Terminal.rows(url, "SELECT name FROM staff ORDER BY id"))
        .containsExactly("Cy", "Bo");
  }

  @Test
  void aDatabaseThatIsDroppedAndMadeAgainStaysProtected() throws SQLException {
    try (Connection application = application(1, "")) {
      String name = application.getCatalog();
      for (String statement :
          List.of(
              "DROP DATABASE " + name,
              "CREATE DATABASE " + name,
              "USE " + name,
              STAFF,
              "INSERT INTO staff VALUES (1, '" + SECRET + "', 1, 1)")) {
        Sql.execute(application, statement);
      }
      assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
    }
    try (Connection later = application(2, "")) {
      assertThat(Sql.column(later, "SELECT name FROM staff")).containsExactly(SECRET);
    }
  }

  @Test
  void aTableThatIsRestoredInTheClearIsEncryptedAgain() throws SQLException {
    Terminal.execute(url, "DROP TABLE staff", STAFF, "INSERT INTO staff VALUES (1, 'Ada', 100, 1)");
    assertThat(terminal.fail("sql", "--db", url, "-e", "SELECT * FROM staff"))
        .contains("plain one");
    terminal.succeed("adopt", "--db", url, "--table", "staff");
    assertThat(sql("SELECT * FROM staff")).containsExactly(ROWS.get(0));
    assertThat(Terminal.rows(url, "SELECT * FROM staff").toString()).doesNotContain("Ada");
  }
}
