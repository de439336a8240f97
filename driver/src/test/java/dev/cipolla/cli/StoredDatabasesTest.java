package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Databases that were stored in each format, beside the plain statements that made them. The files
 * in format-1 and format-2 stand for what users have stored: never change or regenerate them.
 */
class StoredDatabasesTest extends CommandTestBase {
  private static final Path STORED = Path.of("src/test/resources/format-1");
  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM kinds ORDER BY id",
          "SELECT * FROM notes ORDER BY amount",
          "SELECT id FROM kinds WHERE c_varchar IN ('Ärger', 'new')  ORDER BY id",
          "SELECT id FROM kinds WHERE c_varchar LIKE '%long%'",
          "SELECT id FROM kinds WHERE c_date > DATE '2000-01-01' ORDER BY c_decimal",
          "SELECT SUM(c_decimal), MAX(c_double) FROM kinds",
          "SELECT * FROM totals ORDER BY id");

  @ParameterizedTest
  @CsvSource({"mysql, 1", "h2, 1", "mysql, 2"})
  void opensAnswersAndTakesWrites(String kind, int format) throws Exception {
    String plain = restore(kind, "plain");
    String stored = restore(kind, "encrypted", format);
    String driver = Terminal.throughDriver(stored);
    // This makes every onion of every value anew, and compares it with the stored one.
    terminal.succeed("audit", "--db", stored, "--verify");
    assertSameAnswers(plain, driver, kind);

    terminal.succeed("peel", "--db", stored, "--column", "notes.amount", "--onion", "order");
    for (String url : List.of(plain, driver)) {
      Terminal.execute(
          url,
          "INSERT INTO kinds (id, c_varchar, c_decimal, c_date) VALUES (4, 'new', 1, '2026-01-01')",
          "INSERT INTO notes (kind, amount) VALUES (4, 11)",
          "UPDATE kinds SET c_decimal = c_decimal + 2 WHERE id = 2",
          "DELETE FROM kinds WHERE id = 1",
          "ALTER TABLE notes ADD extra INT");
    }
    for (String broken :
        List.of(
            "INSERT INTO kinds (id) VALUES (2)",
            "INSERT INTO notes (kind) VALUES (9)",
            "INSERT INTO notes (amount) VALUES (1000)")) {
      assertThatThrownBy(() -> Terminal.execute(driver, broken))
          .hasMessageMatching("(?is).*(duplicate|violat|foreign key).*");
    }
    assertSameAnswers(plain, driver, kind);
    terminal.succeed("audit", "--db", stored, "--verify");
  }

  @ParameterizedTest
  @CsvSource({"mysql, 1", "h2, 1", "mysql, 2"})
  void aPrincipalStillHasItsOneColumn(String kind, int format) throws Exception {
    String driver = Terminal.throughDriver(restore(kind, "encrypted", format));
    Properties auditor = auditor();
    assertThat(Terminal.rows(driver, auditor, "SELECT body FROM notes WHERE label = 'x'"))
        .containsExactly("first");
    assertThatThrownBy(() -> Terminal.rows(driver, auditor, "SELECT amount FROM notes"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("42000"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "h2"})
  void upgradeConvertsEveryCellAndKeepsAnswersAndGrants(String kind) throws Exception {
    String plain = restore(kind, "plain");
    String stored = restore(kind, "encrypted");
    String driver = Terminal.throughDriver(stored);
    String coarse = terminal.policy("tables: {notes: {amount: [buckets(10)]}}");
    assertThat(terminal.fail("migrate", "--db", stored, "--policy", coarse, "--yes"))
        .contains("Run 'cipolla upgrade' first");
    Terminal.execute(
        driver, "ALTER TABLE notes ADD extra INT", "ALTER TABLE notes DROP COLUMN extra");
    assertThat(terminal.succeed("upgrade", "--db", stored, "--dry-run"))
        .contains("To convert", "Nothing was changed");

    assertThat(terminal.succeed("upgrade", "--db", stored)).contains("stored format 2");
    assertThat(terminal.succeed("upgrade", "--db", stored)).doesNotContain("To convert");
    terminal.succeed("audit", "--db", stored, "--verify");
    assertSameAnswers(plain, driver, kind);
    assertThat(Terminal.rows(driver, auditor(), "SELECT body FROM notes WHERE label = 'x'"))
        .containsExactly("first");
    terminal.succeed("migrate", "--db", stored, "--policy", coarse, "--yes");
    assertSameAnswers(plain, driver, kind);
  }

  /** {@code -Dcrashes=1000} puts a kill before each write. */
  @Test
  void anUpgradeThatIsKilledLosesNothingAndGoesOn() throws Exception {
    String plain = restore("mysql", "plain");
    try (DyingDriver dying = new DyingDriver()) {
      terminal.succeed(
          "upgrade", "--db", dying.dieAfter(Integer.MAX_VALUE, restore("mysql", "encrypted")));
      int writes = dying.writes();
      int kills = Math.min(writes - 1, Integer.getInteger("crashes", 3));
      for (int kill = 1; kill <= kills; kill++) {
        String stored = restore("mysql", "encrypted");
        terminal.fail("upgrade", "--db", dying.dieAfter(kill * writes / (kills + 1), stored));
        assertSameAnswers(plain, Terminal.throughDriver(stored), "mysql");
        terminal.succeed("upgrade", "--db", stored);
        terminal.succeed("audit", "--db", stored, "--verify");
        assertSameAnswers(plain, Terminal.throughDriver(stored), "mysql");
      }
    }
  }

  private static Properties auditor() {
    Properties auditor = new Properties();
    auditor.put("cipolla.principal", "auditor");
    auditor.put("cipolla.principalPassword", "the auditor knows");
    return auditor;
  }

  private String restore(String kind, String name) throws Exception {
    return restore(kind, name, 1);
  }

  private String restore(String kind, String name, int format) throws Exception {
    System.setProperty("cipolla.keystore", STORED.resolve("keys.p12").toString());
    String url = terminal.database(kind);
    Terminal.execute(
        kind.equals("h2") ? url : url + "&allowMultiQueries=true",
        Files.readString(
            STORED.resolveSibling("format-" + format).resolve(kind + "-" + name + ".sql")));
    return url;
  }

  private static void assertSameAnswers(String plain, String driver, String kind)
      throws SQLException {
    for (String sql : QUERIES) {
      assertThat(Terminal.rows(driver, sql))
          .as(sql)
          .isNotEmpty()
          .isEqualTo(Terminal.rows(plain, sql));
    }
    if (kind.equals("mysql")) {
      assertThat(Terminal.rows(driver, "CALL notes_of(2)")).containsExactly("null", "third");
    }
  }
}
