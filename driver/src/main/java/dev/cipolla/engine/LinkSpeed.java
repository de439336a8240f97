package dev.cipolla.engine;

import dev.cipolla.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/** Estimates whether multiplying a row's Paillier cell costs less time than sending the row. */
final class LinkSpeed {
  /** Both as measured for docs/sums.md. */
  private static final long MULTIPLY_NANOS = 14_000;

  private static final long ROW_BYTES = 37;
  private static final int PROBE_BYTES = 200_000;
  private static final int TRIES = 3;

  private LinkSpeed() {}

  /** A busy machine can make one try slow, so all of them must be. */
  static boolean makesSumsPay(Connection raw) throws SQLException {
    for (int i = 0; i < TRIES; i++) {
      if (!pays(nanosFor(raw, PROBE_BYTES) - nanosFor(raw, 1), PROBE_BYTES)) {
        return false;
      }
    }
    return true;
  }

  static boolean pays(long nanos, long bytes) {
    return nanos * ROW_BYTES > MULTIPLY_NANOS * bytes;
  }

  private static long nanosFor(Connection raw, int bytes) throws SQLException {
    long start = System.nanoTime();
    Sql.column(raw, "SELECT REPEAT('x', " + bytes + ")");
    return System.nanoTime() - start;
  }
}
