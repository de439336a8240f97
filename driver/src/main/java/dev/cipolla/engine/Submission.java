package dev.cipolla.engine;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One execution as the JDBC layer can carry it out. The engine decides which of these to call, and
 * how often.
 */
public interface Submission<T> {
  /** Tells the route, before each use of it. */
  default void routed(Prepared prepared) throws SQLException {}

  /** Runs it on the wrapped driver's own statement. */
  T pass(Prepared prepared) throws SQLException;

  /** Runs it with {@link Session#execute} or {@link Session#executeBatch}. */
  T manage(Prepared prepared) throws SQLException;

  /** Whether it can be run again, by this route, after {@link #pass} has failed. */
  boolean mayRepeat(SQLException error, Prepared next);

  /** The columns of the rows that {@link #pass} has given, if it has given any. */
  default @Nullable ResultSetMetaData passedColumns() throws SQLException {
    return null;
  }

  /** Closes those rows, which the application must not see. */
  default void discard() throws SQLException {}
}
