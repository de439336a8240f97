package dev.cipolla.catalog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.engine.Session;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.keys.Keyring;
import dev.cipolla.policy.Policy;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CatalogTest {
  private static final String POLICY = "tables: {t: {a: [eq, order], b: [eq]}}";

  private TestDatabase database;
  private Connection raw;

  @BeforeEach
  void createDatabase() throws SQLException {
    database = MySqlServer.shared().createDatabase();
    raw = database.connect();
  }

  @AfterEach
  void dropDatabase() throws SQLException {
    raw.close();
    database.close();
  }

  private Connection connect(String policy) throws SQLException {
    return connect(database.url(), policy);
  }

  private static Connection connect(String url, String policy) throws SQLException {
    return Connections.open(
        Settings.of(url, new Properties()),
        TestKeys.owner(),
        policy == null ? null : Policy.parse(policy, "policy"));
  }

  private void createTable() throws SQLException {
    try (Connection connection = connect(POLICY)) {
      Sql.execute(connection, "CREATE TABLE t (a INT PRIMARY KEY, c INT, KEY (c, a))");
      Sql.execute(connection, "INSERT INTO t VALUES (1, 2)");
    }
  }

  /**
   * The error of a process that has not seen the catalog before; a leading zero makes the URL a new
   * one.
   */
  private SQLException failsElsewhere(String policy) {
    return assertThrows(
        SQLException.class,
        () -> connect(database.url().replaceFirst(":(\\d+)/", ":0$1/"), policy));
  }

  @Test
  void needsAPolicyUntilTheFirstTableAndNoneAfterwards() throws SQLException {
    assertTrue(
        assertThrows(SQLException.class, () -> connect(null)).getMessage().contains("no policy"));
    connect(POLICY).close();
    assertEquals(List.of(), Sql.column(raw, "SHOW TABLES"));
    createTable();
    try (Connection one = connect(null);
        Connection other = connect(null)) {
      assertSame(Connections.session(one).store(), Connections.session(other).store());
      Sql.execute(one, "ALTER TABLE t ADD b INT");
      assertTrue(
          Connections.session(other)
              .store()
              .current()
              .table("t")
              .orElseThrow()
              .column("b")
              .orElseThrow()
              .isProtected());
      assertEquals(List.of("t"), Sql.column(one, "SHOW TABLES"));
    }
  }

  @Test
  void aGivenPolicyProtectsWhatIsToComeButNothingThatIsStoredPlain() throws SQLException {
    createTable();
    assertTrue(
        assertThrows(SQLException.class, () -> connect("tables: {t: {c: []}}"))
            .getMessage()
            .contains("t.c"));
    try (Connection connection = connect("tables: {t: {b: plain}, u: {a: []}}")) {
      assertEquals(2, Connections.session(connection).store().warnings().size());
      Sql.execute(connection, "CREATE TABLE u (a INT)");
      Sql.execute(connection, "ALTER TABLE t ADD b INT");
    }
    assertEquals(
        List.of("c"),
        Sql.column(
            raw,
            "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND LENGTH(column_name) = 1"));
  }

  @Test
  void givesRangesOnAKeyAnIndexOfTheirOwn() throws SQLException {
    createTable();
    List<String> indexes =
        Dialect.of(raw).schemas().describe(raw, null, "t").orElseThrow().indexes().stream()
            .map(index -> index.columns().toString().replaceAll("_\\w+", ""))
            .toList();
    assertEquals(List.of("[a$det]", "[a$ope]", "[c, a$ope]"), indexes);
  }

  @Test
  void detectsEveryChangeToIt() throws SQLException {
    createTable();
    CatalogTable table = Dialect.of(raw).schemas().catalogTable();
    CatalogTable.Revision stored =
        table
            .read(raw, database.name(), table.stamp(raw, database.name()).orElseThrow())
            .orElseThrow();
    for (int at = 0; at < stored.sealed().length; at += 13) {
      byte[] changed = stored.sealed().clone();
      changed[at] ^= 1;
      store(changed);
      assertTrue(
          Set.of("XX001", "28000", "08001").contains(failsElsewhere(null).getSQLState()),
          "byte " + at);
    }
    store(Arrays.copyOf(stored.sealed(), 40));
    assertEquals("XX001", failsElsewhere(null).getSQLState());
    store(stored.sealed());
    Sql.execute(raw, "UPDATE cipolla_catalog SET revision = revision + 5");
    assertEquals("XX001", failsElsewhere(null).getSQLState());
    Sql.execute(raw, "DELETE FROM cipolla_catalog");
    assertTrue(failsElsewhere(POLICY).getMessage().contains("catalog does not know it"));
    assertTrue(
        assertThrows(SQLException.class, () -> connect(null))
            .getMessage()
            .contains("catalog does not know it"));
  }

  private void store(byte[] sealed) throws SQLException {
    try (PreparedStatement update = raw.prepareStatement("UPDATE cipolla_catalog SET sealed = ?")) {
      update.setBytes(1, sealed);
      update.executeUpdate();
    }
  }

  @Test
  void refusesANewerFormat() throws SQLException {
    createTable();
    byte[] body = Body.encode(new Body.Stored(Contents.NONE, null));
    body[0] = 3;
    store(Keyring.create(TestKeys.owner()).seal(body));
    assertTrue(failsElsewhere(null).getMessage().contains("Upgrade Cipolla"));
  }

  @Test
  void startsAfreshInADatabaseThatWasDroppedAndMadeAgain() throws SQLException {
    createTable();
    database.server().execute("DROP DATABASE " + database.name());
    database.server().execute("CREATE DATABASE " + database.name());
    createTable();
    try (Connection connection = connect(null)) {
      assertEquals(List.of("1"), Sql.column(connection, "SELECT a FROM t"));
    }
  }

  @Test
  void staysReadableUnderLockTablesAndInAReadOnlyTransaction() throws SQLException {
    createTable();
    Sql.execute(raw, "CREATE TABLE other (a INT)");
    try (Connection far = database.connect();
        Connection near = connect(null)) {
      CatalogStore store = Connections.session(near).store();
      Sql.execute(far, "LOCK TABLES other WRITE");
      assertSame(store.current(), store.refresh(far));
      Sql.execute(far, "UNLOCK TABLES");
    }
    try (Connection far = connect(database.url().replaceFirst(":(\\d+)/", ":0$1/"), null);
        Connection near = connect(null)) {
      Sql.execute(far, "START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
      Sql.execute(near, "ALTER TABLE t ADD b INT");
      Session session = Connections.session(far);
      assertTrue(
          session.store().refresh(session.raw()).table("t").orElseThrow().column("b").isPresent());
    }
  }
}
