package dev.cipolla.studies.tde;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.studies.StudyContext;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A private MySQL on loopback with {@code component_keyring_file}. MySQL looks for the component's
 * manifest beside its program, so the program is copied, and the installation stays as it is.
 */
final class KeyringServer {
  private static final String COMPONENT = "component_keyring_file";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final StudyContext context;
  private final Path home;
  private final Path log;

  private KeyringServer(StudyContext context) {
    this.context = context;
    this.home = context.newFolder();
    this.log = home.resolve("log");
  }

  /** Starts the {@code mysqld} on PATH until the study ends, and returns its URL. */
  static String start(StudyContext context, int bufferPoolMegabytes) {
    Path mysqld =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(folder -> Path.of(folder, "mysqld"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElseThrow(
                () ->
                    new UsageException(
                        "This study needs MySQL 8.4 with "
                            + COMPONENT
                            + ": put mysqld on PATH, or give a server that has a keyring with --db"));
    try {
      context.progress("Starting a private MySQL server with a keyring");
      KeyringServer server = new KeyringServer(context);
      return server.serve(server.install(mysqld.toRealPath()), bufferPoolMegabytes);
    } catch (IOException e) {
      throw new RunFailure("Cannot start " + mysqld, e);
    }
  }

  /** Returns the command that starts the copy. */
  private List<String> install(Path mysqld) throws IOException {
    finish(List.of(mysqld.toString(), "--no-defaults", "--verbose", "--help"));
    Path plugins = Path.of(setting("plugin-dir"));
    Path base = Path.of(setting("basedir"));
    String messages = setting("lc-messages-dir");
    Files.delete(log);
    if (!Files.exists(plugins.resolve(COMPONENT + ".so"))) {
      throw new UsageException(
          mysqld
              + " has no "
              + COMPONENT
              + "; use MySQL 8.4, or give a server that has a keyring with --db");
    }
    ResultFolder files = new ResultFolder(home);
    files.write("bin/mysqld.my", Json.write(Map.of("components", "file://" + COMPONENT)));
    files.write(
        "plugin/" + COMPONENT + ".cnf",
        Json.write(Map.of("path", home.resolve("keyring").toString(), "read_only", false)));
    Path copy = Files.copy(mysqld, home.resolve("bin/mysqld"));
    Files.createSymbolicLink(home.resolve("lib"), base.resolve("lib"));
    try (Stream<Path> libraries = Files.list(plugins)) {
      for (Path library : libraries.filter(file -> file.toString().endsWith(".so")).toList()) {
        Files.createSymbolicLink(home.resolve("plugin").resolve(library.getFileName()), library);
      }
    }
    return List.of(
        copy.toString(),
        "--no-defaults",
        "--user=" + System.getProperty("user.name"),
        "--basedir=" + base,
        "--lc-messages-dir=" + messages,
        "--plugin-dir=" + home.resolve("plugin"),
        "--datadir=" + home.resolve("data"),
        "--skip-log-bin",
        "--innodb-flush-log-at-trx-commit=2");
  }

  private String serve(List<String> command, int bufferPoolMegabytes) throws IOException {
    finish(with(command, "--initialize-insecure"));
    String password = UUID.randomUUID().toString();
    // This runs before the port accepts anyone.
    Path first =
        new ResultFolder(home)
            .write("first.sql", "ALTER USER root@localhost IDENTIFIED BY '" + password + "';\n");
    int port;
    try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = unused.getLocalPort();
    }
    Process server =
        launch(
            with(
                command,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + home.resolve("socket"),
                "--mysqlx=OFF",
                "--init-file=" + first,
                "--character-set-server=utf8mb4",
                "--innodb-buffer-pool-size=" + bufferPoolMegabytes + "M"));
    String url =
        "jdbc:mysql://127.0.0.1:"
            + port
            + "/?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true&password="
            + password;
    Instant deadline = Instant.now().plus(PATIENCE);
    while (server.isAlive() && Instant.now().isBefore(deadline)) {
      try {
        DriverManager.getConnection(url).close();
        return url;
      } catch (SQLException starting) {
        context.progress("Waiting for the server");
        server.onExit().completeOnTimeout(server, 200, TimeUnit.MILLISECONDS).join();
      }
    }
    throw failure();
  }

  private static List<String> with(List<String> command, String... options) {
    return Stream.concat(command.stream(), Stream.of(options)).toList();
  }

  private Process launch(List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    context.finallyDo(() -> process.destroyForcibly().onExit().join());
    return process;
  }

  private void finish(List<String> command) throws IOException {
    if (launch(command).onExit().join().exitValue() != 0) {
      throw failure();
    }
  }

  /** A default, from the program's help. */
  private String setting(String name) throws IOException {
    return output()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .map(line -> line.substring(name.length()).strip())
        .findFirst()
        .orElseThrow(() -> new IOException("Its help does not give " + name));
  }

  private String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  private IOException failure() throws IOException {
    return new IOException("it wrote:\n" + output().strip());
  }
}
