package dev.cipolla.jmeter.web;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.workload.Pools;
import java.sql.SQLException;

/** A request that gets an error status, with a message for whoever sent it. */
final class Rejection extends RuntimeException {
  static final int UNAVAILABLE = 503;

  private static final long serialVersionUID = 1;

  private final int status;

  Rejection(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  /** Bad data and broken constraints are the request's fault, and the rest is not. */
  static Rejection of(SQLException problem) {
    String state = String.valueOf(problem.getSQLState());
    int status =
        state.matches("(21|22|23|45)...")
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
