package dev.cipolla.jmeter.web;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Inputs;
import dev.cipolla.jmeter.workload.Login;
import dev.cipolla.jmeter.workload.Pools;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Session;
import dev.cipolla.jmeter.workload.Source;
import dev.cipolla.jmeter.workload.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The application's database. Safe for any number of threads. */
final class Backend implements AutoCloseable {
  private static final String NAME = "the database";
  private static final String CATALOG = "cipolla_catalog";
  private static final long CONNECT_MILLIS = 10_000;

  private final String url;
  private final Properties login;
  private final int connections;
  private final HikariDataSource pool;
  private final Feeds.Origin samples;
  private final Feeds feeds = new Feeds();
  private final Map<String, Inputs> inputs = new ConcurrentHashMap<>();

  /** A second pool, so that requests without the panel do not pay for the tap. */
  private @Nullable HikariDataSource tappedPool;

  /**
   * How a request went.
   *
   * @param poolNanos waiting for a connection
   * @param databaseNanos from preparing the first statement to reading the last cell
   */
  record Outcome(Rows rows, boolean rolledBack, long poolNanos, long databaseNanos) {}

  /**
   * Connects. An ordinary URL of a database that has a catalog goes through the encrypting driver.
   */
  Backend(String given, Application.Options options) {
    this.connections = options.connections();
    this.login = Login.of(given);
    this.url =
        given.contains(":cipolla:") || !hasCatalog(given)
            ? given
            : given.replaceFirst("^jdbc:", "jdbc:cipolla:");
    if (isEncrypted()) {
      login.putAll(options.keys());
    }
    this.pool = open(url);
    this.samples = Objects.requireNonNullElse(options.samples(), pool::getConnection);
  }

  boolean isEncrypted() {
    return url.contains(":cipolla:");
  }

  /** Made at first use, because sampling a parameter may read a whole table. */
  Inputs inputs(Query query) {
    return inputs.computeIfAbsent(
        query.name(),
        name -> {
          try {
            return new Inputs(feeds.open(query, samples));
          } catch (RunFailure e) {
            if (e.getCause() instanceof SQLException cause
                && Rejection.of(cause).status() == Rejection.UNAVAILABLE) {
              throw Rejection.of(cause);
            }
            if (Inputs.drawnInLoops(query).values().stream().anyMatch(Source::needsDatabase)) {
              throw e;
            }
            System.err.println(
                "Warning: " + name + " takes its sampled parameters as text. " + e.getMessage());
            return Inputs.unsampled(query);
          }
        });
  }

  /** Runs a query, and notes on the wire, if there is one, what the server saw of it. */
  Outcome run(Query query, Draw draw, int mostRows, @Nullable Wire wire) throws SQLException {
    HikariDataSource from = wire == null ? pool : tappedPool();
    long asked = System.nanoTime();
    try (Session session = new Session(from.getConnection())) {
      TapDriver.listen(wire);
      long start = System.nanoTime();
      Rows rows = new Rows(mostRows);
      boolean rolledBack = session.run(query.script(), draw, rows).rolledBack();
      return new Outcome(rows, rolledBack, start - asked, System.nanoTime() - start);
    } finally {
      TapDriver.listen(null);
    }
  }

  @Override
  public synchronized void close() {
    pool.close();
    if (tappedPool != null) {
      tappedPool.close();
    }
  }

  private synchronized HikariDataSource tappedPool() {
    if (tappedPool == null) {
      tappedPool = open(TapDriver.tapped(url));
    }
    return tappedPool;
  }

  private boolean hasCatalog(String plain) {
    try (HikariDataSource once = open(plain);
        Connection connection = once.getConnection()) {
      return Tables.named(connection, "TABLE").stream().anyMatch(CATALOG::equalsIgnoreCase);
    } catch (SQLException e) {
      throw new RunFailure("Cannot read " + NAME, e);
    }
  }

  private HikariDataSource open(String target) {
    HikariConfig config = Pools.config("serve", target, login);
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(connections);
    config.setConnectionTimeout(CONNECT_MILLIS);
    return Pools.open(NAME, config);
  }
}
