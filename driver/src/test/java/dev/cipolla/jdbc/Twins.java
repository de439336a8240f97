package dev.cipolla.jdbc;

import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;

/** A plain database and an encrypted one, on which the same JDBC calls must give the same. */
final class Twins implements AutoCloseable {
  private static final String PASSWORD = "for tests only";
  private static Path keystore;

  interface Script {
    void run(Connection connection, Transcript seen) throws Exception;
  }

  private final List<TestDatabase> databases = new ArrayList<>();
  private final Path policy;
  final String plainUrl;

  /** The encrypted database's own URL, without {@code cipolla:}. */
  final String serverUrl;

  /** On MySQL or H2. Every column of the tables named is protected, but for {@code id}. */
  Twins(boolean mysql, String... tables) throws Exception {
    StringBuilder yaml = new StringBuilder("tables:\n");
    for (String table : tables) {
      yaml.append("  ")
          .append(table.contains(":") ? table : table + ": {'*': [], id: plain}")
          .append('\n');
    }
    policy = Files.writeString(Files.createTempFile("policy", ".yaml"), yaml);
    plainUrl = create(mysql);
    serverUrl = create(mysql);
  }

  private String create(boolean mysql) throws SQLException {
    if (!mysql) {
      return "jdbc:h2:mem:T_" + UUID.randomUUID().toString().substring(0, 8) + ";DB_CLOSE_DELAY=-1";
    }
    databases.add(MySqlServer.shared().createDatabase());
    return databases.get(databases.size() - 1).url();
  }

  static synchronized Path keystore() throws IOException, SQLException {
    if (keystore == null) {
      Path folder = Files.createTempDirectory("keys");
      folder.toFile().deleteOnExit();
      keystore = folder.resolve("keys.p12");
      keystore.toFile().deleteOnExit();
      QuickKeystore.create(keystore, PASSWORD.toCharArray());
    }
    return keystore;
  }

  Properties settings() throws IOException, SQLException {
    Properties settings = new Properties();
    settings.put("cipolla.keystore", keystore());
    settings.put("cipolla.keystorePassword", PASSWORD);
    settings.put("cipolla.policy", policy);
    return settings;
  }

  Connection encrypted(String options) throws IOException, SQLException {
    return DriverManager.getConnection(
        serverUrl.replace("jdbc:", "jdbc:cipolla:") + options, settings());
  }

  Twins execute(String... statements) throws Exception {
    try (Connection plain = DriverManager.getConnection(plainUrl);
        Connection encrypted = encrypted("")) {
      for (String sql : statements) {
        plain.createStatement().execute(sql);
        encrypted.createStatement().execute(sql);
      }
    }
    return this;
  }

  /** {@code options} are added to both URLs. */
  void compare(String options, Script script) throws Exception {
    compare("mysql", options, script);
  }

  /** Through another driver for MySQL. */
  void compare(String driver, String options, Script script) throws Exception {
    String plainUrl = this.plainUrl.replace("jdbc:mysql", "jdbc:" + driver);
    String url =
        serverUrl.replace("jdbc:mysql", "jdbc:" + driver).replace("jdbc:", "jdbc:cipolla:");
    Transcript expected = new Transcript();
    Transcript actual = new Transcript();
    try (Connection plain = DriverManager.getConnection(plainUrl + options);
        Connection encrypted = DriverManager.getConnection(url + options, settings())) {
      script.run(plain, expected);
      script.run(encrypted, actual);
    }
    actual.assertSameAs(expected);
  }

  @Override
  public void close() throws IOException, SQLException {
    Files.delete(policy);
    for (TestDatabase database : databases) {
      database.close();
    }
  }
}
