package dev.cipolla.jdbc;

import dev.cipolla.engine.Prepared;
import dev.cipolla.value.Value;
import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A statement that takes new SQL for each execution. */
class CipollaStatement extends RoutingStatement {
  static final Set<String> WRITES = Set.of("INSERT", "UPDATE", "DELETE", "REPLACE");

  private List<String> batch = List.of();

  CipollaStatement(CipollaConnection connection, ResultOptions options) {
    super(connection, options);
  }

  @Override
  Prepared known(String sql) throws SQLException {
    return connection.prepare(sql);
  }

  @Override
  Statement passage() throws SQLException {
    Statement raw = wrapped();
    if (raw == null) {
      raw = resultOptions.createStatement(connection.raw);
      adopt(raw);
    }
    return raw;
  }

  @Override
  List<Value> parameters() throws SQLException {
    return new ArrayList<>();
  }

  @Override
  Getters getters() {
    return connection.getters;
  }

  /** Checks that this statement takes SQL text. */
  String text(String sql) throws SQLException {
    return sql;
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return run(
        text(sql), KeyRequest.NONE, Expectation.ROWS, (raw, text) -> plain(raw.executeQuery(text)));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(text(sql), KeyRequest.NONE, Expectation.ANY, (raw, text) -> raw.execute(text));
  }

  @Override
  public boolean execute(String sql, int keys) throws SQLException {
    return run(
        text(sql), KeyRequest.of(keys), Expectation.ANY, (raw, text) -> raw.execute(text, keys));
  }

  @Override
  public boolean execute(String sql, int[] keys) throws SQLException {
    return run(
        text(sql), KeyRequest.of(keys), Expectation.ANY, (raw, text) -> raw.execute(text, keys));
  }

  @Override
  public boolean execute(String sql, String[] keys) throws SQLException {
    return run(
        text(sql), KeyRequest.of(keys), Expectation.ANY, (raw, text) -> raw.execute(text, keys));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return run(
        text(sql), KeyRequest.NONE, Expectation.COUNT, (raw, text) -> raw.executeLargeUpdate(text));
  }

  @Override
  public long executeLargeUpdate(String sql, int keys) throws SQLException {
    return run(
        text(sql),
        KeyRequest.of(keys),
        Expectation.COUNT,
        (raw, text) -> raw.executeLargeUpdate(text, keys));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keys) throws SQLException {
    return run(
        text(sql),
        KeyRequest.of(keys),
        Expectation.COUNT,
        (raw, text) -> raw.executeLargeUpdate(text, keys));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keys) throws SQLException {
    return run(
        text(sql),
        KeyRequest.of(keys),
        Expectation.COUNT,
        (raw, text) -> raw.executeLargeUpdate(text, keys));
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return narrow(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int keys) throws SQLException {
    return narrow(executeLargeUpdate(sql, keys));
  }

  @Override
  public int executeUpdate(String sql, int[] keys) throws SQLException {
    return narrow(executeLargeUpdate(sql, keys));
  }

  @Override
  public int executeUpdate(String sql, String[] keys) throws SQLException {
    return narrow(executeLargeUpdate(sql, keys));
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    if (batch.isEmpty()) {
      batch = new ArrayList<>();
    }
    batch.add(text(sql));
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch = List.of();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return narrow(executeLargeBatch());
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<String> statements = batch;
    batch = List.of();
    connection.enter();
    try {
      reset();
      long[] counts =
          connection.session().submitPlainWrites(statements, () -> passBatch(statements));
      if (counts == null && connection.options.has(Habit.ATOMIC_BATCHES)) {
        List<String> verbs =
            statements.stream()
                .map(sql -> sql.strip().split("\\W", 2)[0].toUpperCase(Locale.ROOT))
                .toList();
        return atomically(verbs, statements.size(), () -> runAll(statements));
      }
      return counts != null ? counts : runEach(statements);
    } finally {
      connection.leave();
    }
  }

  private long[] passBatch(List<String> statements) throws SQLException {
    Statement raw = passage();
    for (String sql : statements) {
      connection.record(sql);
      raw.addBatch(sql);
    }
    return raw.executeLargeBatch();
  }

  private long[] runAll(List<String> statements) throws SQLException {
    long[] counts = new long[statements.size()];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = executeLargeUpdate(statements.get(i));
    }
    return counts;
  }

  private long[] runEach(List<String> statements) throws SQLException {
    long[] counts = new long[statements.size()];
    List<BigInteger> generated = new ArrayList<>();
    SQLException failure = null;
    int done = 0;
    for (; done < counts.length; done++) {
      try {
        counts[done] = executeLargeUpdate(statements.get(done), RETURN_GENERATED_KEYS);
        try (ResultSet keys = getGeneratedKeys()) {
          while (connection.options.has(Habit.KEYS_FROM_BATCHES) && keys.next()) {
            generated.add(keys.getBigDecimal(1).toBigInteger());
          }
        }
      } catch (SQLException e) {
        counts[done] = EXECUTE_FAILED;
        failure = e;
        if (isSentAsOneString(counts.length)) {
          boolean goesOn = connection.options.continuesBatches && !endsBatch(e);
          Arrays.fill(counts, EXECUTE_FAILED);
          counts[0] = goesOn ? -1 : EXECUTE_FAILED;
          done = goesOn ? counts.length : counts.length - 1;
          break;
        } else if (endsBatch(e)) {
          break;
        } else if (!connection.options.continuesBatches) {
          Arrays.fill(counts, done, counts.length, EXECUTE_FAILED);
          done = counts.length;
          break;
        }
      }
    }
    batchDone(KeyRequest.ANY, generated);
    if (failure != null) {
      throw new BatchUpdateException(
          failure.getMessage(),
          failure.getSQLState(),
          failure.getErrorCode(),
          Arrays.copyOf(counts, done),
          failure);
    }
    return counts;
  }

  /**
   * Connector/J joins such a batch into one string, of which the server runs nothing after an
   * error.
   */
  private boolean isSentAsOneString(int statements) {
    DriverOptions options = connection.options;
    return options.has(Habit.JOINS_BATCHES)
        && (options.multiQueries || (options.rewritesBatches && statements > 4));
  }

  /** A timeout, a cancellation, a lost connection or a rolled-back transaction. */
  private static boolean endsBatch(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return error instanceof SQLTimeoutException
        || state.startsWith("08")
        || state.startsWith("40")
        || state.equals("70100");
  }
}
