package dev.cipolla.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.Editor;
import dev.cipolla.catalog.TestKeys;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.engine.Session;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag(OnMariaDb.CONNECTOR_J)
class ChangeCommandsTest {
  @TempDir Path folder;
  private TestDatabase database;
  private Connection raw;

  @BeforeEach
  void createPlainDatabase() throws SQLException {
    database = MySqlServer.shared().createDatabase();
    raw = database.connect();
    System.setProperty("cipolla.keystorePassword", TestKeys.PASSWORD);
    Sql.execute(
        raw,
        "CREATE TABLE t (id INT PRIMARY KEY, pay DECIMAL(6,2) DEFAULT 1 CHECK (pay > 0), code CHAR(3), at TIMESTAMP NULL, f FLOAT, KEY (pay))");
    Sql.execute(raw, "CREATE TABLE u (code CHAR(3) PRIMARY KEY)");
    Sql.execute(
        raw,
        "INSERT INTO t VALUES (1, 10.5, 'a', '2024-06-01 12:00:00', 1.2345678), (2, NULL, 'B', NULL, NULL)");
    Sql.execute(raw, "INSERT INTO u VALUES ('a'), ('b'), ('c'), ('d'), ('e')");
    Sql.execute(raw, "CREATE PROCEDURE pays() SELECT pay FROM t WHERE id = 1");
  }

  @AfterEach
  void dropDatabase() throws SQLException {
    System.clearProperty("cipolla.keystorePassword");
    System.clearProperty("cipolla.newKeystorePassword");
    raw.close();
    database.close();
  }

  private String run(int expectedCode, String... arguments) throws SQLException {
    StringWriter text = new StringWriter();
    String[] all =
        Stream.concat(
                Stream.of(arguments),
                Stream.of("--db", database.url(), "--keystore", TestKeys.file().toString()))
            .toArray(String[]::new);
    assertEquals(
        expectedCode, Main.run(new PrintWriter(text), new PrintWriter(text), all), text::toString);
    return text.toString();
  }

  private String migrate(int expectedCode, String policy, String... flags) throws Exception {
    Path file = Files.writeString(folder.resolve("policy.yaml"), policy);
    return run(
        expectedCode,
        Stream.concat(Stream.of("migrate", "--policy", file.toString()), Stream.of(flags))
            .toArray(String[]::new));
  }

  private Connection application(KeySource keys) throws SQLException {
    return Connections.open(Settings.of(database.url(), new Properties()), keys, null);
  }

  private static void assertSays(String expected, String output) {
    assertTrue(output.contains(expected), output);
  }

  private List<Object> everything() throws SQLException {
    return List.of(
        Sql.rows(raw, "SHOW CREATE TABLE t"),
        Sql.rows(raw, "SELECT *, f + 0e0 FROM t"),
        Sql.rows(raw, "CALL pays()"));
  }

  @Test
  void adoptsAPolicyChangesItAndLeavesAgain() throws Exception {
    List<Object> original = everything();
    String policy = "tables: {t: {id: plain, '*': [eq], pay: [sealed-order]}, u: {code: [eq]}}";
    assertSays("t.pay: plain -> [sealed-order]", migrate(0, policy, "--dry-run"));
    assertEquals(List.of("t", "u"), Sql.column(raw, "SHOW TABLES"));
    assertSays("may remain in binary", migrate(0, policy));
    assertSays("No column needs to change", migrate(0, policy));
    assertSays("Add --yes", migrate(1, policy + "\njoins: [[t.code, u.code]]"));
    assertSays("sharing its key with", migrate(0, policy + "\njoins: [[t.code, u.code]]", "--yes"));
    assertSays("under a new key", migrate(0, policy));
    assertSays("[sealed-order] -> [order]", run(0, "peel", "--column", "T.pay"));
    assertSays("[eq] -> [sealed-eq]", run(0, "seal", "--column", "t.at", "--onion", "eq"));
    assertSays("no open 'eq'", run(1, "seal", "--column", "u.code"));
    assertSays("no protected column t.id", run(1, "rotate", "--column", "t.id"));
    assertSays("TABLE.COLUMN", run(2, "rotate", "--column", "pay"));
    try (Connection application = application(TestKeys.owner())) {
      assertEquals(List.of("10.50"), Sql.column(application, "CALL pays()"));
      assertEquals(
          MySqlServer.isMariaDb() ? 4025 : 3819,
          assertThrows(SQLException.class, () -> Sql.execute(application, "UPDATE t SET pay = 0"))
              .getErrorCode());
    }
    assertSays("No column needs to change", migrate(0, "tables: {}", "--yes"));
    String plain =
        "tables: {t: {'*': plain, pay: plain, code: plain, at: plain, f: plain}, u: {code: plain}}";
    assertSays("(reveals more)", migrate(0, plain, "--yes"));
    assertEquals(original, everything());
  }

  @Test
  void leavesTheDatabaseAsItWasWhereItCannotFinish() throws Exception {
    String policy = "tables: {t: {pay: [], at: []}}";
    Sql.execute(raw, "CREATE EVENT most ON SCHEDULE EVERY 1 DAY DISABLE DO UPDATE t SET pay = 1");
    assertSays("event most", migrate(1, policy));
    Sql.execute(raw, "DROP EVENT most");
    Sql.execute(raw, "CREATE TRIGGER counted BEFORE UPDATE ON t FOR EACH ROW SET NEW.f = NEW.pay");
    assertSays("plain column t.f", migrate(1, policy));
    Sql.execute(raw, "DROP TRIGGER counted");
    assertSays("leaves code unprotected", migrate(1, "tables: {t: {cdoe: []}}"));
    Sql.execute(raw, "SET sql_mode = 'ALLOW_INVALID_DATES'");
    Sql.execute(raw, "ALTER TABLE t MODIFY at DATETIME");
    Sql.execute(raw, "UPDATE t SET at = '2020-02-30' WHERE id = 2");
    Sql.execute(raw, "SET sql_mode = DEFAULT");
    List<List<String>> definition = Sql.rows(raw, "SHOW CREATE TABLE t");
    String url = database.url();
    for (String behavior : List.of("EXCEPTION", "CONVERT_TO_NULL", "ROUND")) {
      database =
          new TestDatabase(
              database.server(), database.name(), url + "&zeroDateTimeBehavior=" + behavior);
      assertSays("30th of February", migrate(1, policy));
    }
    assertEquals(definition, Sql.rows(raw, "SHOW CREATE TABLE t"));
    assertEquals(List.of("10.50"), Sql.column(raw, "CALL pays()"));
  }

  @Test
  void takesAFullTextIndexOffTheServerAndBack() throws Exception {
    Sql.execute(
        raw,
        "CREATE TABLE n (id INT PRIMARY KEY, title VARCHAR(20), body TEXT, FULLTEXT KEY words (title, body), FULLTEXT (body))");
    Sql.execute(raw, "INSERT INTO n VALUES (1, 'trip', 'to the Straße'), (2, 'map', 'an old one')");
    List<List<String>> definition = Sql.rows(raw, "SHOW CREATE TABLE n");
    String search =
        "SELECT id FROM n WHERE MATCH (title, body) AGAINST ('+trip +Straße' IN BOOLEAN MODE)";
    migrate(0, "tables: {n: {body: [search]}}", "--yes");
    assertEquals(
        List.of("0"),
        Sql.column(
            raw,
            "SELECT COUNT(*) FROM information_schema.statistics WHERE table_schema = DATABASE() AND index_type = 'FULLTEXT'"));
    migrate(0, "tables: {n: {body: plain}}", "--yes");
    assertEquals(List.of("1"), Sql.column(raw, search));
    assertEquals(definition, Sql.rows(raw, "SHOW CREATE TABLE n"));
  }

  @Test
  void carriesZeroDatesInAndOut() throws Exception {
    Sql.execute(raw, "SET sql_mode = ''");
    Sql.execute(
        raw,
        "CREATE TABLE z (id INT PRIMARY KEY, d DATE NOT NULL DEFAULT '0000-00-00', at TIMESTAMP NOT NULL DEFAULT 0)");
    Sql.execute(raw, "INSERT INTO z VALUES (1, 0, 0), (2, '2020-03-00', '2020-03-01')");
    Sql.execute(raw, "SET sql_mode = DEFAULT");
    String all = "SELECT CONCAT(d, at) FROM z ORDER BY d";
    List<List<String>> before = Sql.rows(raw, all);
    List<List<String>> definition = Sql.rows(raw, "SHOW CREATE TABLE z");
    migrate(0, "tables: {z: {d: [eq, order], at: []}}", "--yes");
    migrate(0, "tables: {z: {d: [], at: [order]}}", "--yes");
    migrate(0, "tables: {z: {d: plain, at: plain}}", "--yes");
    assertEquals(before, Sql.rows(raw, all));
    assertEquals(definition, Sql.rows(raw, "SHOW CREATE TABLE z"));
  }

  @Test
  void runsOneAtATimeAndRotatesTheMasterKeyUnderOpenConnections() throws Exception {
    migrate(0, "tables: {t: {pay: []}}");
    try (Editor other =
        CatalogStore.open(raw, Dialect.of(raw), TestKeys.owner(), null).requireEditor(raw, 1)) {
      assertSays("Another connection is changing", run(1, "rotate", "--column", "t.pay"));
      assertNull(other.schema().job());
    }
    Path next = folder.resolve("next.p12");
    QuickKeystore.create(next, "the next password".toCharArray());
    System.setProperty("cipolla.newKeystorePassword", "the next password");
    try (Connection open = application(TestKeys.owner())) {
      run(0, "rotate", "--master", next.toString());
      // With a leading zero in its URL, the database is new to this JVM.
      database =
          new TestDatabase(
              database.server(), database.name(), database.url().replaceFirst(":(\\d+)/", ":0$1/"));
      assertSays("already", run(0, "rotate", "--master", next.toString()));
      Session session = Connections.session(open);
      session.store().refresh(session.raw());
      assertEquals(List.of("10.50"), Sql.column(open, "SELECT MAX(pay) FROM t"));
    }
    assertEquals(
        "28000",
        assertThrows(SQLException.class, () -> application(TestKeys.owner())).getSQLState());
    assertEquals(List.of("1"), Sql.column(raw, "SELECT COUNT(*) FROM cipolla_catalog"));
    try (Connection renewed =
        application(KeySource.keystore(next, "the next password".toCharArray()))) {
      assertEquals(List.of("10.50"), Sql.column(renewed, "SELECT MAX(pay) FROM t"));
    }
  }
}
