package dev.cipolla.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private {@code mysqld} on loopback, which a test may kill and start again. */
public final class LocalMySql implements AutoCloseable {
  private final Path mysqld;
  private final Path home;
  private final int port;
  private @Nullable Process process;

  private LocalMySql(Path mysqld, Path home, int port) {
    this.mysqld = mysqld;
    this.home = home;
    this.port = port;
  }

  /** Initialises a data folder. The server is not yet running. */
  public static LocalMySql create(Path mysqld) throws IOException, InterruptedException {
    LocalMySql local;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      local = new LocalMySql(mysqld, Files.createTempDirectory("mysql"), free.getLocalPort());
    }
    Process setUp =
        ServerPrograms.isMariaDb(mysqld)
            ? local.launch(
                "mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db")
            : local.launch(mysqld.toString(), "--initialize-insecure");
    if (setUp.waitFor() != 0) {
      throw local.failure();
    }
    return local;
  }

  public MySqlServer start(String... options) throws IOException, InterruptedException {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--port=" + port,
                "--bind-address=127.0.0.1",
                "--socket=" + home.resolve("socket"),
                "--loose-mysqlx=OFF",
                "--skip-log-bin",
                "--local-infile=ON",
                "--character-set-server=utf8mb4",
                "--innodb-flush-log-at-trx-commit=2",
                // Tests kill the server but never the machine, so nothing need reach the disk.
                "--innodb-flush-method=nosync"));
    all.addAll(List.of(options));
    Process started = launch(mysqld.toString(), all.toArray(String[]::new));
    process = started;
    MySqlServer server = new MySqlServer("jdbc:mysql://127.0.0.1:" + port + MySqlServer.LOGIN);
    for (int attempt = 0; attempt < 600 && started.isAlive(); attempt++) {
      try {
        server.execute("DO 1");
        return server;
      } catch (SQLException notYet) {
        Thread.sleep(200);
      }
    }
    throw failure();
  }

  /** Ends the server without a shutdown, as a crash would. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  @Override
  public void close() {
    kill();
    deleteTree(home);
  }

  static void deleteTree(Path folder) {
    if (Files.notExists(folder)) {
      return;
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process launch(String program, String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of(program, "--no-defaults"));
    command.add("--user=" + System.getProperty("user.name"));
    command.add("--datadir=" + home.resolve("data"));
    // A starting MariaDB deletes the temporary tables that it finds, also those of other servers.
    command.add("--tmpdir=" + home);
    command.addAll(List.of(options));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(Redirect.appendTo(home.resolve("log").toFile()))
        .start();
  }

  private IOException failure() throws IOException {
    return new IOException("mysqld did not start:\n" + Files.readString(home.resolve("log")));
  }
}
