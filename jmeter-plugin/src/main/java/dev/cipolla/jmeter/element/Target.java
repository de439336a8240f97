package dev.cipolla.jmeter.element;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import com.zaxxer.hikari.pool.HikariPool;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A database with its pool. Threads keep their connection, so that no sample pays for one. */
final class Target {
  private static final Logger LOG = LoggerFactory.getLogger(Target.class);
  private static final int MOST_CONNECTIONS = 10_000;
  private static final long CONNECT_MILLIS = 30_000;

  private final String name;
  private final HikariConfig config = new HikariConfig();
  private final int serverPid;
  private final ThreadLocal<Pinned> pinned = new ThreadLocal<>();
  private final Lock asking = new ReentrantLock();
  private volatile int generation;
  private @Nullable HikariDataSource pool;

  private record Pinned(Session session, int generation) {}

  Target(String name, String url, Properties properties, String setUpSql, int serverPid) {
    this.name = name;
    this.serverPid = serverPid;
    config.setPoolName("cipolla-" + name);
    config.setJdbcUrl(url);
    config.setDataSourceProperties(properties);
    config.setMinimumIdle(0);
    config.setMaximumPoolSize(MOST_CONNECTIONS);
    config.setMaxLifetime(0);
    config.setKeepaliveTime(0);
    config.setConnectionTimeout(CONNECT_MILLIS);
    // The pool would also close a connection after a refusal or a timeout, under the thread that
    // keeps it.
    config.setExceptionOverride(
        new SQLExceptionOverride() {
          @java.lang.Override
          public Override adjudicate(SQLException problem) {
            return QueryResult.losesConnection(problem)
                ? Override.CONTINUE_EVICT
                : Override.DO_NOT_EVICT;
          }
        });
    config.setConnectionInitSql(setUpSql.isEmpty() ? null : setUpSql);
  }

  String name() {
    return name;
  }

  String url() {
    return config.getJdbcUrl();
  }

  /** This thread's connection, which is opened at first use and after a reset. */
  Session session() {
    Pinned current = pinned.get();
    if (current != null && current.generation() == generation) {
      return current.session();
    }
    release();
    Session session = open();
    pinned.set(new Pinned(session, generation));
    return session;
  }

  /** Gives this thread's connection back. */
  void release() {
    Pinned current = pinned.get();
    pinned.remove();
    if (current != null) {
      try {
        current.session().close();
      } catch (SQLException e) {
        LOG.debug("Closing a lost connection to {} failed", name, e);
      }
    }
  }

  /** A connection that is no thread's own, for work outside the measurement. */
  Session open() {
    try {
      return new Session(connect());
    } catch (SQLException e) {
      throw new RunFailure(
          "Cannot connect to " + name, e.getCause() instanceof SQLException cause ? cause : e);
    }
  }

  /**
   * One thread connects at a time: HikariCP may open too few connections for many that ask at once.
   */
  Connection connect() throws SQLException {
    boolean turn;
    try {
      // A server that is down must not cost each thread in the queue a timeout of its own.
      turn = asking.tryLock(CONNECT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("Interrupted while connecting", e);
    }
    try {
      return pool().getConnection();
    } finally {
      if (turn) {
        asking.unlock();
      }
    }
  }

  ServerProbe probe() {
    try (Connection connection = connect()) {
      return ServerProbe.of(this, connection, config.getJdbcUrl(), serverPid);
    } catch (SQLException e) {
      throw new RunFailure("Cannot connect to " + name, e);
    }
  }

  /** Makes every thread open a new connection. */
  synchronized void reset() {
    generation++;
    if (pool != null) {
      pool.getHikariPoolMXBean().softEvictConnections();
    }
  }

  synchronized void close() {
    if (pool != null) {
      pool.close();
      pool = null;
    }
  }

  private synchronized HikariDataSource pool() {
    if (pool == null) {
      try {
        pool = new HikariDataSource(config);
      } catch (HikariPool.PoolInitializationException e) {
        throw new RunFailure(
            "Cannot connect to " + name, Objects.requireNonNullElse(e.getCause(), e));
      } catch (RuntimeException e) {
        // The pool's message holds the URL, and with it any password.
        throw new UsageException(
            "No JDBC driver takes the URL of "
                + name
                + "; check it, or add the driver with --driver-jar or to JMeter's lib folder");
      }
    }
    return pool;
  }
}
