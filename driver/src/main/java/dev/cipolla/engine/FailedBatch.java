package dev.cipolla.engine;

import dev.cipolla.exec.Result;
import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.List;

/** A batch's error, with the keys that its successful statements generated. */
public final class FailedBatch extends BatchUpdateException {
  private static final long serialVersionUID = 1L;

  private final BigInteger[] generatedKeys;

  FailedBatch(SQLException cause, List<Result.Count> counts) {
    super(
        cause.getMessage(),
        cause.getSQLState(),
        cause.getErrorCode(),
        counts.stream().mapToLong(Result.Count::count).toArray(),
        cause);
    this.generatedKeys =
        counts.stream().flatMap(count -> count.generatedKeys().stream()).toArray(BigInteger[]::new);
  }

  public List<BigInteger> generatedKeys() {
    return List.of(generatedKeys);
  }
}
