package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.workload.Login;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The temporary things that a measuring command works with: a private folder, databases and a
 * keystore. Closing removes them, and never anything else. The command's thread uses it.
 */
public final class ScratchResources implements AutoCloseable {
  private final Installation installation;
  private final Interruption interruption;
  private final Path folder;
  private final DriverTool driver;
  private final @Nullable String serverUrl;
  private final List<ApplicationProcess> applications = new ArrayList<>();
  private @Nullable Databases databases;

  /**
   * Starts no server until one is needed.
   *
   * @param serverUrl a MySQL, PostgreSQL or Oracle server, or null for H2
   */
  public ScratchResources(
      Installation installation, Interruption interruption, @Nullable String serverUrl) {
    this.installation = installation;
    this.interruption = interruption;
    this.serverUrl = serverUrl;
    try {
      this.folder = Files.createTempDirectory("cipolla-");
    } catch (IOException e) {
      throw new RunFailure("Cannot create a temporary folder", e);
    }
    this.driver = new DriverTool(installation, interruption, folder);
  }

  public Installation installation() {
    return installation;
  }

  public Interruption interruption() {
    return interruption;
  }

  /** Only this user can read it, and it is removed on closing. */
  public Path folder() {
    return folder;
  }

  public DriverTool driver() {
    return driver;
  }

  public Databases databases() {
    if (databases == null) {
      databases =
          serverUrl == null
              ? new H2Databases(installation, folder)
              : serverUrl.startsWith("jdbc:oracle:")
                  ? new OracleDatabases(serverUrl)
                  : serverUrl.startsWith("jdbc:postgresql:")
                      ? new PostgresDatabases(serverUrl)
                      : new MySqlDatabases(serverUrl);
    }
    return databases;
  }

  /**
   * Starts {@code cipolla serve} on a target's database, with samples from the first one. It ends
   * on closing at the latest.
   */
  public ApplicationProcess serve(String target, Map<String, String> databases, Path workload) {
    interruption.check();
    ApplicationProcess application = new ApplicationProcess(this, target, databases, workload);
    applications.add(application);
    return application;
  }

  /** Connects to a plain or an encrypted database of this run. */
  public Connection connect(String url) throws SQLException {
    return connect(url, driver.keys());
  }

  static Connection connect(String url, Properties keys) throws SQLException {
    Properties properties = Login.of(url);
    if (url.startsWith("jdbc:cipolla:")) {
      properties.putAll(keys);
    }
    return DriverManager.getConnection(url, properties);
  }

  /** The JMeter properties that point the shipped plans at these targets, by name. */
  public Properties planProperties(Map<String, String> targets) {
    Properties properties = driver.keys();
    targets.forEach((name, url) -> properties.setProperty(Plan.urlProperty(name), url));
    if (databases != null) {
      databases
          .pid()
          .ifPresent(pid -> properties.setProperty("cipolla.serverPid", Long.toString(pid)));
    }
    return properties;
  }

  /** Writes properties where only this user can read them, for {@code jmeter -q}. */
  public Path store(Properties properties) {
    Path file = folder.resolve("targets.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      properties.store(out, null);
      return file;
    } catch (IOException e) {
      throw new RunFailure("Cannot write " + file, e);
    }
  }

  @Override
  public void close() {
    applications.forEach(ApplicationProcess::close);
    if (databases != null) {
      databases.close();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.err.println(
          "cipolla: remove the folder " + folder + " by hand: " + RunFailure.describe(e));
    }
  }

  static String randomHex(int bytes) {
    byte[] random = new byte[bytes];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  static String ask(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }
}
