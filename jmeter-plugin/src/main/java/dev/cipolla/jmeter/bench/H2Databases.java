package dev.cipolla.jmeter.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** H2 in a process of its own on loopback, so that its CPU time is not the client's. */
final class H2Databases implements Databases {
  private static final long CACHE_BYTES = 1L << 30;

  private final Path folder;
  private final Process process;
  private final BufferedReader replies;
  private final String password = ScratchResources.randomHex(16);
  private final String port;

  H2Databases(Installation installation, Path folder) {
    this.folder = folder;
    try {
      process =
          installation
              .java(
                  List.of(
                      "-Dh2.bindAddress=127.0.0.1",
                      "-XX:InitialRAMPercentage=8",
                      "-XX:+UseParallelGC"),
                  H2Process.class.getName(),
                  folder.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      replies = process.inputReader(UTF_8);
      port = Objects.requireNonNullElse(replies.readLine(), "");
    } catch (IOException e) {
      throw new RunFailure("Cannot start H2", e);
    }
    if (!port.matches("\\d+")) {
      close();
      throw new RunFailure("H2 did not start");
    }
  }

  @Override
  public String create(String name) throws SQLException {
    try {
      // The server itself creates it, because one that lets clients do so lets any local user in.
      Writer requests = process.outputWriter(UTF_8);
      requests.write(
          "jdbc:h2:"
              + folder.resolve(name)
              + ";DB_CLOSE_ON_EXIT=FALSE;CACHE_SIZE="
              + CACHE_BYTES / 1024
              + ";USER=sa;PASSWORD="
              + password
              + "\n");
      requests.flush();
      if (replies.readLine() == null) {
        throw new IOException("H2 has stopped");
      }
    } catch (IOException e) {
      throw new SQLException(e);
    }
    return "jdbc:h2:tcp://127.0.0.1:" + port + "/" + name + ";USER=sa;PASSWORD=" + password;
  }

  @Override
  public long analyse(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("ANALYZE");
      statement.execute("CHECKPOINT");
      return Long.parseLong(
          ScratchResources.ask(
              connection,
              "SELECT SUM(DB_OBJECT_TOTAL_SIZE('TABLE', table_schema, table_name)) FROM information_schema.tables"
                  + " WHERE table_schema = 'PUBLIC' AND table_type = 'BASE TABLE'"));
    }
  }

  @Override
  public OptionalLong pid() {
    return OptionalLong.of(process.pid());
  }

  @Override
  public Optional<String> memoryWarning(long bytes) {
    return bytes <= CACHE_BYTES
        ? Optional.empty()
        : Optional.of("The data may not fit H2's cache, so the figures may include disk reads.");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
