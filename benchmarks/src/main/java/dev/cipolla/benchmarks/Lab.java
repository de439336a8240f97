package dev.cipolla.benchmarks;

import dev.cipolla.jmeter.workload.HrData;
import dev.cipolla.keys.Keystore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** Databases and a keystore for one run. It removes what it made, and touches nothing else. */
final class Lab implements AutoCloseable {
  static final Path ENCRYPTED = Path.of("test-plans/policies/hr-encrypted.yaml");
  static final Path HOMOMORPHIC = Path.of("test-plans/policies/hr-homomorphic.yaml");
  private static final String PREPARED =
      "&useServerPrepStmts=true&cachePrepStmts=true&prepStmtCacheSqlLimit=8192";

  private final String server;
  private final Path folder = Files.createTempDirectory("cipolla-benchmark");
  private final Path keystore = folder.resolve("keys.p12");
  private final String password;
  private final List<String> databases = new ArrayList<>();

  Lab(String server) throws IOException, SQLException {
    this.server = server;
    password = Keystore.generate(keystore);
    System.setProperty("cipolla.keystore", keystore.toString());
    System.setProperty("cipolla.keystorePassword", password);
  }

  static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  static void execute(String url, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static String throughDriver(String url) {
    return "jdbc:cipolla:" + url.substring("jdbc:".length());
  }

  static String withServerPrepares(String url) {
    return url + PREPARED;
  }

  Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  /** The URL of a new, empty database. */
  String database() throws SQLException {
    String name = "cipolla_benchmark_" + UUID.randomUUID().toString().substring(0, 8);
    execute(server, "CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
    databases.add(name);
    return server.replace("/?", "/" + name + "?");
  }

  String hr(int employees) throws SQLException {
    String url = database();
    try (Connection connection = DriverManager.getConnection(url)) {
      HrData.generate(connection, employees, 1, done -> {});
    }
    analyse(url);
    return url;
  }

  static void analyse(String url) throws SQLException {
    execute(url, "ANALYZE TABLE employees, departments, locations");
  }

  /** Runs {@code cipolla encrypt} in a JVM with a 256 MB heap, and gives its seconds. */
  double encrypt(String from, String to, Path policy, String... options)
      throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(
            List.of("encrypt", "--from", from, "--to", to, "--policy", policy.toString()));
    arguments.addAll(List.of(options));
    return java("-Xmx256m", dev.cipolla.cli.Main.class, arguments);
  }

  /** Runs a class in a new JVM, and gives its seconds. */
  double java(String option, Class<?> main, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                option,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(arguments);
    ProcessBuilder child = new ProcessBuilder(command).inheritIO();
    child.environment().put("CIPOLLA_KEYSTORE", keystore.toString());
    child.environment().put("CIPOLLA_KEYSTORE_PASSWORD", password);
    long start = System.nanoTime();
    if (child.start().waitFor() != 0) {
      throw new IOException(main.getSimpleName() + " failed");
    }
    return (System.nanoTime() - start) / 1e9;
  }

  @Override
  public void close() throws SQLException, IOException {
    for (String name : databases) {
      execute(server, "DROP DATABASE " + name);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
