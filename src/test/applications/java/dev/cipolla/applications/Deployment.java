package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.PostgresServer;
import dev.cipolla.testkit.TestDatabase;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where an application runs. URL and driver class are all that differs between two of them. */
public record Deployment(String url, String driver) {
  static final String PASSWORD = "for tests only";
  static final Path JAR =
      Path.of(System.getProperty("project.root"), "driver/target/cipolla-driver.jar");
  private static Path keystore;

  public interface Application {
    /** Adds what it sees to {@code log}. */
    void run(Deployment deployment, List<Object> log) throws Exception;
  }

  /**
   * Runs an application without the driver and with it. It must see the same, and store no
   * "marker".
   */
  static List<String> compare(Application application) throws Exception {
    return compare(application, plain -> policy());
  }

  /** Makes the policy from the plain database, once the application has run there. */
  interface Policies {
    Path of(TestDatabase plain) throws Exception;
  }

  static List<String> compare(Application application, Policies policies) throws Exception {
    try (TestDatabase plain = MySqlServer.shared().createDatabase();
        TestDatabase encrypted = MySqlServer.shared().createDatabase()) {
      List<Object> expected = new ArrayList<>();
      List<Object> actual = new ArrayList<>();
      application.run(new Deployment(plain.url(), "com.mysql.cj.jdbc.Driver"), expected);
      application.run(encrypted(encrypted.cipollaUrl(), policies.of(plain)), actual);
      List<String> log = actual.stream().map(String::valueOf).toList();
      assertThat(log).containsExactlyElementsOf(expected.stream().map(String::valueOf).toList());
      assertThat(contents(plain.connect())).containsIgnoringCase("marker");
      assertThat(contents(encrypted.connect())).isNotEmpty().doesNotContainIgnoringCase("marker");
      return log;
    }
  }

  /** The same as {@link #compare} on PostgreSQL, under the policy in this resource. */
  public static List<String> compareOnPostgres(String policy, Application application)
      throws Exception {
    try (PostgresServer.Database plain = PostgresServer.shared().createDatabase("");
        PostgresServer.Database encrypted = PostgresServer.shared().createDatabase("")) {
      List<Object> expected = new ArrayList<>();
      List<Object> actual = new ArrayList<>();
      application.run(new Deployment(plain.url(), "org.postgresql.Driver"), expected);
      application.run(
          encrypted(
              "jdbc:cipolla:" + encrypted.uri(),
              Path.of(Deployment.class.getResource(policy).toURI())),
          actual);
      assertThat(actual).hasToString(expected.toString());
      assertThat(contents(DriverManager.getConnection(encrypted.url())))
          .isNotEmpty()
          .doesNotContainIgnoringCase("marker");
      return actual.stream().map(String::valueOf).toList();
    }
  }

  static Deployment encrypted(String url) throws Exception {
    return encrypted(url, policy());
  }

  private static Deployment encrypted(String url, Path policy) throws Exception {
    String settings =
        "&cipolla.keystore="
            + encode(keystore())
            + "&cipolla.keystorePassword="
            + encode(PASSWORD)
            + "&cipolla.policy="
            + encode(policy);
    return new Deployment(url + settings, "dev.cipolla.Driver");
  }

  static Path policy() throws Exception {
    return Path.of(Deployment.class.getResource("/policy.yaml").toURI());
  }

  static synchronized Path keystore() throws Exception {
    if (keystore == null) {
      Path folder = Files.createTempDirectory("keys");
      folder.toFile().deleteOnExit();
      keystore = folder.resolve("keys.p12");
      keystore.toFile().deleteOnExit();
      java(System.getProperty("java.home"), "-jar", JAR, "keygen", "--keystore", keystore);
    }
    return keystore;
  }

  /** Runs a JVM that has the keys in its environment, and returns its output if it succeeds. */
  static String java(String home, Object... arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(home, "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("CIPOLLA_KEYSTORE", keystore().toString());
    builder.environment().put("CIPOLLA_KEYSTORE_PASSWORD", PASSWORD);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static Path jarOf(String className) throws Exception {
    return Path.of(
        Class.forName(className).getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static String encode(Object value) {
    return URLEncoder.encode(value.toString(), StandardCharsets.UTF_8);
  }

  private static String contents(Connection connection) throws SQLException {
    StringBuilder cells = new StringBuilder();
    try (connection) {
      for (String table : tables(connection)) {
        ResultSet rows = connection.createStatement().executeQuery("SELECT * FROM " + table);
        while (rows.next()) {
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            cells.append(rows.getString(i));
          }
        }
      }
    }
    return cells.toString();
  }

  /** The application's own. */
  static List<String> tables(Connection connection) throws SQLException {
    List<String> names = new ArrayList<>();
    ResultSet rows =
        connection
            .getMetaData()
            .getTables(connection.getCatalog(), null, "%", new String[] {"TABLE"});
    while (rows.next()) {
      names.add(rows.getString("TABLE_NAME"));
    }
    names.removeIf(name -> name.matches("(?i)cipolla_.*|flyway_.*|databasechangelog.*"));
    return names;
  }
}
