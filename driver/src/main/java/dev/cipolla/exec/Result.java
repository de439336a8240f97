package dev.cipolla.exec;

import dev.cipolla.plan.ResultColumn;
import java.math.BigInteger;
import java.util.List;

/** One result of a statement. */
public sealed interface Result {
  /**
   * The cursor must be closed. It does not depend on the connection's later statements, unless it
   * is streamed.
   */
  record Rows(List<ResultColumn> columns, Cursor cursor) implements Result {}

  /** An update count, with the AUTO_INCREMENT values that JDBC would report. */
  record Count(long count, List<BigInteger> generatedKeys) implements Result {
    public static final Count NONE = new Count(0, List.of());

    /**
     * As Connector/J reports an upsert's keys, except from a prepared statement's executeUpdate.
     */
    public Count withFirstKeyOnly() {
      return new Count(count, generatedKeys.stream().limit(1).toList());
    }
  }
}
