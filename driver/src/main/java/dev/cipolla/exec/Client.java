package dev.cipolla.exec;

import java.io.IOException;
import java.io.InputStream;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What the wrapped JDBC driver knows or can do beyond JDBC. The defaults are safe for any driver.
 */
public interface Client {
  Client STANDARD = new Client() {};

  /** Whether the last statement left warnings on the server. It takes no round trip to say no. */
  default boolean hasWarnings() throws SQLException {
    return false;
  }

  /** False if it is sure that the server has not begun a transaction yet. */
  default boolean mayBeInTransaction() throws SQLException {
    return true;
  }

  /** Whether the wrapped driver sends a query of its own before each write. */
  default boolean queriesBeforeWrites() throws SQLException {
    return false;
  }

  /** Whether it counts out a key for each row from the one that the server reports. */
  default boolean countsOutKeys() throws SQLException {
    return true;
  }

  /** The most bytes that one statement may have. */
  default long maxPacket() throws SQLException {
    return Long.MAX_VALUE;
  }

  /** A statement that sends streams in packets of their own, or null if there is no such thing. */
  default @Nullable PreparedStatement prepareForLargeValues(String sql, boolean generatesKeys)
      throws SQLException {
    return null;
  }

  /**
   * While this is on, streamed results are read without a pause, so the server need not be told to
   * wait longer for them, which would take two round trips.
   */
  default void readPromptly(boolean on) throws SQLException {}

  /**
   * Ends a stream that a timeout or an error has left open, and that would block the connection.
   */
  default void endStream() throws SQLException {}

  /**
   * The file of a LOAD DATA LOCAL, or null if the connection's options allow none or not this one.
   */
  default @Nullable InputStream openLocalFile(String name) throws SQLException, IOException {
    return null;
  }

  /** Whether the server's session may have been replaced or reset since {@link #noteSession}. */
  default boolean sessionMayBeNew() throws SQLException {
    return false;
  }

  /** Takes all that the connection has sent so far as known. */
  default void noteSession() throws SQLException {}

  /** Tells that the application holds the wrapped connection, and may reset it unseen. */
  default void expose() {}
}
