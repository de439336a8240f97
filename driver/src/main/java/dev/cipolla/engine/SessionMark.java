package dev.cipolla.engine;

import dev.cipolla.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Tells whether the server's session is still the one for which the driver holds variables, locks
 * and the like. A reset or a new connection wipes the mark, as it would have wiped them.
 */
final class SessionMark {
  private final Connection raw;
  private boolean set;

  SessionMark(Connection raw) {
    this.raw = raw;
  }

  boolean isSet() {
    return set;
  }

  void set() throws SQLException {
    Sql.execute(raw, "SET @cipolla_session = 1");
    set = true;
  }

  void forget() {
    set = false;
  }

  boolean isStillThere() throws SQLException {
    if (!set) {
      return true;
    }
    set = Sql.column(raw, "SELECT @cipolla_session LIMIT 1").get(0).equals("1");
    return set;
  }
}
