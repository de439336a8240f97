package dev.cipolla.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.policy.Policy;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that take statements: sql, explain and train. */
class StatementCommandsTest {
  private record Run(int code, String out, String err) {}

  private static final String SCHEMA =
      """
      CREATE TABLE team (id INT AUTO_INCREMENT PRIMARY KEY, title VARCHAR(20));
      CREATE TABLE staff (mail VARCHAR(40) PRIMARY KEY, team INT, name VARCHAR(20), pay DECIMAL(8,2),
        hired DATE, active INT, notes TEXT, FOREIGN KEY (team) REFERENCES team (id));
      CREATE TABLE guest (name VARCHAR(20), seen DATE);
      CREATE VIEW pays AS SELECT mail AS who, pay AS amount FROM staff;
      CREATE PROCEDURE find(part TEXT) SELECT mail FROM staff WHERE notes LIKE part;
      """;

  @TempDir static Path folder;
  private final TestDatabase database = MySqlServer.shared().createDatabase();

  StatementCommandsTest() throws SQLException {}

  @BeforeAll
  static void makeKeys() throws SQLException {
    QuickKeystore.create(folder.resolve("keys.p12"), "a test password".toCharArray());
    System.setProperty("cipolla.keystorePassword", "a test password");
  }

  @AfterAll
  static void forgetPassword() {
    System.clearProperty("cipolla.keystorePassword");
  }

  @AfterEach
  void drop() throws SQLException {
    database.close();
  }

  private Run run(String command, String... more) {
    List<String> args = new ArrayList<>(List.of(command, "--db", database.url()));
    args.addAll(List.of("--keystore", folder.resolve("keys.p12").toString()));
    args.addAll(List.of(more));
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code = Main.run(new PrintWriter(out), new PrintWriter(err), args.toArray(String[]::new));
    return new Run(code, out.toString().replace("\r", ""), err.toString());
  }

  private static String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private void createEncrypted(String policy) throws IOException {
    Run run = run("sql", "--policy", file("policy.yaml", policy), file("schema.sql", SCHEMA));
    assertEquals(0, run.code(), run.err());
  }

  private void createPlain() throws SQLException {
    try (Connection plain =
            DriverManager.getConnection(database.url() + "&allowMultiQueries=true");
        java.sql.Statement statement = plain.createStatement()) {
      statement.execute(SCHEMA);
      statement.execute(
          "INSERT INTO staff (mail, name, active) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL"
              + " SELECT i + 1 FROM n WHERE i < 200) SELECT i, i, i % 2 FROM n");
    }
  }

  @Test
  void sqlPrintsRowsAndStopsAtTheFirstError() throws IOException {
    createEncrypted("tables: {guest: {name: [eq]}}");
    String script =
        file(
            "s.sql",
            "INSERT INTO guest (name) VALUES ('Zoë\\tA');\nSELECT * FROM guest;\n\n"
                + "SELECT nothing FROM guest;\nDELETE FROM guest;");
    Run stopped = run("sql", script);
    assertEquals("OK, 1 row\nname    seen\n------  ----\nZoë\\tA  NULL\n(1 row)\n", stopped.out());
    assertEquals(1, stopped.code());
    assertTrue(stopped.err().contains("s.sql, line 4: "), stopped.err());
    assertEquals("n\n1\n", run("sql", "--tabs", "-e", "SELECT COUNT(*) n FROM guest").out());
    assertTrue(run("sql", "--force", script).out().endsWith("OK, 2 rows\n"));
  }

  @Test
  void explainNamesTheWordThatWouldMoveAFilter() throws IOException {
    createEncrypted("tables: {staff: {name: [eq], pay: []}}");
    Run run = run("explain", "--json", "SELECT mail FROM staff WHERE name = 'Okonkwo' AND pay > ?");
    assertEquals(0, run.code(), run.err());
    assertTrue(run.out().contains("\"sumsOnServer\": false"), run.out());
    assertTrue(run.out().matches("(?s).*\"hints\": \\[\"staff.pay: buckets.*"), run.out());
    assertFalse(run.out().contains("Okonkwo"), run.out());
    assertEquals("Server:\n  SELECT 1\nDriver:\n  nothing\n", run("explain", "SELECT 1").out());
  }

  @Test
  void trainOpensOnlyTheOnionsThatSelectiveFiltersNeed() throws Exception {
    createPlain();
    String workload =
        """
        SELECT * FROM staff WHERE mail = ? AND hired > ?;
        SELECT who FROM pays WHERE amount BETWEEN 1 AND 2;
        SELECT SUM(pay) FROM staff WHERE pay = 5;
        SELECT * FROM staff WHERE active = 1;
        SELECT * FROM staff s JOIN guest g ON g.name = s.name WHERE s.team = 3;
        CALL find('%x%');
        UPDATE guest SET name = ? WHERE seen = ?;
        COMMIT;
        """;
    Run run = run("train", file("w.sql", workload));
    assertEquals(
        """
        tables:
          guest:
            name: [eq]  # eq: w.sql:5
            seen: [eq]  # eq: w.sql:7
          staff:
            mail: [eq]  # eq: a unique key, w.sql:1
            name: [eq]  # eq: w.sql:5
            pay: [eq, buckets(100)]  # eq: w.sql:3; buckets: w.sql:2
            hired: []
            active: []
            notes: [search]  # search: w.sql:6
          team:
            title: []
        joins:
          - [guest.name, staff.name]  # w.sql:5
        # w.sql:4: no filter is selective enough, so the driver filters
        """,
        run.out(),
        run.err());
    assertEquals(1, Policy.parse(run.out(), "proposal").joins().size());
  }

  @Test
  void trainReadsAWorkloadAndKeepsToTheGivenColumns() throws Exception {
    createPlain();
    String workload =
        """
        queries:
          top: {sql: "SELECT name FROM staff ORDER BY pay DESC LIMIT :n"}
          mean:
            steps:
              - {let: {day: 1}}
              - {chance: 0.5, rollback: true, else: "SELECT AVG(pay) FROM staff WHERE name = :e.name AND hired > :day"}
          lost: {sql: "SELECT * FROM nowhere"}
        """;
    String scope = file("scope.yaml", "tables: {staff: {pay: [eq], hired: [order]}}");
    Run run = run("train", "--sums", "--policy", scope, file("w.yaml", workload));
    assertEquals(
        "tables:\n  staff:\n    pay: [order, sum]  # order: top; sum: mean\n    hired: []\n",
        run.out());
    assertEquals(1, run.code());
    assertTrue(run.err().contains("lost is left out"), run.err());
  }

  @Test
  void trainResolvesNamesAsThePlannerDoes() throws Exception {
    createPlain();
    String workload =
        """
        SELECT pay AS p FROM staff ORDER BY 1 LIMIT ?;
        SELECT * FROM staff WHERE (name, active) IN ((?, ?), (?, ?));
        WITH s (day) AS (SELECT hired FROM staff) SELECT * FROM guest WHERE seen IN (SELECT day FROM s);
        SELECT LEFT(notes, ?), COUNT(*) FROM staff GROUP BY LEFT(notes, ?) HAVING MAX(hired) > ?;
        UPDATE staff SET pay = DEFAULT WHERE nmae = ?;
        DELETE FROM guest WHERE seen > NOW() - INTERVAL ? DAY;
        """;
    String scope =
        file("few.yaml", "tables: {staff: {name: [], pay: [], hired: []}, guest: {seen: []}}");
    Run run = run("train", "--policy", scope, file("w.sql", workload));
    assertEquals(
        """
        tables:
          guest:
            seen: [eq, buckets(1 month)]  # eq: w.sql:3; buckets: w.sql:6
          staff:
            name: [eq]  # eq: w.sql:2
            pay: [order]  # order: w.sql:1
            hired: [eq]  # eq: w.sql:3
        joins:
          - [guest.seen, staff.hired]  # w.sql:3
        """,
        run.out(),
        run.err());
    assertTrue(run.err().matches("cipolla: w.sql:5 is left out: .*nmae.*\\s+"), run.err());
  }

  @Test
  void trainRejectsAnUnknownKey() throws Exception {
    Run run = run("train", file("slip.yaml", "queries:\n  a: SELECT 1\n  b:\n    slq: SELECT 2\n"));
    assertEquals(1, run.code());
    assertTrue(run.err().contains("line 4: unknown key 'slq'. Did you mean 'sql'?"), run.err());
  }

  @Test
  void explainEscapesAsJsonDoes() throws IOException {
    createEncrypted("tables: {staff: {name: [eq]}}");
    String json = run("explain", "--json", "SELECT '\u001b\u00a0\"'").out();
    assertTrue(json.contains("[\"SELECT '\\u001b\u00a0\\\"'\"]"), json);
  }

  @Test
  void trainLearnsFromWhatTheDriverRecorded() throws Exception {
    createEncrypted("tables: {staff: {name: [], pay: []}}");
    Path recording = folder.resolve("recorded.sql");
    Properties settings = new Properties();
    settings.put("cipolla.keystore", folder.resolve("keys.p12").toString());
    settings.put("cipolla.record", recording.toString());
    try (Connection connection = DriverManager.getConnection(database.cipollaUrl(), settings);
        java.sql.Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO staff (mail, name) VALUES ('a', 'Okonkwo')");
      statement.execute("SELECT who FROM pays WHERE amount > 7310 /* Okonkwo */");
      statement.execute("SELECT who FROM pays WHERE amount > 5");
    }
    assertEquals(
        "INSERT INTO staff (mail, name) VALUES (?, ?);\nSELECT who FROM pays WHERE amount > ?;\n",
        Files.readString(recording));
    String scope = folder.resolve("policy.yaml").toString();
    assertEquals(
        "tables:\n  staff:\n    name: []\n    pay: [buckets(100)]  # buckets: recorded.sql:2\n",
        run("train", "--policy", scope, recording.toString()).out());
  }

  @Test
  void theVersionIsThatOfTheBuild() throws IOException {
    StringWriter out = new StringWriter();
    assertEquals(
        0, Main.run(new PrintWriter(out), new PrintWriter(new StringWriter()), "--version"));
    String[] words = out.toString().strip().split(" ", -1);
    assertEquals("cipolla", words[0]);
    assertTrue(
        Files.readString(Path.of("pom.xml")).contains("<version>" + words[1] + "</version>"));
  }
}
