package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.workload.Login;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Databases with fresh random names on someone's PostgreSQL server. */
final class PostgresDatabases implements Databases {
  private static final Pattern URL = Pattern.compile("(jdbc:postgresql://[^/?]+/)[^?]*(.*)");

  private final String url;
  private final Matcher parts;
  private final String prefix = "cipolla_" + ScratchResources.randomHex(4) + "_";
  private final List<String> created = new ArrayList<>();

  PostgresDatabases(String url) {
    this.url = url;
    this.parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new UsageException(
          "--db takes a PostgreSQL URL with a login that may create databases, such as jdbc:postgresql://localhost:5432/postgres?user=postgres");
    }
  }

  /** Text is sorted by its bytes, which is the order that Cipolla can follow. */
  @Override
  public String create(String name) throws SQLException {
    execute(
        url,
        "CREATE DATABASE \""
            + prefix
            + name
            + "\" TEMPLATE template0 ENCODING 'UTF8' LOCALE_PROVIDER libc LOCALE 'C'");
    created.add(prefix + name);
    return parts.group(1) + prefix + name + parts.group(2);
  }

  @Override
  public long analyse(String database) throws SQLException {
    execute(database, "VACUUM ANALYZE");
    return number(
        database,
        "SELECT coalesce(sum(pg_total_relation_size(relid)), 0) FROM pg_stat_user_tables");
  }

  @Override
  public OptionalLong pid() {
    return OptionalLong.empty();
  }

  @Override
  public Optional<String> memoryWarning(long bytes) throws SQLException {
    long buffers = number(url, "SELECT pg_size_bytes(current_setting('shared_buffers'))");
    return Optional.of(
            "The targets take "
                + Format.bytes(bytes)
                + " together, and shared_buffers is "
                + Format.bytes(buffers)
                + ". The figures include reads from the system's cache or the disk.")
        .filter(warning -> bytes > buffers);
  }

  @Override
  public void close() {
    for (String name : created) {
      try {
        execute(url, "DROP DATABASE \"" + name + "\" WITH (FORCE)");
      } catch (SQLException e) {
        System.err.println("cipolla: drop " + name + " by hand: " + RunFailure.describe(e));
      }
    }
  }

  private static long number(String database, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(database, Login.of(database))) {
      return Long.parseLong(ScratchResources.ask(connection, sql));
    }
  }

  private static void execute(String database, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(database, Login.of(database));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
