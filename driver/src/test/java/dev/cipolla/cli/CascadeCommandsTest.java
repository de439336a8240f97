package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The cells that a cascade leaves behind reach no copy, and are no fault. */
class CascadeCommandsTest extends CommandTestBase {
  @Test
  void theCommandsSeeWhatTheApplicationSees() throws Exception {
    String url =
        terminal.database(
            "mysql",
            "CREATE TABLE teams (code VARCHAR(9) PRIMARY KEY, id INT)",
            "CREATE TABLE seats (id INT PRIMARY KEY, team VARCHAR(9), FOREIGN KEY (team) REFERENCES teams (code) ON UPDATE CASCADE ON DELETE SET NULL)",
            "INSERT INTO teams VALUES ('north', 1), ('south', 2)",
            "INSERT INTO seats VALUES (1, 'north'), (2, 'south')");
    String policy = "tables: {teams: {code: [eq]}, seats: {team: [eq, order]}}";
    terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(policy), "--yes");
    Terminal.execute(url, "DELETE FROM teams WHERE id = 2");
    terminal.succeed("audit", "--db", url, "--verify");
    terminal.succeed("rotate", "--db", url, "--column", "seats.team");
    Terminal.execute(Terminal.throughDriver(url), "UPDATE teams SET code = 'polar'");
    terminal.succeed("audit", "--db", url, "--verify");
    String back = terminal.database("mysql");
    terminal.succeed("decrypt", "--from", url, "--to", back);
    assertThat(Terminal.rows(back, "SELECT IFNULL(team, 'none') FROM seats ORDER BY id"))
        .containsExactly("polar", "none");
  }
}
