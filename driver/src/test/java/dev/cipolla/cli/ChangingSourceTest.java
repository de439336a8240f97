package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.testkit.OnMariaDb;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A copy has all that its source has at the end, or fails. */
@Tag(OnMariaDb.OWN_DRIVER)
class ChangingSourceTest extends CommandTestBase {
  private static final String POLICY = "tables: {staff: {name: [eq]}}";
  private static final String COMPARING = "Comparing with the source";

  private interface Act {
    void run() throws SQLException;
  }

  private String source() throws SQLException {
    return terminal.database(
        "mysql",
        "CREATE TABLE staff (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(30), dept INT)",
        "CREATE TABLE slips (id INT PRIMARY KEY, staff INT, FOREIGN KEY (staff) REFERENCES staff (id) ON DELETE CASCADE)",
        "CREATE TABLE moves (id INT)",
        "CREATE TRIGGER moved AFTER DELETE ON staff FOR EACH ROW INSERT INTO moves VALUES (OLD.id)",
        "INSERT INTO staff VALUES (1, 'Ada', 1), (2, 'Bo', 1)",
        "INSERT INTO slips VALUES (1, 1)");
  }

  /** Runs a command, and the next act each time that it is about to compare. Gives its messages. */
  private static String run(int code, List<Act> acts, String... arguments) {
    Iterator<Act> next = acts.iterator();
    StringWriter messages = new StringWriter();
    PrintWriter err =
        new PrintWriter(messages) {
          @Override
          public void println(String line) {
            super.println(line);
            if (line.startsWith(COMPARING) && next.hasNext()) {
              assertThatCode(next.next()::run).doesNotThrowAnyException();
            }
          }
        };
    assertThat(Main.run(new PrintWriter(Writer.nullWriter()), err, arguments))
        .as(messages::toString)
        .isEqualTo(code);
    return messages.toString();
  }

  private static void requireSame(String one, String other) throws SQLException {
    for (String query :
        List.of(
            "SELECT * FROM staff",
            "SELECT * FROM slips",
            "SELECT * FROM moves",
            "SHOW CREATE TABLE slips")) {
      assertThat(Terminal.rows(other, query)).isEqualTo(Terminal.rows(one, query));
    }
  }

  @Test
  void encryptAndDecryptCatchUpWithoutFiringRules() throws Exception {
    String plain = source();
    String encrypted = terminal.database("mysql");
    String driven = Terminal.throughDriver(encrypted);
    Act write =
        () ->
            Terminal.execute(
                plain,
                "UPDATE staff SET name = 'Cy' WHERE id = 1",
                "INSERT INTO staff (id) VALUES (50)",
                "DELETE FROM staff WHERE id = 50");
    run(
        0,
        List.of(write),
        "encrypt",
        "--from",
        plain,
        "--to",
        encrypted,
        "--policy",
        terminal.policy(POLICY));
    requireSame(plain, driven);
    Terminal.execute(
        driven,
        "INSERT INTO staff (name) VALUES ('next')",
        "DELETE FROM staff WHERE name = 'next'");
    assertThat(Terminal.rows(driven, "SELECT * FROM moves")).containsExactly("50", "51");

    String back = terminal.database("mysql");
    run(
        0,
        List.of(() -> Terminal.execute(driven, "UPDATE staff SET name = 'Di'")),
        "decrypt",
        "--from",
        encrypted,
        "--to",
        back);
    requireSame(driven, back);
  }

  @Test
  void aSourceThatKeepsChangingLeavesACopyThatNobodyCanUseUntilItIsResumed() throws Exception {
    String plain = source();
    String encrypted = terminal.database("mysql");
    String[] command = {
      "encrypt", "--from", plain, "--to", encrypted, "--policy", terminal.policy(POLICY)
    };
    Act write = () -> Terminal.execute(plain, "INSERT INTO staff (name) VALUES ('new')");
    assertThat(run(1, List.of(write, write), command))
        .contains("staff keeps changing", "cipolla migrate");
    assertThatThrownBy(() -> Terminal.rows(Terminal.throughDriver(encrypted), "SELECT 1"))
        .hasMessageContaining("unfinished copy");
    assertThat(terminal.succeed(command)).contains("rows 5,");
    requireSame(plain, Terminal.throughDriver(encrypted));
  }

  @Test
  void aDefinitionThatChangesMeanwhileFailsTheCopy() throws Exception {
    String plain = source();
    String[] command = {
      "encrypt",
      "--from",
      plain,
      "--to",
      terminal.database("mysql"),
      "--policy",
      terminal.policy(POLICY)
    };
    assertThat(
            run(
                1,
                List.of(() -> Terminal.execute(plain, "ALTER TABLE staff ADD desk INT")),
                command))
        .contains("table staff has changed");
    assertThat(terminal.fail(command)).contains("have since changed");
  }

  @Test
  void aUserWhoCannotSeeEverythingIsToldWhatToBeGranted() throws Exception {
    String plain = source();
    String name = Terminal.rows(plain, "SELECT DATABASE()").get(0);
    String reader =
        plain.replaceFirst("user=\\w+", "user=" + name).replaceFirst("&password=[^&]*", "");
    String[] command = {
      "encrypt",
      "--from",
      reader,
      "--to",
      terminal.database("mysql"),
      "--policy",
      terminal.policy(POLICY)
    };
    Terminal.execute(plain, "CREATE USER " + name, "GRANT SELECT ON staff TO " + name);
    try {
      assertThat(terminal.fail(command))
          .contains("all the tables, triggers, events, routines")
          .doesNotContain("--skip");
      Terminal.execute(plain, "GRANT SELECT ON `" + name.substring(0, 12) + "%`.* TO " + name);
      assertThat(terminal.fail(command))
          .contains("GRANT TRIGGER, EVENT, EXECUTE ON", "--skip-unsupported");
      assertThat(terminal.fail("migrate", "--db", reader, "--policy", terminal.policy(POLICY)))
          .contains("GRANT TRIGGER");
      Terminal.execute(
          plain, "GRANT TRIGGER, EVENT, EXECUTE ON `" + name.substring(0, 12) + "%`.* TO " + name);
      assertThat(terminal.succeed(command)).contains("other objects 2, skipped 0");
    } finally {
      Terminal.execute(plain, "DROP USER " + name);
    }
  }
}
