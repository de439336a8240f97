package dev.cipolla.databases.mysql;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import java.sql.SQLException;
import java.util.Map;

/** Gives a {@link Fault} the code of a MariaDB server, and the SQLState of MariaDB's own driver. */
final class MariaDbErrors {
  private static final int CONSTRAINT_FAILED = 4025;
  private static final int VALUE_IGNORED = 1906;

  /** What the server sends, and Connector/J replaces by 22001. */
  private static final Map<Integer, String> STATES =
      Map.of(
          1264, "22003", 1690, "22003", 1292, "22007", 1366, "22007", 1365, "22012", 1441, "22008");

  private MariaDbErrors() {}

  static SQLException ofServer(SQLException error) {
    if (Fault.ORDER_NOT_SELECTED.is(error)) {
      // MariaDB takes any row's value to sort by.
      return Errors.refusal(
          "SELECT DISTINCT that is ordered by a column which it does not show",
          "Select that column too.");
    }
    if (Fault.CHECK_OPTION.is(error)) {
      return restate(error, "44000", error.getErrorCode());
    } else if (Fault.GENERATED_COLUMN.is(error)) {
      return restate(error, "HY000", VALUE_IGNORED);
    }
    return Fault.CHECK_VIOLATED.is(error) ? restate(error, "23000", CONSTRAINT_FAILED) : error;
  }

  static SQLException ofConnector(SQLException error) {
    String state = "22001".equals(error.getSQLState()) ? STATES.get(error.getErrorCode()) : null;
    return state == null ? error : restate(error, state, error.getErrorCode());
  }

  private static SQLException restate(SQLException error, String state, int code) {
    return Fault.error(state, code, String.valueOf(error.getMessage()));
  }
}
