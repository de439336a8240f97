package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Slips at the terminal, which must neither pass nor show a value. */
class MistakesTest extends CommandTestBase {
  @Test
  void anArgumentThatTheLocaleDamagedIsNotStored() throws Exception {
    String url =
        terminal.encrypted(
            terminal.database("h2", "CREATE TABLE t (name VARCHAR(9))"), "tables: {t: {name: []}}");

    Terminal.Outcome outcome =
        terminal.run("sql", "--db", url, "-e", "INSERT INTO t VALUES ('Zo\uFFFD')");

    assertThat(outcome.code()).isEqualTo(2);
    assertThat(outcome.err()).contains("LC_ALL");
    assertThat(Terminal.rows(url, "SELECT COUNT(*) FROM t")).containsExactly("0");
  }

  @Test
  void aStatementInPlaceOfAFileIsNotEchoed() {
    assertThat(terminal.run("sql", "--db", "jdbc:h2:mem:", "SELECT 'King'").err())
        .contains("-e")
        .doesNotContain("King");
  }

  @Test
  void trainingNamesAStatementThatItCannotPlace() throws Exception {
    String url = terminal.database("h2", "CREATE TABLE t (a INT)");
    Path script =
        Files.writeString(
            Path.of(terminal.file("w.sql")),
            "COMMIT;\nSELEC a FROM t;\nSELECT\u00a0a FROM t;\nSELECT a FROM t;\n");

    assertThat(terminal.fail("train", "--db", url, script.toString()))
        .contains("w.sql:2")
        .doesNotContain("w.sql:1", "w.sql:4");
  }

  @Test
  void aWrongUrlIsExplained() throws Exception {
    String missing = terminal.database("mysql").replaceFirst("/\\w+\\?", "/nowhere?");

    assertThat(terminal.fail("audit", "--db", missing))
        .contains("/nowhere: Unknown database", "create it first");
    assertThat(terminal.fail("audit", "--db", "mysql://x")).contains("//host/database?user=name");
  }
}
