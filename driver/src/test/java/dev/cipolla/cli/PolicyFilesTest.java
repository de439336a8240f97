package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A policy file never leaves a column less protected than its author meant. */
class PolicyFilesTest extends OperatorTestBase {
  @Test
  void migrateDecryptsOnlyWhatTheFileNamesAsPlain() throws Exception {
    sql("CREATE TABLE archive LIKE staff");
    sql("INSERT INTO archive SELECT * FROM staff");
    sql("ALTER TABLE staff RENAME COLUMN name TO called");
    for (String policy :
        List.of(POLICY, "tables: {}", "tables: {staff: {'*': plain}, archive: {'*': plain}}")) {
      assertThat(
              terminal.succeed(
                  "migrate", "--db", url, "--policy", terminal.policy(policy), "--yes"))
          .contains("No column needs to change", "staff.called, which stays [eq]", "archive.name");
    }
    migrate("tables: {archive: {name: plain}}");
    assertThat(Terminal.rows(url, "SELECT name FROM archive")).containsExactly("Ada", "Bo");
    assertThat(Terminal.rows(url, "SELECT * FROM staff").toString()).doesNotContain("Ada");
  }

  @Test
  void aColumnThatIsRenamedUnderAWildcardKeepsItsOnions() throws Exception {
    String policy = "tables: {staff: {id: plain, name: [], '*': [order]}}";
    migrate(policy);
    sql("ALTER TABLE staff RENAME COLUMN name TO called");
    assertThat(
            terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(policy), "--yes"))
        .contains("No column needs to change");
  }

  @Test
  void aFileThatTakesAnOnionAwayIsRefusedButARunningApplicationFollowsTheOwner() throws Exception {
    assertThat(
            terminal.fail(
                "sql",
                "--db",
                url,
                "--policy",
                terminal.policy("tables: {staff: {pay: []}}"),
                "-e",
                "DO 1"))
        .contains("staff.pay []", "cipolla migrate");
    String file = Files.writeString(Path.of(terminal.file("own.yaml")), POLICY).toString();
    application(1, "&cipolla.policy=" + file).close();
    migrate("tables: {staff: {name: [eq, search], pay: [order]}}");
    try (Connection fromThePool = application(1, "&cipolla.policy=" + file)) {
      assertThat(Sql.column(fromThePool, "SELECT id FROM staff WHERE name = 'Bo'"))
          .containsExactly("2");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      value = {
        "people: {\u201c*\u201d: [eq], id: plain}|true",
        "people: {\u2018*\u2019: [eq], id: plain}|true",
        "people: {\uff0a: [eq], id: plain}|true",
        "\u201cpeople\u201d: {pr\u00e9nom: [eq]}|true",
        "people: {pre\u0301nom: [eq]}|true",
        "people: {PR\u00c9NOM: [eq]}|true",
        "hr.people: {pr\u00e9nom: [eq]}|false",
        "people: {pr\u00c3\u00a9nom: [eq]}|false",
        "people: {all: [eq]}|false",
        "peple: {pr\u00e9nom: [eq]}|false",
        "'`people`': {pr\u00e9nom: [eq]}|false",
        "'peo*': {pr\u00e9nom: [eq]}|false",
        "'people ': {pr\u00e9nom: [eq]}|false",
        "people, others: {pr\u00e9nom: [eq]}|false",
        "people: {prenom: [eq]}|false",
        "people: {'pr*': [eq]}|false",
        "people: {'%nom': [eq]}|false",
        "people: {'.*': [eq]}|false",
        "people: {'**': [eq]}|false",
        "people: {people.pr\u00e9nom: [eq]}|false",
        "people: {'id, pr\u00e9nom': [eq]}|false",
        "people: {'`pr\u00e9nom`': [eq]}|false",
        "people: {pr\u00e9\u200bnom\u200b: [eq]}|false"
      })
  void aSlipIsUnderstoodOrRefused(String slip, boolean understood) throws Exception {
    String empty = terminal.database("mysql");
    Terminal.Outcome outcome =
        terminal.run(
            "sql",
            "--db",
            empty,
            "--policy",
            terminal.policy("tables:\n  " + slip + "\n"),
            "-e",
            "CREATE TABLE people (id INT PRIMARY KEY, pr\u00e9nom VARCHAR(40))",
            "-e",
            "INSERT INTO people VALUES (1, '" + SECRET + "')");
    assertThat(outcome.code()).as(outcome.err()).isEqualTo(understood ? 0 : 1);
    if (understood) {
      assertThat(Terminal.rows(empty, "SELECT * FROM people"))
          .singleElement()
          .asString()
          .doesNotContain(SECRET);
    } else {
      assertThat(Terminal.rows(empty, "SHOW TABLES")).isEmpty();
    }
  }
}
