package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.keys.QuickKeystore;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.PostgresServer;
import dev.cipolla.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.UUID;

/** A user with a keystore, who runs commands on databases that are removed afterwards. */
final class Terminal implements AutoCloseable {
  static final String PASSWORD = "open sesame";

  record Outcome(int code, String out, String err) {}

  private final Path folder;
  private final List<AutoCloseable> databases = new ArrayList<>();

  Terminal(Path folder) {
    this.folder = folder;
    System.setProperty("cipolla.keystore", file("keys.p12"));
    System.setProperty("cipolla.keystorePassword", PASSWORD);
    keystore("keys.p12");
  }

  /** Makes one under {@link #PASSWORD}, and gives its path. */
  String keystore(String name) {
    try {
      QuickKeystore.create(folder.resolve(name), PASSWORD.toCharArray());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return file(name);
  }

  String file(String name) {
    return folder.resolve(name).toString();
  }

  String policy(String yaml) throws IOException {
    return Files.writeString(folder.resolve("policy.yaml"), yaml).toString();
  }

  /** The URL of a new "mysql", "postgresql" or "h2" database, after these statements. */
  String database(String kind, String... statements) throws SQLException {
    String url;
    if (kind.equals("h2")) {
      url = "jdbc:h2:mem:" + UUID.randomUUID();
      databases.add(DriverManager.getConnection(url));
    } else if (kind.equals("postgresql")) {
      PostgresServer.Database database = PostgresServer.shared().createDatabase("");
      databases.add(database);
      url = database.url();
    } else {
      TestDatabase database = MySqlServer.shared().createDatabase();
      databases.add(database);
      url = database.url();
    }
    execute(url, statements);
    return url;
  }

  /** The URL of an encrypted copy. */
  String encrypted(String plain, String yaml) throws IOException, SQLException {
    String target = database(plain.split(":")[1]);
    succeed("encrypt", "--from", plain, "--to", target, "--policy", policy(yaml));
    return target;
  }

  Outcome run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
    return new Outcome(code, out.toString(), err.toString());
  }

  /** Gives the output. */
  String succeed(String... arguments) {
    Outcome outcome = run(arguments);
    assertThat(outcome.code()).as(outcome.err()).isZero();
    return outcome.out();
  }

  /** Gives the error messages. */
  String fail(String... arguments) {
    Outcome outcome = run(arguments);
    assertThat(outcome.code()).as(outcome.toString()).isOne();
    assertThat(outcome.err()).doesNotContain("\tat ");
    return outcome.err();
  }

  static String throughDriver(String url) {
    return "jdbc:cipolla:" + url.substring("jdbc:".length());
  }

  static void execute(String url, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static List<String> rows(String url, String sql) throws SQLException {
    return rows(url, new Properties(), sql);
  }

  /** Each row as its cells with "|" between them. */
  static List<String> rows(String url, Properties settings, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url, settings);
        ResultSet results = connection.createStatement().executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (results.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          boolean binary = results.getMetaData().getColumnClassName(i).equals("[B");
          cells.add(
              binary && results.getBytes(i) != null
                  ? HexFormat.of().formatHex(results.getBytes(i))
                  : results.getString(i));
        }
        rows.add(String.join("|", cells));
      }
      return rows;
    }
  }

  @Override
  public void close() throws Exception {
    for (String name :
        List.of(
            "keystore",
            "keystorePassword",
            "grantPassword",
            "newKeystorePassword",
            "masterKey",
            "catalogId",
            "minRevision")) {
      System.clearProperty("cipolla." + name);
    }
    for (AutoCloseable database : databases) {
      database.close();
    }
  }
}
