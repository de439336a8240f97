package dev.cipolla.jdbc;

import dev.cipolla.exec.Control;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A statement's settings. They also go to the wrapped driver's statement, once there is one. */
abstract class AbstractStatement extends Wrapping implements Statement {
  final CipollaConnection connection;
  final ResultOptions resultOptions;
  private volatile @Nullable Statement raw;
  private boolean closed;
  private int fetchSize;
  private int fetchDirection = ResultSet.FETCH_FORWARD;
  private int maxFieldSize;
  private long maxRows;
  private int timeout;
  private boolean escapes = true;
  private boolean poolable = this instanceof PreparedStatement;
  private boolean closeOnCompletion;

  AbstractStatement(CipollaConnection connection, ResultOptions resultOptions) {
    this.connection = connection;
    this.resultOptions = resultOptions;
  }

  /** The wrapped driver's statement, if one has been needed. */
  @Override
  final @Nullable Statement wrapped() {
    return raw;
  }

  /** Takes a new statement of the wrapped driver, or none, and closes the last. */
  final void adopt(@Nullable Statement next) throws SQLException {
    Statement last = raw;
    raw = next;
    if (last != null) {
      last.close();
    }
    if (next == null) {
      return;
    }
    if (maxRows != 0) {
      next.setLargeMaxRows(maxRows);
    }
    if (fetchSize != 0) {
      next.setFetchSize(fetchSize);
    }
    if (fetchDirection != ResultSet.FETCH_FORWARD) {
      next.setFetchDirection(fetchDirection);
    }
    if (maxFieldSize != 0) {
      next.setMaxFieldSize(maxFieldSize);
    }
    if (timeout != 0) {
      next.setQueryTimeout(timeout);
    }
    if (!escapes) {
      next.setEscapeProcessing(false);
    }
  }

  final Control newControl() {
    return new Control(timeout, resultOptions.scrolls() ? 0 : fetchSize, maxRows);
  }

  final void checkOpen() throws SQLException {
    if (closed || connection.wasClosed()) {
      throw Misuse.argument("No operations allowed after statement closed.");
    }
  }

  /** Tells that the application has closed the last open result set. */
  final void completed() throws SQLException {
    if (closeOnCompletion) {
      close();
    }
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    adopt(null);
  }

  @Override
  public boolean isClosed() throws SQLException {
    return closed || connection.isClosed();
  }

  @Override
  public Connection getConnection() throws SQLException {
    checkOpen();
    return connection;
  }

  @Override
  public int getFetchSize() throws SQLException {
    Statement statement = open();
    return statement == null ? fetchSize : statement.getFetchSize();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    Statement statement = open();
    if (statement != null) {
      statement.setFetchSize(rows);
    } else if ((rows < 0 && rows != Integer.MIN_VALUE) || (maxRows > 0 && rows > maxRows)) {
      throw Misuse.argument("Illegal value for setFetchSize().");
    }
    fetchSize = rows;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    Statement statement = open();
    return statement == null ? ResultSet.FETCH_FORWARD : statement.getFetchDirection();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    Statement statement = open();
    if (statement != null) {
      statement.setFetchDirection(direction);
    } else if (direction < ResultSet.FETCH_FORWARD || direction > ResultSet.FETCH_UNKNOWN) {
      throw Misuse.argument("Illegal value for setFetchDirection().");
    }
    fetchDirection = direction;
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    Statement statement = open();
    return statement == null ? maxFieldSize : statement.getMaxFieldSize();
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    Statement statement = open();
    checkNotNegative(bytes, "setMaxFieldSize");
    if (statement != null) {
      statement.setMaxFieldSize(bytes);
    }
    maxFieldSize = bytes;
  }

  @Override
  public int getMaxRows() throws SQLException {
    return (int) Math.min(getLargeMaxRows(), Integer.MAX_VALUE);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    checkOpen();
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    Statement statement = open();
    checkNotNegative(rows, "setMaxRows");
    if (statement != null) {
      statement.setLargeMaxRows(rows);
    }
    maxRows = rows;
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return timeout;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    Statement statement = open();
    checkNotNegative(seconds, "setQueryTimeout");
    if (statement != null) {
      statement.setQueryTimeout(seconds);
    }
    timeout = seconds;
  }

  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    Statement statement = open();
    if (statement != null) {
      statement.setEscapeProcessing(enable);
    }
    escapes = enable;
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    Statement statement = open();
    if (statement != null) {
      statement.setCursorName(name);
    }
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void setPoolable(boolean enable) throws SQLException {
    Statement statement = open();
    if (statement != null) {
      statement.setPoolable(enable);
    }
    poolable = enable;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  @Override
  public int getResultSetType() throws SQLException {
    checkOpen();
    return resultOptions.type();
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    checkOpen();
    return resultOptions.concurrency();
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    Statement statement = open();
    return statement == null
        ? ResultSet.HOLD_CURSORS_OVER_COMMIT
        : statement.getResultSetHoldability();
  }

  @Override
  public String enquoteLiteral(String text) throws SQLException {
    try (Statement quoting = connection.raw.createStatement()) {
      return quoting.enquoteLiteral(text);
    }
  }

  @Override
  public String enquoteNCharLiteral(String text) throws SQLException {
    try (Statement quoting = connection.raw.createStatement()) {
      return quoting.enquoteNCharLiteral(text);
    }
  }

  @Override
  public String enquoteIdentifier(String name, boolean always) throws SQLException {
    try (Statement quoting = connection.raw.createStatement()) {
      return quoting.enquoteIdentifier(name, always);
    }
  }

  @Override
  public boolean isSimpleIdentifier(String name) throws SQLException {
    try (Statement quoting = connection.raw.createStatement()) {
      return quoting.isSimpleIdentifier(name);
    }
  }

  private @Nullable Statement open() throws SQLException {
    checkOpen();
    return raw;
  }

  private static void checkNotNegative(long value, String setter) throws SQLException {
    if (value < 0) {
      throw Misuse.argument("Illegal value for " + setter + "().");
    }
  }
}
