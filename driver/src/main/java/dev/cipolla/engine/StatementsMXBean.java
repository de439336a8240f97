package dev.cipolla.engine;

import java.util.List;

/**
 * What the driver has done in this process, under the JMX name {@code dev.cipolla:type=Statements}.
 */
public interface StatementsMXBean {
  /**
   * The totals of one shape of statement.
   *
   * @param statement its text, with a placeholder for each value
   * @param rowsFetched from the server
   * @param rowsReturned to the application, or changed by a write
   * @param serverMicros spent waiting for the server's first answer to each statement
   * @param driverMicros the rest of the time until the statement returned
   */
  record Counts(
      String statement,
      long executions,
      long rowsFetched,
      long rowsReturned,
      long serverMicros,
      long driverMicros,
      long refusals) {}

  /** The shapes that have fetched the most rows come first. */
  List<Counts> getStatements();

  long getRefusals();

  /** Sets all counts to zero. */
  void reset();
}
