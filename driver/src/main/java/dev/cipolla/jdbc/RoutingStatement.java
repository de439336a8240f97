package dev.cipolla.jdbc;

import dev.cipolla.engine.Prepared;
import dev.cipolla.engine.Submission;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL on the wrapped driver's statement or in the engine, and holds the results of either. */
abstract class RoutingStatement extends AbstractStatement {
  /** An execute method of the wrapped driver's statement. */
  @FunctionalInterface
  interface Call<T> {
    T on(Statement raw, String sql) throws SQLException;
  }

  /** Work in the engine. */
  @FunctionalInterface
  interface Work<T> {
    T under(Control control) throws SQLException;
  }

  /** Null if the last execution passed through. */
  private @Nullable Results results;

  private @Nullable PlainResultSet plainRows;
  private @Nullable Control last;
  private volatile @Nullable Control running;

  RoutingStatement(CipollaConnection connection, ResultOptions options) {
    super(connection, options);
  }

  /** The SQL as it was last routed. */
  abstract Prepared known(String sql) throws SQLException;

  /** Tells the route that an execution takes. */
  void follow(Prepared prepared) throws SQLException {}

  /** The wrapped driver's statement, for SQL that passes through. */
  abstract Statement passage() throws SQLException;

  abstract List<Value> parameters() throws SQLException;

  abstract Getters getters();

  /** False once a failed execution has used up a stream. */
  boolean canRepeat() {
    return true;
  }

  /**
   * Whether Connector/J gives one key for each row that an upsert counts, rather than the first.
   */
  boolean givesAllKeysOfUpsert(Expectation<?> expectation) {
    return false;
  }

  /** Lets a prepared statement fill in the labels that show its parameters. */
  List<ResultColumn> label(List<ResultColumn> columns, List<Value> parameters) throws SQLException {
    return columns;
  }

  final <T> T run(String sql, KeyRequest keys, Expectation<T> expectation, Call<T> call)
      throws SQLException {
    connection.enter();
    try {
      reset();
      Execution<T> execution = new Execution<>(keys, expectation, call);
      return connection.failing(
          () -> connection.session().submit(known(sql), execution), () -> execution.passed);
    } finally {
      connection.leave();
    }
  }

  /** One call of an execute method. */
  private final class Execution<T> implements Submission<T> {
    private final KeyRequest keys;
    private final Expectation<T> expectation;
    private final Call<T> call;
    private boolean passed;

    Execution(KeyRequest keys, Expectation<T> expectation, Call<T> call) {
      this.keys = keys;
      this.expectation = expectation;
      this.call = call;
    }

    @Override
    public void routed(Prepared prepared) throws SQLException {
      follow(prepared);
    }

    @Override
    public T pass(Prepared prepared) throws SQLException {
      passed = true;
      return call.on(passage(), prepared.sql());
    }

    @Override
    public T manage(Prepared prepared) throws SQLException {
      passed = false;
      return RoutingStatement.this.manage(prepared, keys, expectation);
    }

    @Override
    public boolean mayRepeat(SQLException error, Prepared next) {
      return canRepeat();
    }

    @Override
    public @Nullable ResultSetMetaData passedColumns() throws SQLException {
      ResultSet rows = plainRows != null ? plainRows : getResultSet();
      return rows == null ? null : rows.getMetaData();
    }

    @Override
    public void discard() throws SQLException {
      closeResults();
    }
  }

  /** Ends the last execution. */
  final void reset() throws SQLException {
    checkOpen();
    closeResults();
    last = null;
  }

  /** Makes work in the engine follow this statement's timeout and {@link #cancel}. */
  final <T> T controlled(KeyRequest keys, Work<T> work) throws SQLException {
    Control control = newControl();
    last = control;
    running = control;
    results = new Results(this, keys);
    try {
      return work.under(control);
    } catch (SQLException e) {
      throw connection.options.driver.translate(e);
    } finally {
      running = null;
      control.returned();
    }
  }

  /** Leaves the generated keys of a batch as the only result. */
  final void batchDone(KeyRequest keys, List<BigInteger> generated) {
    results = new Results(this, keys);
    results.addKeys(generated);
  }

  final ResultSet plain(ResultSet rows) {
    if (plainRows == null || plainRows.raw != rows) {
      plainRows = new PlainResultSet(rows, this);
    }
    return plainRows;
  }

  final boolean isShowing(PlainResultSet rows) {
    return plainRows == rows;
  }

  /** Wraps an output parameter that is a result set. */
  final <T> T guard(T value) {
    return PlainResultSet.guard(value, this);
  }

  private <T> T manage(Prepared prepared, KeyRequest keys, Expectation<T> expectation)
      throws SQLException {
    if (connection.options.has(Habit.JUDGES_BY_RESULTS)) {
      return expectation.judge(runAnything(prepared, keys));
    }
    expectation.check(prepared.verb());
    connection.checkMayRun(prepared);
    if (connection.options.has(Habit.RETURNS_NAMED_KEYS)
        && !keys.names().isEmpty()
        && prepared.verb().equals("INSERT")) {
      return expectation.answer().from(returning(prepared, keys));
    }
    if (keys.wanted()) {
      keys.column(connection.options.has(Habit.ANONYMOUS_KEYS));
    }
    List<Value> parameters = parameters();
    Results all = new Results(this, keys);
    controlled(
        keys,
        control -> {
          List<Result> given = connection.session().execute(prepared, parameters, control);
          if (keys.wanted()
              && given.size() == 1
              && given.get(0) instanceof Result.Count count
              && count.generatedKeys().size() > 1
              && connection.options.has(Habit.ONE_KEY_FOR_UPSERT)
              && !givesAllKeysOfUpsert(expectation)
              && prepared.isUpsert()) {
            given = List.of(count.withFirstKeyOnly());
          }
          all.take(given, parameters);
          return all;
        });
    results = all;
    return expectation.answer().from(all);
  }

  private Results runAnything(Prepared prepared, KeyRequest keys) throws SQLException {
    List<Value> parameters = parameters();
    Prepared withKeys = keys.addedTo(prepared, connection);
    Results all = new Results(this, keys);
    controlled(
        keys,
        control -> {
          List<Result> given =
              connection
                  .session()
                  .execute(withKeys == null ? prepared : withKeys, parameters, control);
          all.take(withKeys == null ? given : List.of(all.takeKeys(given)), parameters);
          return all;
        });
    results = all;
    return all;
  }

  /**
   * Runs a write for each set of parameters, and leaves all the rows that it returns as the keys.
   */
  final long[] runForKeys(Prepared write, KeyRequest keys, List<List<Value>> batch)
      throws SQLException {
    Results all = new Results(this, keys);
    long[] counts = new long[batch.size()];
    controlled(
        keys,
        control -> {
          for (int i = 0; i < counts.length; i++) {
            counts[i] =
                all.takeKeys(connection.session().execute(write, batch.get(i), control)).count();
          }
          return all;
        });
    results = all;
    return counts;
  }

  /** Work for a batch that fails as a whole, with the error that the wrapped driver gives then. */
  final long[] atomically(List<String> verbs, int size, Context.Loader<long[]> work)
      throws SQLException {
    return connection.failing(
        () -> {
          try {
            return connection.session().together(verbs, work);
          } catch (SQLException e) {
            SQLException cause =
                connection.options.driver.translate(
                    e instanceof BatchUpdateException && e.getCause() instanceof SQLException inner
                        ? inner
                        : e);
            if (Errors.REFUSED.equals(cause.getSQLState())) {
              throw cause;
            }
            long[] counts = new long[size];
            Arrays.fill(counts, EXECUTE_FAILED);
            SQLException failure =
                new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
            failure.setNextException(
                cause instanceof BatchUpdateException && cause.getNextException() != null
                    ? cause.getNextException()
                    : cause);
            throw failure;
          }
        },
        () -> false);
  }

  /** As ojdbc does, it asks for the named columns with RETURNING INTO. */
  private Results returning(Prepared insert, KeyRequest keys) throws SQLException {
    List<Value> blanks = Collections.nCopies(keys.names().size(), Value.NULL);
    String sql =
        insert.sql()
            + "\nRETURNING "
            + String.join(", ", keys.names())
            + " INTO ?"
            + ", ?".repeat(blanks.size() - 1);
    List<Value> parameters = new ArrayList<>(parameters());
    parameters.addAll(blanks);
    Results all = new Results(this, keys);
    all.take(
        controlled(
            keys,
            control -> connection.session().execute(connection.prepare(sql), parameters, control)),
        parameters);
    all.returned(parameters.subList(insert.placeholders(), parameters.size()));
    results = all;
    return all;
  }

  private void closeResults() throws SQLException {
    Results managed = results;
    PlainResultSet plain = plainRows;
    results = null;
    plainRows = null;
    if (managed != null) {
      managed.close();
    }
    if (plain != null) {
      plain.raw.close();
    }
  }

  /** The wrapped driver's statement, if it holds the current results. */
  private @Nullable Statement passed() throws SQLException {
    checkOpen();
    return results == null ? wrapped() : null;
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    Statement passed = passed();
    if (passed == null) {
      return results == null ? null : results.rows();
    }
    ResultSet rows = passed.getResultSet();
    return rows == null ? null : plain(rows);
  }

  @Override
  public int getUpdateCount() throws SQLException {
    Statement passed = passed();
    return passed != null ? passed.getUpdateCount() : narrow(getLargeUpdateCount());
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    Statement passed = passed();
    if (passed != null) {
      return passed.getLargeUpdateCount();
    }
    return results == null ? -1 : results.count();
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return getMoreResults(CLOSE_CURRENT_RESULT);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    Statement passed = passed();
    return passed != null
        ? passed.getMoreResults(current)
        : results != null && results.advance(current);
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    Statement passed = passed();
    if (passed != null) {
      return new PlainResultSet(passed.getGeneratedKeys(), this);
    }
    return (results == null ? new Results(this, KeyRequest.NONE) : results).generatedKeys();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    Statement passed = passed();
    if (passed != null) {
      return passed.getWarnings();
    }
    return last == null ? null : last.warnings();
  }

  @Override
  public void clearWarnings() throws SQLException {
    Statement passed = passed();
    if (passed != null) {
      passed.clearWarnings();
    }
    last = null;
  }

  @Override
  public void cancel() throws SQLException {
    Control control = running;
    Statement raw = wrapped();
    if (control != null) {
      control.cancel();
    } else if (raw != null) {
      raw.cancel();
    }
  }

  @Override
  public void close() throws SQLException {
    try {
      closeResults();
    } finally {
      super.close();
    }
  }

  static int narrow(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  static int[] narrow(long[] counts) {
    return Arrays.stream(counts).mapToInt(RoutingStatement::narrow).toArray();
  }
}
