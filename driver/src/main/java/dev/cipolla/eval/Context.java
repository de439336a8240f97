package dev.cipolla.eval;

import java.sql.SQLException;
import java.time.ZoneId;

/** What one run of a statement gives its expressions. */
public interface Context {
  /** The session's time zone on the server. */
  ZoneId zone() throws SQLException;

  /**
   * True in a write without IGNORE under a strict sql_mode, where MySQL turns warnings into errors.
   */
  boolean strict();

  /** Records a warning. The message holds no value. */
  void warn(SQLException warning);
}
