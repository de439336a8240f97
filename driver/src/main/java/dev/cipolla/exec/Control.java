package dev.cipolla.exec;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC statement's settings for one execution, and its way to cancel it and read its warnings.
 */
public final class Control {
  private final Shared shared;
  private final int fetchSize;
  private final long maxRows;

  /** What the statements inside one execution have in common. */
  private static final class Shared {
    private final int timeoutSeconds;
    private final long started;
    private volatile boolean cancelled;
    private volatile java.sql.@Nullable Statement running;
    private boolean returned;
    private @Nullable SQLWarning warnings;
    private int warningCount;

    Shared(int timeoutSeconds) {
      this.timeoutSeconds = timeoutSeconds;
      this.started = timeoutSeconds == 0 ? 0 : System.nanoTime();
    }
  }

  /** Zero means no timeout, the default fetch size and all rows. */
  public Control(int timeoutSeconds, int fetchSize, long maxRows) {
    this(new Shared(timeoutSeconds), fetchSize, maxRows);
  }

  private Control(Shared shared, int fetchSize, long maxRows) {
    this.shared = shared;
    this.fetchSize = fetchSize;
    this.maxRows = maxRows;
  }

  public static Control defaults() {
    return new Control(0, 0, 0);
  }

  /** For statements that are run on the way, whose results are neither streamed nor cut short. */
  public Control nested() {
    return new Control(shared, 0, 0);
  }

  /** May be called from any thread. */
  public void cancel() throws SQLException {
    shared.cancelled = true;
    java.sql.Statement statement = shared.running;
    if (statement != null) {
      statement.cancel();
    }
  }

  /** Ends the timeout: the application has its result, and may take its time to read it. */
  public void returned() {
    shared.returned = true;
  }

  public @Nullable SQLWarning warnings() {
    return shared.warnings;
  }

  public void warn(SQLWarning warning) {
    if (shared.warnings == null) {
      shared.warnings = warning;
    } else if (++shared.warningCount < 64) {
      shared.warnings.setNextWarning(warning);
    }
  }

  int timeoutSeconds() {
    return shared.timeoutSeconds;
  }

  int fetchSize() {
    return fetchSize;
  }

  long maxRows() {
    return maxRows;
  }

  /** Names the server statement that a cancellation must reach. */
  public void running(java.sql.@Nullable Statement statement) {
    shared.running = statement;
  }

  /** Lets long work in the driver end as work on the server would. */
  public void check() throws SQLException {
    if (shared.cancelled) {
      throw new SQLException("Statement cancelled due to client request", "70100", 1317);
    }
    if (shared.timeoutSeconds != 0
        && !shared.returned
        && System.nanoTime() - shared.started > shared.timeoutSeconds * 1_000_000_000L) {
      throw new SQLTimeoutException("Statement cancelled due to timeout or client request");
    }
  }
}
