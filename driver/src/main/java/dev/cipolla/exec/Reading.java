package dev.cipolla.exec;

import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.RowSource;

/**
 * How the wrapped driver is to read a server statement's rows.
 *
 * @param fetchSize as in JDBC
 * @param maxRows as in JDBC
 * @param drained whether the rows are read to their end before the connection is used again
 * @param prompt whether the driver does so little for each row that the server never waits long
 */
record Reading(int fetchSize, long maxRows, boolean drained, boolean prompt) {
  /** The wrapped driver holds the whole result. */
  static Reading whole(long maxRows) {
    return new Reading(0, maxRows, false, false);
  }

  /** The wrapped driver holds a few rows at a time. */
  static Reading streamed(Execution execution, RowSource source, long maxRows) {

    Fetch fetch = source.fetch();
    return new Reading(
        execution.host().server().dialect().streamingFetchSize(),
        maxRows,
        true,
        fetch != null && fetch.reads().size() == 1);
  }
}
