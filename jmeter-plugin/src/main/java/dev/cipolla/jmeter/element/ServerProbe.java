package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.results.Environment;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What can be seen of a database server from here.
 *
 * @param cpuNanos its CPU time so far, or NaN if that cannot be read
 * @param sharesProcessors whether it competes with this JVM for processors
 */
public record ServerProbe(
    String product, java.util.function.DoubleSupplier cpuNanos, boolean sharesProcessors) {
  private static final Pattern LOCAL = Pattern.compile("//(localhost|127\\.[\\d.]+|\\[::1])[:/?;]");
  private static final String STATEMENT_CPU =
      "SELECT SUM(SUM_CPU_TIME) / 1000 FROM performance_schema.events_statements_summary_global_by_event_name";
  private static final String CPU_CONSUMER =
      "SELECT ENABLED FROM performance_schema.setup_consumers WHERE NAME = 'events_statements_cpu'";

  /** The server of a target of the test that this thread runs. */
  public static ServerProbe of(String target) {
    return TestContext.current().target(target).probe();
  }

  /** Prefers the operating system's count, which includes the server's background work. */
  static ServerProbe of(Target target, Connection connection, String url, int givenPid)
      throws SQLException {
    DatabaseMetaData server = connection.getMetaData();
    String product = server.getDatabaseProductName() + " " + server.getDatabaseProductVersion();
    boolean local = LOCAL.matcher(url).find();
    boolean mySql = product.matches("(?i)(mysql|mariadb).*");
    Optional<ProcessHandle> process =
        givenPid > 0
            ? ProcessHandle.of(givenPid)
            : local && mySql ? mySqlProcess(connection) : Optional.empty();
    if (process.isPresent() && Double.isFinite(cpuNanos(process.get()))) {
      return new ServerProbe(
          product, () -> cpuNanos(process.get()), overlapsThisJvm(process.get()));
    }
    if (mySql && ask(connection, CPU_CONSUMER).filter("YES"::equals).isPresent()) {
      return new ServerProbe(product, () -> statementCpuNanos(target), local);
    }
    return new ServerProbe(product, () -> Double.NaN, local);
  }

  /** An application with its database, or alone if that is not known. Both count as the server. */
  static ServerProbe of(Target.Front front, @Nullable ServerProbe database) {
    Optional<ProcessHandle> process =
        front.pid() > 0 ? ProcessHandle.of(front.pid()) : Optional.empty();
    return new ServerProbe(
        database == null ? "" : database.product(),
        () ->
            process.isEmpty() || database == null
                ? Double.NaN
                : cpuNanos(process.get()) + database.cpuNanos().getAsDouble(),
        (database != null && database.sharesProcessors())
            || process
                .map(ServerProbe::overlapsThisJvm)
                .orElse(LOCAL.matcher(front.site().url() + "/").find()));
  }

  private static double cpuNanos(ProcessHandle process) {
    return process
        .info()
        .totalCpuDuration()
        .map(time -> (double) time.toNanos())
        .orElse(Double.NaN);
  }

  private static double statementCpuNanos(Target target) {
    try (Connection connection = target.connect()) {
      return ask(connection, STATEMENT_CPU).map(Double::valueOf).orElse(Double.NaN);
    } catch (SQLException e) {
      return Double.NaN;
    }
  }

  private static Optional<ProcessHandle> mySqlProcess(Connection connection) {
    try {
      Optional<String> file = ask(connection, "SELECT @@pid_file");
      return file.isEmpty()
          ? Optional.empty()
          : ProcessHandle.of(Long.parseLong(Files.readString(Path.of(file.get())).strip()))
              .filter(
                  process ->
                      process.info().commandLine().orElse("").matches("(?s).*(mysqld|mariadbd).*"));
    } catch (IOException | IllegalArgumentException e) {
      // The server is in a container, or its files belong to another user.
      return Optional.empty();
    }
  }

  private static boolean overlapsThisJvm(ProcessHandle process) {
    Optional<BigInteger> theirs = processors(process);
    Optional<BigInteger> ours = processors(ProcessHandle.current());
    return theirs.isEmpty() || ours.isEmpty() || theirs.get().and(ours.get()).signum() != 0;
  }

  private static Optional<BigInteger> processors(ProcessHandle process) {
    return Environment.field(
            Path.of("/proc", Long.toString(process.pid()), "status"), "Cpus_allowed:")
        .map(mask -> new BigInteger(mask.replace(",", ""), 16));
  }

  /** Empty if the account may not ask. */
  private static Optional<String> ask(Connection connection, String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      return row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty();
    } catch (SQLException e) {
      return Optional.empty();
    }
  }
}
