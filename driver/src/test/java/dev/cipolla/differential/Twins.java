package dev.cipolla.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.policy.Policy;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** A plain database and an encrypted one, which get the same statements. */
public final class Twins implements AutoCloseable {
  private static KeySource keys;

  private final TestDatabase plainDatabase = MySqlServer.shared().createDatabase();
  private final TestDatabase encryptedDatabase = MySqlServer.shared().createDatabase();
  private final List<String> markers;
  private final Connection plain;
  private final Connection encrypted;

  /**
   * Connects to both.
   *
   * @param options for both URLs, each starting with an ampersand
   * @param markers text that the encrypted side must never send
   */
  public Twins(String policy, String options, List<String> markers) throws SQLException {
    this.markers = markers;
    plain = DriverManager.getConnection(plainDatabase.url() + options);
    String url = encryptedDatabase.url() + options + "&sslMode=DISABLED" + WireTap.OPTION;
    encrypted =
        Connections.open(
            Settings.of(url, new Properties()), keys(), Policy.parse(policy, "policy"));
    WireTap.SENT.get().reset();
  }

  private static synchronized KeySource keys() throws SQLException {
    if (keys == null) {
      try {
        Path file = Files.createTempDirectory("twins").resolve("keys.p12");
        file.getParent().toFile().deleteOnExit();
        file.toFile().deleteOnExit();
        QuickKeystore.create(file, "twins password".toCharArray());
        keys = KeySource.keystore(file, "twins password".toCharArray());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return keys;
  }

  /** A further connection to the encrypted database, with URL options of its own. */
  public Connection anotherEncrypted(String options) throws SQLException {
    return Connections.open(
        Settings.of(encryptedDatabase.url() + options + WireTap.OPTION, new Properties()),
        keys(),
        null);
  }

  public Connection anotherPlain() throws SQLException {
    return DriverManager.getConnection(plainDatabase.url());
  }

  public String plainUrl() {
    return plainDatabase.url();
  }

  /** The RND columns on the server in which some cell occurs twice. */
  public List<String> repeatedCells() throws SQLException {
    List<String> repeated = new ArrayList<>();
    try (Connection raw = DriverManager.getConnection(encryptedDatabase.url())) {
      for (List<String> cell :
          Sql.rows(
              raw,
              "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND column_name REGEXP '[$](rnd|hom)_'")) {
        String sql =
            "SELECT COUNT(`%2$s`) - COUNT(DISTINCT `%2$s`) FROM `%1$s`"
                .formatted(cell.get(0), cell.get(1));
        if (!Sql.column(raw, sql).equals(List.of("0"))) {
          repeated.add(cell.toString());
        }
      }
    }
    return repeated;
  }

  /** The encrypted database's own URL. */
  public String serverUrl() {
    return encryptedDatabase.url();
  }

  public Connection plain() {
    return plain;
  }

  public Connection encrypted() {
    return encrypted;
  }

  /** How the encrypted side differs or what it leaks; empty if all is well. */
  String difference(Probe probe) {
    Outcome expected = Outcome.of(plain, probe);
    if (MariaDbGaps.hasNoAnswer(probe, expected)) {
      return "";
    }
    return differenceFrom(expected, probe);
  }

  private String differenceFrom(Outcome expected, Probe probe) {
    Outcome actual = Outcome.of(encrypted, probe);
    boolean excused = actual.isRefusal() && MariaDbGaps.mayRefuse(probe);
    return (excused ? "" : actual.differenceFrom(expected)) + leaks();
  }

  /** The markers that this thread's connections have sent; empty if all is well. */
  public String leaks() {
    List<String> leaked = WireTap.leaked(markers);
    return leaked.isEmpty() ? "" : "\n  leaked:  " + leaked;
  }

  /** Asserts that both sides give the same answer, which is no error, and that nothing leaks. */
  public void same(String sql, Object... parameters) {
    compare(Probe.of(sql, parameters), false);
  }

  /** Asserts that both sides fail, with the same state and code, and that nothing leaks. */
  public void sameError(String sql, Object... parameters) {
    compare(Probe.of(sql, parameters), true);
  }

  /**
   * Checks each statement with {@link #same}, or with {@link #sameError} after "error: ". After
   * "mysql error: " it must fail on MySQL, and succeed on MariaDB.
   */
  public void run(String... statements) {
    for (String sql : statements) {
      boolean fails =
          sql.startsWith("error: ")
              || (sql.startsWith("mysql error: ") && !MySqlServer.isMariaDb());
      compare(Probe.of(sql.replaceFirst("^(mysql )?error: ", "")), fails);
    }
  }

  private void compare(Probe probe, boolean fails) {
    Outcome expected = Outcome.of(plain, probe);
    if (MariaDbGaps.leavesOut(probe, expected)) {
      return;
    }
    assertEquals(fails, expected.error() != null, () -> probe + " gave, in the clear: " + expected);
    assertEquals("", differenceFrom(expected, probe), probe.sql());
  }

  /** Asserts that the encrypted side refuses, and leaks nothing in doing so. */
  public void refused(String sql, Object... parameters) {
    Outcome outcome = Outcome.of(encrypted, Probe.of(sql, parameters));
    assertTrue(outcome.isRefusal(), () -> sql + " gave " + outcome);
    assertEquals("", leaks(), sql);
  }

  /** As {@link #refused}. Where this server's grammar lacks the SQL, its syntax error does too. */
  public void refusedIfValid(String sql) throws SQLException {
    if (Dialect.of(plain).sessions().isMalformed(plain, sql)
        && !Outcome.of(encrypted, Probe.of(sql)).isRefusal()) {
      sameError(sql);
    } else {
      refused(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    try (plainDatabase;
        encryptedDatabase;
        plain;
        encrypted) {
      assertEquals("", leaks());
    }
  }
}
