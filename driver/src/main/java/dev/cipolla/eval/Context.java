package dev.cipolla.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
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

  /** Records a note, which is less than a warning: no mode makes it an error. */
  default void note(Fault kind, String message) {}

  /**
   * What the loader gave the first time that this run asked with this key, which is compared by
   * identity. A loader may ask for other keys, and never gives null.
   */
  <T> T memo(Object key, Loader<T> loader) throws SQLException;

  /** Has the server compute an expression without columns, such as a sequence's next number. */
  default String ask(String expression) throws SQLException {
    throw Errors.refusal(
        "a sequence or SYS_GUID() in this place", "Use it in INSERT, UPDATE or SELECT.");
  }

  /** See {@link #memo}. */
  @FunctionalInterface
  interface Loader<T> {
    T load() throws SQLException;
  }
}
