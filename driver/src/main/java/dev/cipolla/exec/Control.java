package dev.cipolla.exec;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC statement's settings for one execution, and its way to cancel it and read its warnings.
 */
public final class Control {
  private final int timeoutSeconds;
  private final int fetchSize;
  private final long maxRows;
  private final long started;
  private volatile boolean cancelled;
  private volatile java.sql.@Nullable Statement running;
  private @Nullable SQLWarning warnings;
  private int warningCount;

  /** Zero means no timeout, the default fetch size and all rows. */
  public Control(int timeoutSeconds, int fetchSize, long maxRows) {
    this.timeoutSeconds = timeoutSeconds;
    this.fetchSize = fetchSize;
    this.maxRows = maxRows;
    this.started = timeoutSeconds == 0 ? 0 : System.nanoTime();
  }

  public static Control defaults() {
    return new Control(0, 0, 0);
  }

  /** May be called from any thread. */
  public void cancel() throws SQLException {
    cancelled = true;
    java.sql.Statement statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  public @Nullable SQLWarning warnings() {
    return warnings;
  }

  public void warn(SQLWarning warning) {
    if (warnings == null) {
      warnings = warning;
    } else if (++warningCount < 64) {
      warnings.setNextWarning(warning);
    }
  }

  int timeoutSeconds() {
    return timeoutSeconds;
  }

  int fetchSize() {
    return fetchSize;
  }

  long maxRows() {
    return maxRows;
  }

  void running(java.sql.@Nullable Statement statement) {
    running = statement;
  }

  /** Lets long work in the driver end as work on the server would. */
  public void check() throws SQLException {
    if (cancelled) {
      throw new SQLException("Statement cancelled due to client request", "70100", 1317);
    }
    if (timeoutSeconds != 0 && System.nanoTime() - started > timeoutSeconds * 1_000_000_000L) {
      throw new SQLTimeoutException("Statement cancelled due to timeout or client request");
    }
  }
}
