package dev.cipolla.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * The MySQL server that a JVM's tests share: the one in {@code CIPOLLA_TEST_MYSQL_URL}, else a
 * container, else a {@code mysqld} from PATH. With none, tests are skipped, or fail in CI.
 *
 * @param url names no database, as in {@code jdbc:mysql://127.0.0.1:3306/?user=root}
 */
public record MySqlServer(String url) {
  static final String LOGIN = "/?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true";
  private static @Nullable Optional<MySqlServer> shared;

  public static synchronized MySqlServer shared() {
    if (shared == null) {
      shared = find();
    }
    String missing = "No MySQL: set CIPOLLA_TEST_MYSQL_URL, start Docker, or put mysqld on PATH";
    if (shared.isEmpty() && System.getenv("CI") != null) {
      throw new IllegalStateException(missing);
    }
    Assumptions.assumeTrue(shared.isPresent(), missing);
    return shared.orElseThrow();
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

  private static Optional<MySqlServer> find() {
    String given = System.getenv("CIPOLLA_TEST_MYSQL_URL");
    if (given != null) {
      return Optional.of(new MySqlServer(given));
    }
    if (DockerClientFactory.instance().isDockerAvailable()) {
      return Optional.of(startContainer());
    }
    return LocalMySql.findOnPath().map(MySqlServer::startLocal);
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
