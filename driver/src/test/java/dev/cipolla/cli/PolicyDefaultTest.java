package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.WireTap;
import dev.cipolla.policy.Policy;
import dev.cipolla.testkit.OnMariaDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
class PolicyDefaultTest extends OperatorTestBase {
  private static final String NAMED =
      "tables: {staff: {name: [eq], pay: [order], id: plain, dept: plain}, log: {'*': plain}}\n";
  private static final String HISTORY =
      "CREATE TABLE history (id INT AUTO_INCREMENT PRIMARY KEY, who VARCHAR(30))";
  private static final String RECORD = "INSERT INTO history (who) VALUES ('" + SECRET + "')";

  private static void assertHidden(Connection application, String... statements)
      throws SQLException {
    WireTap.leaked(List.of());
    for (String sql : statements) {
      Sql.execute(application, sql);
    }
    assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
  }

  @Test
  void whatThePolicyDoesNotNameIsProtected() throws Exception {
    migrate(NAMED + "default: []");
    try (Connection application = application(1, "")) {
      assertHidden(
          application,
          HISTORY,
          RECORD,
          "ALTER TABLE staff ADD note VARCHAR(30), ADD UNIQUE (name(3))",
          "UPDATE staff SET note = '" + SECRET + "'",
          "CREATE TABLE copied AS SELECT name, note FROM staff",
          "CREATE TEMPORARY TABLE scratch (a VARCHAR(30) PRIMARY KEY)",
          "INSERT INTO scratch VALUES ('" + SECRET + "')",
          "RENAME TABLE history TO older",
          "ALTER TABLE older ADD what VARCHAR(30) DEFAULT '" + SECRET + "'",
          "CREATE PROCEDURE keep(v VARCHAR(30)) BEGIN CREATE TABLE kept (v VARCHAR(30)); INSERT INTO kept VALUES (v); END",
          "CALL keep('" + SECRET + "')");
      assertThat(sql("SELECT who, what, v, MAX(note) FROM older, kept, copied GROUP BY 1, 2, 3"))
          .containsExactly(String.join("\t", Collections.nCopies(4, SECRET)));
      assertThat(refusal(application, "CREATE TABLE codes (code CHAR(3) PRIMARY KEY)"))
          .contains("'eq'");
    }
    assertThat(terminal.succeed("audit", "--verify", "--db", url)).doesNotContain("table history");
  }

  @Test
  void whatItNamesAsPlainWorksAsEver() throws Exception {
    migrate(NAMED + "default: refuse");
    try (Connection application = application(1, "")) {
      Sql.execute(application, "CREATE TABLE log (at DATE, line TEXT)");
      Sql.execute(application, "CREATE VIEW recent AS SELECT * FROM log");
      Sql.execute(application, "INSERT INTO recent VALUES ('2024-05-06', 'x')");
      assertThat(
              Sql.column(
                  application,
                  "WITH y (n) AS (SELECT EXTRACT(YEAR FROM at) FROM recent) SELECT n FROM y WHERE n > 5"))
          .containsExactly("2024");
      assertThat(
              Sql.column(
                  application,
                  "SELECT COUNT(*) FROM information_schema.engines WHERE engine = 'InnoDB'"))
          .containsExactly("1");
      assertThat(refusal(application, "RENAME TABLE log TO other")).contains("other.at");
    }
    assertThat(Terminal.rows(url, "SELECT line FROM log")).containsExactly("x");
  }

  @Test
  void underRefuseNothingNewGetsInUntilAPolicyNamesIt() throws Exception {
    migrate(NAMED + "default: refuse");
    String old =
        "&cipolla.policy="
            + Files.writeString(Path.of(terminal.file("old.yaml")), NAMED + "default: refuse");
    try (Connection application = application(1, old)) {
      assertThat(refusal(application, HISTORY)).contains("history.who", "does not name");
      assertThat(refusal(application, "ALTER TABLE staff ADD note TEXT")).contains("staff.note");
      assertThat(refusal(application, "ALTER TABLE staff RENAME COLUMN dept TO unit"))
          .contains("staff.unit");
      assertThat(refusal(application, "CREATE TABLE twin LIKE staff")).contains("twin.id");

      String newer =
          terminal.policy("default: [eq]\ntables: {history: {who: []}, staff: {desk: plain}}");
      terminal.succeed(
          "sql",
          "--db",
          url,
          "--policy",
          newer,
          "-e",
          HISTORY,
          "-e",
          "ALTER TABLE staff ADD desk INT");
      assertHidden(application, RECORD, "UPDATE staff SET desk = 4");
      assertThat(refusal(application, "ALTER TABLE staff ADD note TEXT")).contains("staff.note");
    }
    application(2, old).close();
  }

  @Test
  void neitherAMistypedNameNorAnotherClientsTableGetsAValue() throws Exception {
    migrate(NAMED + "default: [eq]");
    Terminal.execute(url, HISTORY);
    try (Connection application = application(1, "&useServerPrepStmts=true")) {
      WireTap.leaked(List.of());
      for (String sql :
          List.of(
              "INSERT INTO staf (name) VALUES ('%s')",
              "SELECT 1 FROM staf WHERE name = '%s'", "UPDATE `staf` SET name = '%s'")) {
        assertThatThrownBy(() -> Sql.execute(application, sql.formatted(SECRET)))
            .extracting("errorCode")
            .isEqualTo(1146);
        assertThatThrownBy(() -> application.prepareStatement(sql.formatted(SECRET)).execute())
            .extracting("errorCode")
            .isEqualTo(1146);
      }
      assertThat(WireTap.leaked(List.of(SECRET))).isEmpty();
      assertThat(refusal(application, RECORD)).contains("who", "cipolla migrate");
      assertThat(terminal.run("audit", "--db", url).code()).isOne();

      assertThat(terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(NAMED)))
          .contains("default: plain", "history.who: plain -> [eq]");
      assertHidden(application, RECORD);
      migrate(NAMED + "default: plain");
      waitOutLease();
      assertHidden(application, RECORD);
      Sql.execute(application, "CREATE TABLE bare (a INT)");
    }
    assertThat(Terminal.rows(url, "SELECT a FROM bare")).isEmpty();
  }

  @Test
  void aDefaultThatAConnectionBringsMustFitTheDatabase() throws Exception {
    String partial = "&cipolla.policy=" + terminal.policy("default: []\n" + POLICY);
    assertThatThrownBy(() -> application(1, partial))
        .hasMessageContaining("does not name staff.id");
    Dump before = Dump.of(url, "cipolla_catalog");
    String whole =
        "&cipolla.policy="
            + Files.writeString(Path.of(terminal.file("whole.yaml")), NAMED + "default: []");
    try (Connection bringing = application(2, whole)) {
      assertHidden(bringing, HISTORY, RECORD, "UPDATE staff SET dept = 3");
    }
    try (Connection running = application(3, "")) {
      Terminal.execute(url, "DROP TABLE history");
      before.restore();
      waitOutLease();
      assertHidden(
          running,
          HISTORY.replace("history", "later"),
          RECORD.replace("history", "later"),
          "UPDATE staff SET dept = 4");
    }
  }

  @Test
  void checkAndEncryptCoverEveryTable() throws Exception {
    String plain = terminal.database("mysql", HISTORY + " ENGINE=MyISAM", RECORD);
    String refusing = terminal.policy("default: refuse\ntables: {}");
    assertThat(terminal.run("check", "--db", plain, "--policy", refusing).out())
        .contains("history.who");
    assertThat(
            terminal.fail(
                "encrypt",
                "--from",
                plain,
                "--to",
                terminal.database("mysql"),
                "--policy",
                refusing))
        .contains("history.who");
    String copy = terminal.encrypted(plain, "default: [eq]\ntables: {}");
    assertThat(Terminal.rows(copy, "SELECT * FROM history").toString()).doesNotContain(SECRET);
    assertThat(Terminal.rows(Terminal.throughDriver(copy), "SELECT who FROM history"))
        .containsExactly(SECRET);
  }

  @ParameterizedTest
  @ValueSource(strings = {"refuse", "plain", "[]", "[eq, search]"})
  void aDefaultIsWrittenAsItWasRead(String rule) throws SQLException {
    Policy policy = Policy.parse("default: " + rule + "\n" + NAMED, "test");
    assertThat(policy.text()).startsWith("default: " + rule + "\n");
    assertThat(Policy.parse(policy.text(), "test")).isEqualTo(policy);
    assertThatThrownBy(() -> Policy.parse(NAMED + "default: protect", "test"))
        .hasMessageContaining("line 2: this is no default");
  }
}
