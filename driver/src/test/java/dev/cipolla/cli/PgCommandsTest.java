package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cipolla.dialect.Sql;
import dev.cipolla.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands on PostgreSQL, as an ordinary role. */
@Tag(PostgresServer.TAG)
class PgCommandsTest extends CommandTestBase {
  private static final String POLICY =
      "tables: {teams: {code: [eq]}, staff: {name: [eq], team: [eq], pay: [order], seen: [], notes: [], token: [eq], photo: []}, visits: {place: []}}";
  private static final List<String> QUERIES =
      List.of(
          "SELECT id, name, team, pay, seen, notes, token, photo, tags, mood FROM staff ORDER BY id",
          "SELECT * FROM payroll ORDER BY 1",
          "SELECT * FROM visits",
          "SELECT name FROM staff WHERE pay > 100 AND team = 'red'");
  private String plain;

  @BeforeEach
  void fill() throws SQLException {
    plain =
        terminal.database(
            "postgresql",
            "CREATE TYPE mood AS ENUM ('up', 'down')",
            "CREATE TABLE teams (code text PRIMARY KEY)",
            "CREATE TABLE staff (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name varchar(20) NOT NULL UNIQUE, team text REFERENCES teams, pay numeric(9,2) DEFAULT 1.00 CHECK (pay > 0), seen timestamptz, notes jsonb, token uuid, photo bytea, tags text[], mood mood)",
            "CREATE TABLE visits (n serial, place text)",
            "CREATE INDEX ON staff (pay)",
            "CREATE INDEX ON staff (mood) WHERE id > 1",
            "COMMENT ON COLUMN staff.pay IS 'Monthly'",
            "CREATE VIEW payroll AS SELECT team, sum(pay) AS total FROM staff WHERE name <> 'x' GROUP BY team",
            "CREATE FUNCTION twice(n int) RETURNS int LANGUAGE sql AS 'SELECT n * 2'",
            "INSERT INTO teams VALUES ('red'), ('blue')",
            "INSERT INTO visits (place) VALUES ('Marrowby')",
            "INSERT INTO staff (name, team, pay, seen, notes, token, photo, tags, mood) VALUES ('Quillfeather', 'red', 735.19, now(), '{\"a\": 1.50}', gen_random_uuid(), '\\x00ff', '{a,\"b c\"}', 'up')",
            "INSERT INTO staff (name, team) SELECT 'n' || n, 'blue' FROM generate_series(1, 300) n");
  }

  private void assertSame(String url) throws SQLException {
    for (String sql : QUERIES) {
      assertThat(Terminal.rows(url, sql))
          .isNotEmpty()
          .zipSatisfy(
              Terminal.rows(plain, sql), (row, expected) -> assertThat(row).isEqualTo(expected));
    }
  }

  /** Also the keys that come next, and the rules. */
  private void assertWorks(String url) throws SQLException {
    for (String side : List.of(plain, url)) {
      Terminal.execute(
          side,
          "INSERT INTO staff (name) VALUES ('new')",
          "SELECT twice(2)",
          "INSERT INTO visits (place) VALUES ('x')");
    }
    assertSame(url);
    for (String change : List.of("name = 'n1'", "team = 'none'", "pay = 0")) {
      assertThat(
              catchThrowableOfType(
                      SQLException.class,
                      () -> Terminal.execute(url, "UPDATE staff SET " + change + " WHERE id = 1"))
                  .getSQLState())
          .startsWith("23");
    }
  }

  private String dump(String url) throws IOException {
    PostgresServer.run(
        Path.of(terminal.file("")),
        List.of(
            PostgresServer.program("pg_dump").toString(),
            "--no-owner",
            "-f",
            "dump.sql",
            url.substring("jdbc:".length())));
    return Files.readString(Path.of(terminal.file("dump.sql")));
  }

  @Test
  void aCopyComesBackWhole() throws Exception {
    terminal.succeed("check", "--db", plain, "--policy", terminal.policy(POLICY));
    String encrypted = terminal.encrypted(plain, POLICY);
    assertSame(Terminal.throughDriver(encrypted));
    assertThat(terminal.succeed("audit", "--verify", "--db", encrypted)).contains("pay");
    String back = terminal.database("postgresql");
    terminal.succeed("decrypt", "--from", encrypted, "--to", back);
    assertThat(definitions(dump(back))).isEqualTo(definitions(dump(plain)));
    assertWorks(back);
  }

  private static List<String> definitions(String dump) {
    return dump.lines().filter(line -> !line.matches("(--|\\\\(un)?restrict).*")).sorted().toList();
  }

  @Test
  void aDumpHoldsNoSecretAndLosesNothing() throws Exception {
    assertThat(dump(terminal.encrypted(plain, POLICY)))
        .contains("staff")
        .doesNotContain("Quillfeather", "Marrowby", "735.19");
    String restored = terminal.database("postgresql");
    PostgresServer.run(
        Path.of(terminal.file("")),
        List.of(
            PostgresServer.program("psql").toString(),
            "-v",
            "ON_ERROR_STOP=1",
            "-f",
            "dump.sql",
            restored.substring("jdbc:".length())));
    terminal.succeed("audit", "--verify", "--db", restored);
    assertWorks(Terminal.throughDriver(restored));
  }

  @Test
  void liveChangesKeepTheRowsOfAnOpenConnection() throws Exception {
    String url = terminal.encrypted(plain, "tables: {visits: {place: []}}");
    try (Connection application = DriverManager.getConnection(Terminal.throughDriver(url))) {
      for (String command :
          List.of(
              "migrate --yes --policy " + terminal.policy(POLICY),
              "rotate --column staff.team",
              "seal --column staff.pay",
              "peel --column staff.pay",
              "audit --verify")) {
        terminal.succeed((command + " --db " + url).split(" "));
        assertThat(Sql.column(application, QUERIES.get(3))).containsExactly("Quillfeather");
      }
    }
    assertThat(dump(url)).doesNotContain("Quillfeather");
    terminal.succeed(
        "migrate",
        "--yes",
        "--db",
        url,
        "--policy",
        terminal.policy(
            POLICY
                .replace("pay: [order]", "pay: plain")
                .replace("name: [eq]", "name: [eq, search]")));
    assertWorks(Terminal.throughDriver(url));
  }

  @Test
  void statementsAreExplainedCheckedAndLearntFrom() throws Exception {
    String url = terminal.encrypted(plain, POLICY);
    Path script =
        Files.writeString(
            Path.of(terminal.file("app.sql")),
            "SELECT name::text FROM staff WHERE pay > 100;\nUPDATE staff SET pay = 2 WHERE name = $$n;1$$ RETURNING id;\n");
    assertThat(terminal.succeed("sql", "--db", url, script.toString())).contains("Quillfeather");
    assertThat(terminal.succeed("explain", "--db", url, QUERIES.get(3))).contains("staff");
    terminal.succeed(
        "check", "--db", plain, "--policy", terminal.policy(POLICY), script.toString());
    assertThat(terminal.succeed("train", "--db", plain, script.toString())).contains("pay");
  }

  @Test
  void noConcurrentWriteIsLostWhileAKeyRotates() throws Exception {
    String url = terminal.encrypted(plain, POLICY);
    AtomicBoolean done = new AtomicBoolean();
    Callable<Integer> writer =
        () -> {
          int raises = 0;
          try (Connection connection = DriverManager.getConnection(Terminal.throughDriver(url));
              Statement statement = connection.createStatement()) {
            while (!done.get() || raises < 20) {
              raises += statement.executeUpdate("UPDATE staff SET pay = pay + 1 WHERE name = 'n1'");
              raises +=
                  statement.executeUpdate(
                      "INSERT INTO staff (name) VALUES ('n1') ON CONFLICT (name) DO UPDATE SET pay = staff.pay + 1");
            }
          }
          return raises;
        };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    List<Future<Integer>> writers = List.of(threads.submit(writer), threads.submit(writer));
    try {
      for (String column : List.of("staff.pay", "staff.name")) {
        terminal.succeed("rotate", "--column", column, "--db", url);
      }
    } finally {
      done.set(true);
      threads.shutdown();
    }
    int raises = writers.get(0).get() + writers.get(1).get();
    assertThat(
            Terminal.rows(Terminal.throughDriver(url), "SELECT pay FROM staff WHERE name = 'n1'"))
        .containsExactly(1 + raises + ".00");
    terminal.succeed("audit", "--verify", "--db", url);
  }
}
