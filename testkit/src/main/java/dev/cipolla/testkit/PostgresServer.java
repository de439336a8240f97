package dev.cipolla.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The PostgreSQL server of this JVM's tests: the one at {@code CIPOLLA_TEST_POSTGRESQL_URL}, or
 * else a private one on loopback. Under {@code -Dtest.postgresql=newest} its programs are those in
 * {@code CIPOLLA_TEST_NEWEST_POSTGRESQL_BIN}.
 */
public final class PostgresServer {
  /** Marks the tests that run again on the newest version. */
  public static final String TAG = "postgresql";

  private static final boolean NEWEST = "newest".equals(System.getProperty("test.postgresql"));
  private static @Nullable PostgresServer shared;

  private final String adminUrl;

  private PostgresServer(String adminUrl) {
    this.adminUrl = adminUrl;
  }

  public static synchronized PostgresServer shared() {
    if (shared == null) {
      String given =
          System.getenv(
              NEWEST ? "CIPOLLA_TEST_NEWEST_POSTGRESQL_URL" : "CIPOLLA_TEST_POSTGRESQL_URL");
      shared = new PostgresServer(given != null ? given : start());
    }
    return shared;
  }

  /** Debian keeps the server's programs off the PATH. */
  public static Path program(String name) {
    String newest =
        Objects.requireNonNullElse(System.getenv("CIPOLLA_TEST_NEWEST_POSTGRESQL_BIN"), "");
    Stream<Path> debian =
        Stream.of(
                Objects.requireNonNullElse(
                    new File("/usr/lib/postgresql").listFiles(), new File[0]))
            .sorted()
            .map(version -> version.toPath().resolve("bin"));
    Stream<Path> folders =
        NEWEST
            ? Stream.of(Path.of(newest))
            : Stream.concat(
                debian, Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of));
    return MissingServer.require(
        folders.map(folder -> folder.resolve(name)).filter(Files::isExecutable).findFirst(),
        NEWEST
            ? "Set CIPOLLA_TEST_NEWEST_POSTGRESQL_BIN to the programs of PostgreSQL 18."
            : "Install PostgreSQL, or set CIPOLLA_TEST_POSTGRESQL_URL.");
  }

  private static String start() {
    String initdb = program("initdb").toString();
    String control = program("pg_ctl").toString();
    try {
      int port;
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = free.getLocalPort();
      }
      Path home = Files.createTempDirectory("postgresql");
      if (isRoot()) {
        Files.setOwner(
            home,
            home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
      }
      String data = home.resolve("data").toString();
      asOwner(
          home,
          initdb,
          "--no-sync",
          "-D",
          data,
          "-U",
          "postgres",
          "-A",
          "trust",
          "-E",
          "UTF8",
          "--locale=C.UTF-8");
      asOwner(
          home,
          control,
          "-D",
          data,
          "-l",
          "log",
          "-o",
          "-p " + port + " -h 127.0.0.1 -k '' -c fsync=off -c jit=off",
          "-w",
          "start");
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    asOwner(home, control, "-D", data, "-m", "immediate", "stop");
                    LocalMySql.deleteTree(home);
                  }));
      return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /** The server refuses to run as root. */
  private static void asOwner(Path home, String... command) {
    run(
        home,
        Stream.concat(
                isRoot() ? Stream.of("runuser", "-u", "nobody", "--") : Stream.empty(),
                Stream.of(command))
            .toList());
  }

  /** Runs a program to its end, and fails with its output if it does. */
  public static void run(Path folder, List<String> command) {
    try {
      Process process =
          new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command.get(0) + " failed:\n" + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Connection admin = DriverManager.getConnection(adminUrl);
        Statement statement = admin.createStatement()) {
      statement.execute(sql);
    }
  }

  /**
   * An empty database, whose owner is an ordinary role. The options are those of CREATE DATABASE.
   */
  public Database createDatabase(String options) throws SQLException {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    execute("CREATE ROLE " + name + " LOGIN PASSWORD '" + name + "'");
    execute("CREATE DATABASE " + name + " OWNER " + name + " TEMPLATE template0 " + options);
    return new Database(this, name);
  }

  /** It has the name and the password of its owner. */
  public record Database(PostgresServer server, String name) implements AutoCloseable {
    /** As the server's own programs take it. */
    public String uri() {
      return "postgresql://"
          + URI.create(server.adminUrl.substring("jdbc:".length())).getAuthority()
          + "/"
          + name
          + "?user="
          + name
          + "&password="
          + name;
    }

    public String url() {
      return "jdbc:" + uri();
    }

    @Override
    public void close() throws SQLException {
      server.execute("DROP DATABASE " + name + " WITH (FORCE)");
      server.execute("DROP ROLE " + name);
    }
  }
}
