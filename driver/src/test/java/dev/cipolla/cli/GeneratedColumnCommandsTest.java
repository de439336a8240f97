package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated columns and keys on expressions or prefixes go wherever their table goes. */
@Tag(OnMariaDb.CONNECTOR_J)
class GeneratedColumnCommandsTest extends CommandTestBase {
  private static final String POLICY = "tables: {t: {name: [eq], pay: [order], yearly: [order]}}";
  private static final String ROWS = "SELECT * FROM t ORDER BY id";
  private static final String DEFINITION = "SHOW CREATE TABLE t";

  private String source() throws SQLException {
    String functional = MySqlServer.isMariaDb() ? "" : ", UNIQUE KEY half ((pay DIV 2))";
    return terminal.database(
        "mysql",
        "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), pay INT, n INT, twice INT AS (n * 2),"
            + " shown VARCHAR(30) AS (CONCAT(name, '/', twice)) STORED, yearly INT AS (pay * 12),"
            + " UNIQUE KEY stem (name(3)), UNIQUE KEY (shown)"
            + functional
            + ")",
        "INSERT INTO t (id, name, pay, n) VALUES (1, 'Quillfeather', 10, 1), (2, 'Bo', 20, NULL)");
  }

  private static void behavesAs(String plain, String encrypted) throws SQLException {
    String driver = Terminal.throughDriver(encrypted);
    assertThat(Terminal.rows(driver, ROWS)).isEqualTo(Terminal.rows(plain, ROWS));
    for (String url : List.of(plain, driver)) {
      Terminal.execute(
          url,
          "UPDATE t SET n = 7, pay = pay + 100 WHERE id = 1",
          "INSERT IGNORE INTO t (id, name, pay) VALUES (3, 'QUILT', 1), (4, 'Cy', 21)");
    }
    assertThat(Terminal.rows(driver, ROWS)).isEqualTo(Terminal.rows(plain, ROWS));
    assertThat(Terminal.rows(encrypted, ROWS).toString())
        .doesNotContain("Quill")
        .doesNotContainPattern("\\b1320\\b");
  }

  @Test
  void encryptAndDecryptCarryThem() throws Exception {
    String plain = source();
    String encrypted = terminal.encrypted(plain, POLICY);
    behavesAs(plain, encrypted);
    terminal.succeed("audit", "--db", encrypted, "--verify");
    String back = terminal.database("mysql");
    terminal.succeed("decrypt", "--from", encrypted, "--to", back);
    assertThat(Terminal.rows(back, ROWS)).isEqualTo(Terminal.rows(plain, ROWS));
    assertThat(Terminal.rows(back, DEFINITION)).isEqualTo(Terminal.rows(plain, DEFINITION));
  }

  @Test
  void migrateTakesThemFromTheServerAndGivesThemBack() throws Exception {
    String plain = source();
    String url = source();
    terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(POLICY), "--yes");
    terminal.succeed("rotate", "--db", url, "--column", "t.shown");
    behavesAs(plain, url);
    terminal.succeed("audit", "--db", url, "--verify");
    String none = "tables: {t: {name: plain, pay: plain, yearly: plain}}";
    terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(none), "--yes");
    assertThat(Terminal.rows(url, ROWS)).isEqualTo(Terminal.rows(plain, ROWS));
    assertThat(
            Terminal.rows(url, DEFINITION).get(0).lines().map(line -> line.replaceFirst(",$", "")))
        .containsExactlyInAnyOrderElementsOf(
            Terminal.rows(plain, DEFINITION)
                .get(0)
                .lines()
                .map(line -> line.replaceFirst(",$", ""))
                .toList());
  }
}
