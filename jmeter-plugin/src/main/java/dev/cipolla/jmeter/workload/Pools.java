package dev.cipolla.jmeter.workload;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import com.zaxxer.hikari.pool.HikariPool;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;

/** Connection pools whose errors hold no URL, and which keep a connection after a refusal. */
public final class Pools {
  private Pools() {}

  public static HikariConfig config(String name, String url, Properties properties) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("cipolla-" + name);
    config.setJdbcUrl(url);
    config.setDataSourceProperties(properties);
    // The pool would also close a connection after a refusal or a timeout.
    config.setExceptionOverride(
        new SQLExceptionOverride() {
          @java.lang.Override
          public Override adjudicate(SQLException problem) {
            return losesConnection(problem) ? Override.CONTINUE_EVICT : Override.DO_NOT_EVICT;
          }
        });
    return config;
  }

  /** Connects once, so that a wrong URL or login shows now. */
  public static HikariDataSource open(String name, HikariConfig config) {
    try {
      return new HikariDataSource(config);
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

  public static boolean losesConnection(SQLException problem) {
    return String.valueOf(problem.getSQLState()).startsWith("08")
        || problem instanceof java.sql.SQLNonTransientConnectionException
        || problem instanceof java.sql.SQLRecoverableException;
  }
}
