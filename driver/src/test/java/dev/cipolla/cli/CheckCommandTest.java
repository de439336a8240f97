package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code check} says of a plain database, and what leads up to it. */
@Tag(OnMariaDb.CONNECTOR_J)
class CheckCommandTest {
  private record Run(int code, String out, String err) {
    Map<String, JsonObject> items(String list, String key) {
      Map<String, JsonObject> items = new LinkedHashMap<>();
      for (JsonElement item : JsonParser.parseString(out).getAsJsonObject().getAsJsonArray(list)) {
        items.put(item.getAsJsonObject().get(key).getAsString(), item.getAsJsonObject());
      }
      return items;
    }

    Map<String, String> verdicts(String list, String key) {
      Map<String, String> verdicts = new LinkedHashMap<>();
      items(list, key)
          .forEach((name, item) -> verdicts.put(name, item.get("verdict").getAsString()));
      return verdicts;
    }
  }

  private static final String POLICY =
      "tables: {staff: {mail: [eq], pay: [order], notes: [], born: []}, history: {pay: []}}";

  @TempDir Path folder;
  private final TestDatabase database = MySqlServer.shared().createDatabase();

  CheckCommandTest() throws SQLException {
    execute(
        "CREATE TABLE team (id INT PRIMARY KEY, title VARCHAR(20))",
        "CREATE TABLE staff (id INT PRIMARY KEY, team INT, mail VARCHAR(40) UNIQUE, pay DECIMAL(8,2), notes TEXT, born DATE, CONSTRAINT known CHECK (id >= 0), FOREIGN KEY (team) REFERENCES team (id))",
        "CREATE TABLE history (id INT PRIMARY KEY, pay DECIMAL(8,2))",
        "INSERT INTO team VALUES (1, 'a')",
        IntStream.range(0, 400)
            .mapToObj(i -> "(%1$s, 1, 'm%1$s', %1$s, 'n', '2000-01-01')".formatted(i))
            .collect(Collectors.joining(", ", "INSERT INTO staff VALUES ", "")),
        "CREATE VIEW teams AS SELECT title FROM team",
        "CREATE VIEW pays AS SELECT mail, pay FROM staff",
        "CREATE PROCEDURE find(part TEXT) SELECT mail FROM staff WHERE notes LIKE part",
        "CREATE PROCEDURE one(who VARCHAR(40)) SELECT pay FROM staff WHERE mail = who",
        "CREATE TRIGGER paid AFTER UPDATE ON staff FOR EACH ROW DELETE FROM history WHERE pay = OLD.pay");
  }

  @AfterEach
  void drop() throws SQLException {
    database.close();
  }

  private void execute(String... statements) throws SQLException {
    try (Connection plain = DriverManager.getConnection(database.url());
        Statement statement = plain.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private static Run run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code = Main.run(new PrintWriter(out), new PrintWriter(err), args);
    return new Run(code, out.toString(), err.toString());
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private Run check(String... more) throws IOException {
    Stream<String> start =
        Stream.of("check", "--db", database.url(), "--policy", file("policy.yaml", POLICY));
    Run run = run(Stream.concat(start, Stream.of(more)).toArray(String[]::new));
    assertThat(run.err()).isEmpty();
    return run;
  }

  @Test
  void objectsHaveVerdicts() throws Exception {
    assertThat(check().code()).isZero();
    execute(
        "CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY DISABLE DO UPDATE staff SET pay = pay + 1");
    List<String> before = Dump.of(database.url(), "staff", "team", "history").statements();

    Run run = check("--json", file("a.sql", "ALTER TABLE staff ADD extra INT"));

    assertThat(run.code()).isEqualTo(1);
    assertThat(run.verdicts("objects", "name"))
        .containsExactlyInAnyOrderEntriesOf(
            Map.of(
                "nightly",
                "refused",
                "find",
                "whole-table",
                "paid",
                "whole-table",
                "one",
                "driver",
                "pays",
                "driver",
                "teams",
                "server",
                "team",
                "server",
                "staff",
                "server",
                "history",
                "server"));
    assertThat(run.verdicts("objects", "name").keySet()).startsWith("nightly", "find");
    assertThat(run.verdicts("statements", "line")).containsEntry("1", "driver");
    assertThat(Dump.of(database.url(), "staff", "team", "history").statements()).isEqualTo(before);
  }

  @Test
  void statementsHaveVerdictsRowsAndHints() throws Exception {
    String script =
        """
        SELECT title FROM teams;
        SELECT pay FROM pays WHERE mail = 'secret';
        SELECT id FROM staff WHERE UPPER(mail) = UPPER(?) AND notes <> ? LIMIT ?;
        SELECT id FROM staff
          WHERE notes = 'secret';
        UPDATE team SET title = (SELECT notes FROM staff WHERE id = 1);
        CALL find(?);
        UPDATE staff SET notes = ? WHERE id = ?;
        SET @n = (SELECT COUNT(*) FROM staff WHERE born > ?);
        PREPARE p FROM 'INSERT INTO team SELECT id, mail FROM staff';
        CREATE TABLE copy AS SELECT notes FROM staff;
        ALTER TABLE staff ADD extra INT;
        SELECT extra FROM staff WHERE id = 1;
        SELECT missing FROM staff;
        COMMIT;
        """;
    Run run = check("--json", file("app.sql", script));

    assertThat(run.code()).isEqualTo(1);
    assertThat(new TreeMap<>(run.verdicts("statements", "line")).toString())
        .isEqualTo(
            "{1=server, 10=refused, 11=refused, 12=driver, 13=server, 14=driver, 15=server, 2=server, 3=driver, 4=whole-table, 6=refused, 7=whole-table, 8=whole-table, 9=whole-table}");
    Map<String, JsonObject> items = run.items("statements", "line");
    assertThat(Stream.of("2", "3", "4").map(line -> items.get(line).get("rows").getAsLong()))
        .containsExactly(1L, 1L, 400L);
    assertThat(items.get("4").get("hints").toString()).contains("staff.notes: eq");
    assertThat(items.get("8").get("reason").getAsString()).contains("trigger paid");
    assertThat(items.get("14").get("fails").getAsBoolean()).isTrue();
    assertThat(run.out()).doesNotContain("secret");
  }

  @Test
  void thePageKeepsNamesAsText() throws Exception {
    Path page = folder.resolve("page.html");
    Run run =
        check(
            "--html",
            page.toString(),
            file("a.sql", "SELECT id AS `<script>` FROM staff WHERE notes = 'secret'"));

    assertThat(run.out())
        .contains("whole-table: a.sql:1", "about 400", "staff.notes: eq (helps 1)")
        .doesNotContain("secret");
    assertThat(Files.readString(page))
        .contains("&lt;script&gt;", "The policy can be used", "staff.notes: eq")
        .doesNotContain("<script>", "secret");
  }

  @Test
  void valuesThatCannotBeEncryptedAreFound() throws Exception {
    execute(
        "SET sql_mode = 'ALLOW_INVALID_DATES'",
        "UPDATE staff SET born = '2001-02-30' WHERE id > 397");

    JsonObject staff = check("--json").items("objects", "name").get("staff");

    assertThat(staff.get("verdict").getAsString()).isEqualTo("refused");
    assertThat(staff.get("reason").getAsString())
        .startsWith("2 values of staff.born")
        .doesNotContain("2001");
    assertThat(check("--skip-values").code()).isZero();
    System.setProperty("cipolla.keystorePassword", "a test password");
    try (TestDatabase target = MySqlServer.shared().createDatabase()) {
      QuickKeystore.create(folder.resolve("keys.p12"), "a test password".toCharArray());
      Run dry =
          run(
              "encrypt",
              "--dry-run",
              "--from",
              database.url(),
              "--to",
              target.url(),
              "--policy",
              file("p.yaml", POLICY),
              "--keystore",
              folder.resolve("keys.p12").toString());
      assertThat(dry.code()).isEqualTo(1);
      assertThat(dry.err()).contains("2 values of staff.born");
    } finally {
      System.clearProperty("cipolla.keystorePassword");
    }
  }

  @Test
  void whatTheServerWouldNotTakeIsFound() throws Exception {
    execute(
        "CREATE TABLE crowded (id INT PRIMARY KEY"
            + IntStream.range(0, 40)
                .mapToObj(i -> ", c" + i + " INT UNIQUE")
                .collect(Collectors.joining())
            + ")",
        "CREATE TABLE parted (id INT, pay INT) PARTITION BY HASH (id) PARTITIONS 2",
        "CREATE TABLE gone (id INT)",
        "CREATE VIEW broken AS SELECT id FROM gone",
        "DROP TABLE gone",
        "SET time_zone = '+05:00', sql_mode = ''",
        "CREATE TABLE late (at TIMESTAMP NULL, CONSTRAINT by_day CHECK (HOUR(at) > 3))",
        "INSERT INTO late VALUES ('2020-01-01 06:00')",
        "CREATE TABLE garbled (word VARCHAR(9) CHARSET cp1250)",
        "INSERT INTO garbled VALUES (x'81'), ('a')");

    Map<String, JsonObject> objects =
        run(
                "check",
                "--json",
                "--db",
                database.url(),
                "--policy",
                file(
                    "p.yaml",
                    "tables: {crowded: {'*': [eq, order], id: plain}, parted: {pay: []}}"))
            .items("objects", "name");

    Map.of(
            "crowded",
            "Too many keys",
            "parted",
            "no primary key",
            "broken",
            "gone",
            "late",
            "CHECK by_day",
            "garbled",
            "1 row of garbled")
        .forEach(
            (name, reason) -> {
              assertThat(objects.get(name).get("verdict").getAsString())
                  .as(name)
                  .isEqualTo("refused");
              assertThat(objects.get(name).get("reason").getAsString()).contains(reason);
            });
  }

  @Test
  void aScriptsTemporaryTablesVariablesAndRenamesAreFollowed() throws Exception {
    List<String> steps =
        List.of(
            "server: CREATE TEMPORARY TABLE few (id INT PRIMARY KEY, m VARCHAR(40))",
            "whole-table: INSERT INTO few SELECT id, mail FROM staff WHERE notes = 'n'",
            "refused: INSERT INTO team SELECT id, m FROM few",
            "refused: CREATE TEMPORARY TABLE staff (id INT)",
            "server: SELECT mail INTO @m FROM staff WHERE id = 1",
            "refused: INSERT INTO team VALUES (2, @m)",
            "driver: SET @m = 'SELECT id FROM staff WHERE notes = ''secret'' '",
            "whole-table: PREPARE p FROM @m",
            "whole-table: EXECUTE p",
            "driver: RENAME TABLE history TO past",
            "whole-table: SELECT id FROM past WHERE pay = 1",
            "driver: DROP TABLE past",
            "driver: CREATE TABLE past (other INT, pay INT)",
            "whole-table: SELECT other FROM past WHERE pay = 1");

    Run run =
        check(
            "--json",
            file(
                "a.sql",
                steps.stream()
                    .map(step -> step.split(": ")[1] + ";\n")
                    .collect(Collectors.joining())));

    Map<String, String> verdicts = run.verdicts("statements", "line");
    assertThat(
            IntStream.range(0, steps.size())
                .mapToObj(i -> verdicts.get("" + (i + 1)) + ": " + steps.get(i).split(": ")[1]))
        .containsExactlyElementsOf(steps);
    assertThat(run.out()).doesNotContain("secret");
  }

  @Test
  void wordsThatAStrayQuoteCutsOutAreNotShown() throws Exception {
    assertThat(
            check(file("a.sql", "SELECT id FROM staff WHERE notes = 'O'Brien or D'Arcy';")).out())
        .contains("notes = ?")
        .doesNotContain("Brien", "Arcy");
  }

  @Test
  void logsAreGroupedByShape() throws Exception {
    String name = database.url().replaceFirst(".*/(\\w+)\\?.*", "$1");
    String general =
        """
        /usr/sbin/mysqld, Version: 8.4.2 (MySQL Community Server - GPL). started with:
        Tcp port: 3306  Unix socket: /tmp/mysql.sock
        Time                 Id Command    Argument
        2026-01-05T10:00:00.000001Z\t   11 Connect\tapp@localhost on %s using TCP/IP
        2026-01-05T10:00:00.000002Z\t   12 Connect\tapp@localhost on other using TCP/IP
        2026-01-05T10:00:00.000003Z\t   11 Query\tSELECT id FROM staff
        WHERE notes = 'secret'
        260105  9:00:01\t    12 Query\tSELECT nothing FROM staff
        \t\t    11 Prepare\tSELECT id FROM staff WHERE notes = ?
        \t\t    11 Execute\tSELECT id FROM staff WHERE notes = 'other'
        \t\t    11 Close stmt\t
        \t\t    11 Query\tINSERT INTO history VALUES (1, 2), (3, NULL)
        \t\t    11 Query\tINSERT INTO history VALUES (4, 5)
        \t\t    11 Query\tPREPARE p FROM ...
        \t\t    11 Query\tSELECT id FROM staff WHERE notes = '
        # Time: a value'
        \t\t    11 Quit\t
        """
            .formatted(name);
    String slow =
        """
        # Time: 2026-01-05T10:00:00.000001Z
        # User@Host: app[app] @ localhost []  Id:    11
        # Query_time: 2.1  Lock_time: 0.0 Rows_sent: 1  Rows_examined: 400
        # Rows_affected: 0  Bytes_sent: 70
        use production;
        SET timestamp=1767607200;
        SELECT id FROM staff
        WHERE mail = 'secret';
        # User@Host: app[app] @ localhost []  Id:    11
        # Query_time: 2.1  Lock_time: 0.0 Rows_sent: 0  Rows_examined: 0
        SET timestamp=1767607200;
        # administrator command: Quit;
        """;

    Map<String, JsonObject> items =
        check("--json", file("general.log", general), file("slow.log", slow.replace("\n", "\r\n")))
            .items("statements", "place");

    assertThat(
            items.entrySet().stream()
                .map(
                    item ->
                        item.getKey()
                            + " "
                            + item.getValue().get("verdict").getAsString()
                            + " "
                            + item.getValue().get("count")))
        .containsExactlyInAnyOrder(
            "general.log:6 whole-table 3", "general.log:12 server 2", "slow.log:7 server 1");
  }

  @Test
  void aRecordingNeedsNoKeyAndHoldsWhatCouldBeRefused() throws Exception {
    Path recording = folder.resolve("recorded.sql");
    Properties settings = new Properties();
    settings.put("cipolla.record", recording.toString());
    try (Connection connection = DriverManager.getConnection(database.cipollaUrl(), settings);
        Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO history VALUES (1, 7310), (2, 7310)");
      statement.execute("INSERT INTO history VALUES (3, 7310)");
      statement.execute(
          "SELECT notes, COUNT(*) FROM staff WHERE mail = 'secret' GROUP BY 1 ORDER BY 2 DESC");
      statement.execute("PREPARE p FROM 'SELECT id FROM staff WHERE notes = ''secret'' '");
      statement.execute(
          "CREATE TABLE copy (kind ENUM('secret', 'b') DEFAULT 'b', n VARCHAR(200)) SELECT notes FROM staff WHERE pay = 7310");
      statement.execute("DROP TABLE copy");
    }

    assertThat(Files.readString(recording))
        .isEqualTo(
            """
            INSERT INTO history VALUES (?, ?);
            SELECT notes, COUNT(*) FROM staff WHERE mail = ? GROUP BY 1 ORDER BY 2 DESC;
            SELECT id FROM staff WHERE notes = ?;
            CREATE TABLE copy (kind ENUM('1', '2') DEFAULT '2', n VARCHAR(200)) SELECT notes FROM staff WHERE pay = 1;
            DROP TABLE copy;
            """);
    assertThat(
            new TreeMap<>(check("--json", recording.toString()).verdicts("statements", "line"))
                .values())
        .containsExactly("server", "driver", "whole-table", "refused", "server");
  }

  @Test
  void trainGrantsOnlyWhatAPlanUses() throws Exception {
    String script =
        """
        SELECT id FROM staff WHERE YEAR(born) = ?;
        SELECT id FROM staff WHERE MOD(pay, 7) = ?;
        SELECT id FROM staff WHERE LOWER(notes) LIKE ?;
        SELECT notes FROM staff GROUP BY notes HAVING COUNT(*) > 1 ORDER BY notes LIMIT 5;
        """;

    Run run =
        run(
            "train",
            "--db",
            database.url(),
            "--selectivity",
            "1",
            "--policy",
            file("p.yaml", POLICY),
            file("a.sql", script));

    assertThat(run.err()).isEmpty();
    assertThat(run.out()).contains("born: [buckets(1 month)]", "pay: []", "notes: [search]");
  }
}
