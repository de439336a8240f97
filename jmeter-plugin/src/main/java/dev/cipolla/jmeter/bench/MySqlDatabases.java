package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.workload.Login;
import dev.cipolla.jmeter.workload.Tables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Databases with fresh random names on someone's MySQL or MariaDB server. */
final class MySqlDatabases implements Databases {
  private static final Pattern URL =
      Pattern.compile("(jdbc:(?:mysql|mariadb)://[^/?]+)(?:/[^?]*)?(\\?.*)?");

  private static final int DATABASE_DENIED = 1044;

  private final String address;
  private final String options;
  private final String prefix = "cipolla_" + ScratchResources.randomHex(4) + "_";
  private final List<String> created = new ArrayList<>();

  MySqlDatabases(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new UsageException(
          "--db takes the ordinary URL of a MySQL, MariaDB, PostgreSQL or Oracle server, such as jdbc:mysql://localhost:3306/?user=root");
    }
    address = parts.group(1);
    options = Objects.requireNonNullElse(parts.group(2), "");
  }

  @Override
  public String create(String name) throws SQLException {
    // Without IF NOT EXISTS, so that a database that is already there is never taken for ours.
    try {
      execute("CREATE DATABASE " + prefix + name + " CHARACTER SET utf8mb4");
    } catch (SQLException e) {
      if (e.getErrorCode() != DATABASE_DENIED) {
        throw e;
      }
      throw new RunFailure(
          "bench measures scratch databases, which this login may not create. Give it: GRANT ALL ON `cipolla\\_%`.*");
    }
    created.add(prefix + name);
    return address + "/" + prefix + name + options;
  }

  @Override
  public long analyse(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url, Login.of(url));
        Statement statement = connection.createStatement()) {
      for (String table : Tables.named(connection, "TABLE")) {
        statement.execute("ANALYZE TABLE `" + table.replace("`", "``") + "`");
      }
      return Long.parseLong(
          ScratchResources.ask(
              connection,
              "SELECT COALESCE(SUM(data_length + index_length), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE'"));
    }
  }

  @Override
  public OptionalLong pid() {
    return OptionalLong.empty();
  }

  @Override
  public Optional<String> memoryWarning(long bytes) throws SQLException {
    try (Connection connection = connect()) {
      long pool =
          Long.parseLong(ScratchResources.ask(connection, "SELECT @@innodb_buffer_pool_size"));
      return bytes <= pool
          ? Optional.empty()
          : Optional.of(
              "The targets take "
                  + Format.bytes(bytes)
                  + " together, and the server's buffer pool has "
                  + Format.bytes(pool)
                  + ". They push each other out of it, so the figures include disk reads; raise innodb_buffer_pool_size to avoid that.");
    }
  }

  @Override
  public void close() {
    for (String database : created) {
      try {
        execute("DROP DATABASE " + database);
      } catch (SQLException e) {
        System.err.println(
            "cipolla: remove the database " + database + " by hand: " + RunFailure.describe(e));
      }
    }
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(address + "/" + options, Login.of(address + options));
  }
}
