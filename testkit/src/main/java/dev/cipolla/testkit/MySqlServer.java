package dev.cipolla.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * The MySQL server that a JVM's tests share: the one in {@code CIPOLLA_TEST_MYSQL_URL}, else a
 * container, else one of {@link ServerPrograms}. With none, its tests are skipped.
 *
 * @param url names no database, as in {@code jdbc:mysql://127.0.0.1:3306/?user=root}
 */
public record MySqlServer(String url) {
  static final String LOGIN = "/?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true";
  private static @Nullable MySqlServer shared;
  private static @Nullable MySqlServer mariaDb;

  /**
   * MySQL, or with {@code -Dtest.server=mariadb} MariaDB. {@code -Dtest.connector=mariadb} makes
   * the URL one for MariaDB's own driver.
   */
  public static MySqlServer shared() {
    MySqlServer server = isMariaDb() ? mariaDb() : mySql();
    return isMariaDbConnector()
        ? new MySqlServer(server.url.replace("jdbc:mysql:", "jdbc:mariadb:"))
        : server;
  }

  public static boolean isMariaDb() {
    return "mariadb".equals(System.getProperty("test.server"));
  }

  public static boolean isMariaDbConnector() {
    return "mariadb".equals(System.getProperty("test.connector"));
  }

  private static synchronized MySqlServer mySql() {
    if (shared == null) {
      shared = find();
    }
    return shared;
  }

  /**
   * The MariaDB server in {@code CIPOLLA_TEST_MARIADB_URL}, else a local {@code mariadbd}. Its URL
   * is one for MySQL's Connector/J.
   */
  public static synchronized MySqlServer mariaDb() {
    if (mariaDb == null) {
      String given = System.getenv("CIPOLLA_TEST_MARIADB_URL");
      mariaDb = given != null ? new MySqlServer(given) : startLocal(ServerPrograms.mariaDb());
    }
    return mariaDb;
  }

  public TestDatabase createDatabase() throws SQLException {
    String name = "t_" + UUID.randomUUID().toString().replace("-", "").substring(0, 16);
    execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
    return new TestDatabase(this, name, url.replace("/?", "/" + name + "?"));
  }

  public void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static MySqlServer find() {
    String given = System.getenv("CIPOLLA_TEST_MYSQL_URL");
    if (given != null) {
      return new MySqlServer(given);
    }
    return DockerClientFactory.instance().isDockerAvailable()
        ? startContainer()
        : startLocal(ServerPrograms.mySql());
  }

  private static MySqlServer startContainer() {
    GenericContainer<?> container = new GenericContainer<>("mysql:8.4");
    container.addEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes");
    container.addExposedPort(3306);
    container.setWaitStrategy(
        Wait.forLogMessage(".*ready for connections.*port: 3306 .*", 1)
            .withStartupTimeout(Duration.ofMinutes(3)));
    container.start();
    return new MySqlServer(
        "jdbc:mysql://" + container.getHost() + ":" + container.getMappedPort(3306) + LOGIN);
  }

  private static MySqlServer startLocal(Path mysqld) {
    try {
      LocalMySql local = LocalMySql.create(mysqld);
      Runtime.getRuntime().addShutdownHook(new Thread(local::close));
      return local.start();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("Cannot start " + mysqld, e);
    }
  }
}
