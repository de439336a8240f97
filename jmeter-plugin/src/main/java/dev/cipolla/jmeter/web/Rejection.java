package dev.cipolla.jmeter.web;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.workload.Pools;
import java.sql.SQLException;
import java.util.Set;

/** A request that gets an error status, with a message for whoever sent it. */
final class Rejection extends RuntimeException {
  static final int UNAVAILABLE = 503;

  private static final long serialVersionUID = 1;

  /** MySQL's codes for a value, a CHECK or a check option that fails, which have no such state. */
  private static final Set<Integer> BAD_DATA = Set.of(1265, 1364, 1366, 1369, 1525, 3819);

  private final int status;

  Rejection(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  /** Bad data and broken constraints are the request's fault, and the rest is not. */
  static Rejection of(SQLException problem) {
    String state = String.valueOf(problem.getSQLState());
    int status =
        state.matches("(21|22|23|44|45)...")
                || (state.matches("HY000|01000") && BAD_DATA.contains(problem.getErrorCode()))
            ? 400
            : state.equals("0A000")
                ? 501
                : Pools.losesConnection(problem)
                        || problem instanceof java.sql.SQLTransientException
                    ? UNAVAILABLE
                    : 500;
    return new Rejection(status, RunFailure.describe(problem));
  }

  int status() {
    return status;
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
