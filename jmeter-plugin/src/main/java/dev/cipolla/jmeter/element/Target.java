package dev.cipolla.jmeter.element;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.Pools;
import dev.cipolla.jmeter.workload.RowTraffic;
import dev.cipolla.jmeter.workload.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A database with its pool, a web application, or both. Threads keep their connection, so that no
 * sample pays for one.
 */
final class Target {
  private static final Logger LOG = LoggerFactory.getLogger(Target.class);
  private static final int MOST_CONNECTIONS = 10_000;
  private static final long CONNECT_MILLIS = 30_000;

  private final String name;
  private final HikariConfig config;
  private final int serverPid;
  private final @Nullable Front front;
  private final ThreadLocal<Pinned> pinned = new ThreadLocal<>();
  private final Lock asking = new ReentrantLock();
  private volatile int generation;
  private @Nullable HikariDataSource pool;

  private record Pinned(Session session, int generation) {}

  /**
   * A web application.
   *
   * @param pid its process on this machine, or 0
   */
  record Front(Site site, int pid) {}

  /** The URL is blank for an application whose database is not known. */
  Target(
      String name,
      String url,
      Properties properties,
      String setUpSql,
      int serverPid,
      @Nullable Front front) {
    this.name = name;
    this.serverPid = serverPid;
    this.front = front;
    config = Pools.config(name, url, properties);
    RowTraffic.startCounting();
    config.setMinimumIdle(0);
    config.setMaximumPoolSize(MOST_CONNECTIONS);
    config.setMaxLifetime(0);
    config.setKeepaliveTime(0);
    config.setConnectionTimeout(CONNECT_MILLIS);
    config.setConnectionInitSql(setUpSql.isEmpty() ? null : setUpSql);
  }

  String name() {
    return name;
  }

  String url() {
    return config.getJdbcUrl();
  }

  boolean hasDatabase() {
    return !url().isEmpty();
  }

  Front front() {
    if (front == null) {
      throw new UsageException(
          "A thread group with an HTTP Request needs the base URL of "
              + name
              + ". For http.jmx, give -Jcipolla."
              + name
              + ".http=http://…");
    }
    return front;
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
      if (!hasDatabase()) {
        throw new UsageException(
            name
                + " has only a base URL. Give it a JDBC URL, or give the thread group an HTTP Request");
      }
      pool = Pools.open(name, config);
    }
    return pool;
  }
}
