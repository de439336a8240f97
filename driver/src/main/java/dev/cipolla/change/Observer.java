package dev.cipolla.change;

import java.sql.SQLException;

/** Follows a change, and may end it by throwing. */
@FunctionalInterface
public interface Observer {
  /** Called between steps and between attempts. */
  void check() throws SQLException;

  /** A step begins, as in "switching employees". */
  default void phase(String description) throws SQLException {
    check();
  }

  /** A backfill of so many rows begins. */
  default void rowsAhead(String table, long rows) {}

  default void rowsDone(long rows) throws SQLException {
    check();
  }
}
