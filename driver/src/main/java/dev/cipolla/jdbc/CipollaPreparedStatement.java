package dev.cipolla.jdbc;

import dev.cipolla.engine.Prepared;
import dev.cipolla.engine.Submission;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement. While it passes through, it has the wrapped driver's statement. It keeps
 * its parameters all the same, because a change of the catalog can turn it either way while it is
 * open.
 */
class CipollaPreparedStatement extends AbstractPreparedStatement {
  private final String sql;
  private final KeyRequest keys;
  private final Preparer preparer;
  private Prepared prepared;

  /** True during an execution of other SQL, which Connector/J allows on a prepared statement. */
  private boolean adHoc;

  private @Nullable PreparedStatement raw;

  /** Null where a parameter is not set, or was a stream that the wrapped driver took. */
  private final @Nullable Value[] values;

  private List<@Nullable Value[]> batch = List.of();

  CipollaPreparedStatement(
      CipollaConnection connection,
      ResultOptions options,
      String sql,
      KeyRequest keys,
      Preparer preparer)
      throws SQLException {
    super(connection, options);
    this.keys = keys;
    this.preparer = preparer;
    this.sql = sql;
    prepared = connection.prepare(sql, unused -> openPassage());
    values = new Value[prepared.placeholders()];
  }

  final Prepared prepared() {
    return prepared;
  }

  @Override
  final Prepared known(String text) throws SQLException {
    return adHoc ? super.known(text) : prepared;
  }

  @Override
  final void follow(Prepared next) throws SQLException {
    if (adHoc) {
      return;
    }
    boolean turns = next.passesThrough() != prepared.passesThrough();
    prepared = next;
    if (turns && next.passesThrough()) {
      PreparedStatement statement = openPassage();
      for (@Nullable Value[] row : batch) {
        bind(statement, row);
        statement.addBatch();
      }
      bind(statement, values);
    } else if (turns) {
      raw = null;
      adopt(null);
    }
  }

  @Override
  final Statement passage() throws SQLException {
    return raw != null ? raw : adHoc ? super.passage() : openPassage();
  }

  @Override
  final @Nullable PreparedStatement passing() throws SQLException {
    checkOpen();
    return raw;
  }

  @Override
  final void keep(int index, @Nullable Object value) throws SQLException {
    if (raw == null) {
      checkIndex(index);
      values[index - 1] = connection.setters.convert(value);
    } else if (index >= 1 && index <= values.length) {
      values[index - 1] = connection.setters.convertIfHarmless(value);
    }
  }

  final void checkIndex(int index) throws SQLException {
    if (index < 1 || index > values.length) {
      throw Misuse.argument(
          "Parameter index out of range ("
              + index
              + ", and the number of parameters is "
              + values.length
              + ").");
    }
  }

  final void forgetParameters() {
    Arrays.fill(values, null);
  }

  @Override
  List<Value> parameters() throws SQLException {
    return adHoc ? super.parameters() : complete(values);
  }

  @Override
  final boolean canRepeat() {
    return adHoc || !Arrays.asList(values).contains(null);
  }

  @Override
  final boolean givesAllKeysOfUpsert(Expectation<?> expectation) {
    return !adHoc && expectation == Expectation.COUNT;
  }

  @Override
  final Getters getters() {
    return connection.preparedGetters;
  }

  @Override
  final List<ResultColumn> label(List<ResultColumn> columns, List<Value> parameters)
      throws SQLException {
    if (adHoc || connection.options.serverPrepares || !ParameterLabels.areNeeded(columns)) {
      return columns;
    }
    int[] placeholders =
        ParameterLabels.placeholders(prepared.sql(), connection.session().environment().syntax());
    return ParameterLabels.expand(columns, prepared.sql(), placeholders, parameters);
  }

  @Override
  final String text(String other) throws SQLException {
    if (!connection.options.has(Habit.PREPARED_TAKES_SQL)) {
      throw takesNoSql();
    }
    adHoc = true;
    return other;
  }

  @Override
  public void addBatch(String other) throws SQLException {
    throw takesNoSql();
  }

  private static SQLException takesNoSql() {
    return Misuse.argument("A prepared statement takes no other SQL here. Use a plain Statement.");
  }

  private String own() {
    adHoc = false;
    return sql;
  }

  @Override
  public boolean execute() throws SQLException {
    return run(own(), keys, Expectation.ANY, (on, text) -> ((PreparedStatement) on).execute());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return run(
        own(),
        keys,
        Expectation.ROWS,
        (on, text) -> plain(((PreparedStatement) on).executeQuery()));
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return run(
        own(),
        keys,
        Expectation.COUNT,
        (on, text) -> ((PreparedStatement) on).executeLargeUpdate());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return narrow(executeLargeUpdate());
  }

  @Override
  public void clearParameters() throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.clearParameters();
    }
    forgetParameters();
  }

  @Override
  public void addBatch() throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.addBatch();
    } else {
      adHoc = false;
      parameters();
    }
    if (batch.isEmpty()) {
      batch = new ArrayList<>();
    }
    batch.add(values.clone());
  }

  @Override
  public void clearBatch() throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.clearBatch();
    }
    batch = List.of();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    connection.enter();
    try {
      reset();
      return connection.session().submit(known(own()), new BatchExecution());
    } finally {
      batch = List.of();
      connection.leave();
    }
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      return statement.getMetaData();
    }
    if (!prepared.verb().equals("SELECT") && !sql.equals(prepared.withReturning("*"))) {
      return null;
    }
    List<Value> known =
        Arrays.stream(values).map(value -> value == null ? Value.NULL : value).toList();
    List<ResultColumn> columns = connection.describe(sql, known);
    if (columns.isEmpty() && prepared.isPlain()) {
      try (PreparedStatement plain = preparer.prepare(connection.raw, sql)) {
        return plain.getMetaData();
      }
    }
    return new ValueMetaData(columns, getters(), connection);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    PreparedStatement statement = passing();
    return statement != null ? statement.getParameterMetaData() : describeParameters();
  }

  ParameterMetaData describeParameters() throws SQLException {
    return ParameterDescriptions.untyped(values.length);
  }

  /** The SQL, for logs. It leaves out the parameters, which may be protected values. */
  @Override
  public String toString() {
    return getClass().getName() + ": " + sql;
  }

  /** One call of executeBatch. */
  private final class BatchExecution implements Submission<long[]> {
    @Override
    public void routed(Prepared next) throws SQLException {
      follow(next);
    }

    @Override
    public long[] pass(Prepared next) throws SQLException {
      return passage().executeLargeBatch();
    }

    @Override
    public long[] manage(Prepared next) throws SQLException {
      return connection.options.has(Habit.ATOMIC_BATCHES)
          ? atomically(
              List.of(prepared.verb()), batch.size(), CipollaPreparedStatement.this::manageBatch)
          : manageBatch();
    }

    /** The wrapped driver has forgotten the batch. */
    @Override
    public boolean mayRepeat(SQLException error, Prepared next) {
      return !next.passesThrough() && didNothing(error);
    }
  }

  private long[] manageBatch() throws SQLException {
    if (connection.options.has(Habit.RETURNS_NAMED_KEYS) && !keys.names().isEmpty()) {
      throw Errors.refusal(
          "a batch on a protected table that names generated keys",
          "Insert the rows one by one, or take the keys from a sequence first.");
    }
    List<List<Value>> rows = new ArrayList<>(batch.size());
    for (@Nullable Value[] row : batch) {
      rows.add(complete(row));
    }
    if (!rows.isEmpty() && Expectation.COUNT.rejectedVerbs().contains(prepared.verb())) {
      throw new BatchUpdateException(
          Expectation.COUNT.complaint(), Expectation.COUNT.state(), new int[0]);
    }
    connection.checkMayRun(prepared);
    Prepared withKeys = keys.addedTo(prepared, connection);
    if (withKeys != null) {
      return runForKeys(withKeys, keys, rows);
    }
    List<BigInteger> soFar = new ArrayList<>();
    List<Result.Count> counts;
    try {
      counts =
          rows.isEmpty()
              ? List.of()
              : controlled(
                  keys,
                  control -> {
                    control.collectKeys(soFar);
                    return connection.session().executeBatch(prepared, rows, control);
                  });
    } catch (BatchUpdateException e) {
      batchDone(keys, soFar);
      throw e;
    }
    batchDone(keys, counts.stream().flatMap(count -> count.generatedKeys().stream()).toList());
    return counts.stream().mapToLong(Result.Count::count).toArray();
  }

  private PreparedStatement openPassage() throws SQLException {
    PreparedStatement statement = preparer.prepare(connection.raw, sql);
    raw = statement;
    adopt(statement);
    return statement;
  }

  private void bind(PreparedStatement statement, @Nullable Value[] row) throws SQLException {
    statement.clearParameters();
    for (int i = 0; i < row.length; i++) {
      Value value = row[i];
      if (value != null) {
        connection.session().dialect().bind(statement, i + 1, value.content());
      }
    }
  }

  private static List<Value> complete(@Nullable Value[] row) throws SQLException {
    List<Value> all = new ArrayList<>(row.length);
    for (Value value : row) {
      if (value == null) {
        throw new SQLException("No value specified for parameter " + (all.size() + 1), "07001");
      }
      all.add(value);
    }
    return all;
  }

  private static boolean didNothing(SQLException error) {
    return error instanceof BatchUpdateException failed
        && Arrays.stream(failed.getLargeUpdateCounts()).allMatch(count -> count == EXECUTE_FAILED);
  }
}
