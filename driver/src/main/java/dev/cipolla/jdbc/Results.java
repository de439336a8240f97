package dev.cipolla.jdbc;

import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The results of one execution in the engine, and the application's place among them. */
final class Results {
  private final RoutingStatement statement;
  private final KeyRequest keys;

  /** Each a {@link ValueResultSet} or a {@link Result.Count}. */
  private final List<Object> all = new ArrayList<>(1);

  private List<BigInteger> generated = List.of();
  private List<Value> returned = List.of();
  private int position;

  /** What the writes have returned as their keys. */
  private final List<@Nullable Object[]> keyRows = new ArrayList<>();

  private List<ResultColumn> keyColumns = List.of();

  Results(RoutingStatement statement, KeyRequest keys) {
    this.statement = statement;
    this.keys = keys;
  }

  /** Fetches each first row, so that sorting and its errors belong to the execution. */
  void take(List<Result> results, List<Value> parameters) throws SQLException {
    CipollaConnection connection = statement.connection;
    try {
      for (Result result : results) {
        if (result instanceof Result.Rows table) {
          int width = table.columns().size();
          List<ResultColumn> columns = statement.label(table.columns(), parameters);
          if (statement.resultOptions.concurrency() == ResultSet.CONCUR_UPDATABLE) {
            all.add(
                new UpdatableResultSet(
                    columns, BufferedRows.drain(table.cursor(), width, connection.limits), this));
            continue;
          }
          Rows rows =
              statement.resultOptions.scrolls()
                  ? BufferedRows.drain(table.cursor(), width, connection.limits)
                  : new ForwardRows(table.cursor(), width);
          all.add(new ValueResultSet(columns, rows, statement.getters(), connection, this));
        } else {
          all.add(result);
        }
      }
    } catch (SQLException | RuntimeException e) {
      for (Result result : results) {
        if (result instanceof Result.Rows table) {
          try {
            table.cursor().close();
          } catch (SQLException also) {
            e.addSuppressed(also);
          }
        }
      }
      throw e;
    }
  }

  void addKeys(List<BigInteger> batchKeys) {
    generated = batchKeys;
  }

  /** The values of the columns that were named as keys. */
  void returned(List<Value> row) {
    returned = row;
  }

  /** Keeps the rows that a write has returned as its keys, and gives its count. */
  Result.Count takeKeys(List<Result> given) throws SQLException {
    if (!(given.get(0) instanceof Result.Rows table)) {
      return (Result.Count) given.get(0);
    }
    int before = keyRows.size();
    keyColumns = table.columns();
    try (Cursor rows = table.cursor()) {
      while (rows.next()) {
        @Nullable Object[] row = new Object[keyColumns.size()];
        for (int i = 0; i < row.length; i++) {
          row[i] = rows.get(i);
        }
        keyRows.add(row);
      }
    }
    return new Result.Count(keyRows.size() - before, List.of());
  }

  RoutingStatement statement() {
    return statement;
  }

  @Nullable ResultSet rows() {
    return position < all.size() && all.get(position) instanceof ValueResultSet rows ? rows : null;
  }

  /** A procedure that was run as a query may give no rows. */
  ResultSet rowsOrEmpty() {
    ResultSet rows = rows();
    return rows != null ? rows : table(List.of(), List.of());
  }

  long count() {
    return position < all.size() && all.get(position) instanceof Result.Count count
        ? count.count()
        : -1;
  }

  /** As {@link Statement#getMoreResults(int)}. */
  boolean advance(int current) throws SQLException {
    switch (current) {
      case Statement.CLOSE_CURRENT_RESULT -> close(position, position + 1);
      case Statement.CLOSE_ALL_RESULTS -> close(0, position + 1);
      case Statement.KEEP_CURRENT_RESULT -> {}
      default -> throw Misuse.argument("Illegal flag for getMoreResults(int).");
    }
    position = Math.min(position + 1, all.size());
    return rows() != null;
  }

  ResultSet generatedKeys() throws SQLException {
    if (statement.connection.options.has(Habit.KEYS_BY_RETURNING)) {
      return table(keyColumns, keyRows);
    } else if (!returned.isEmpty()) {
      List<ResultColumn> columns =
          IntStream.range(0, returned.size())
              .mapToObj(
                  i ->
                      new ResultColumn(
                          keys.names().get(i).toUpperCase(Locale.ROOT),
                          returned.get(i).type(),
                          true,
                          null,
                          true))
              .toList();
      return table(
          columns, Collections.singletonList(returned.stream().map(Value::content).toArray()));
    }
    boolean anonymous = statement.connection.options.has(Habit.ANONYMOUS_KEYS);
    if (anonymous && !keys.wanted()) {
      throw Misuse.argument(
          "Generated keys not requested. Pass Statement.RETURN_GENERATED_KEYS when you prepare or execute the statement.");
    }
    List<BigInteger> values =
        position < all.size() && all.get(position) instanceof Result.Count count
            ? count.generatedKeys()
            : generated;
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (BigInteger key : keys.wanted() ? values : List.<BigInteger>of()) {
      rows.add(new Object[] {key.bitLength() < 64 ? (Object) key.longValue() : key});
    }
    return table(List.of(keys.column(anonymous)), rows);
  }

  /** Tells that the application has closed one of the result sets. */
  void closed(ResultSet rows) throws SQLException {
    for (Object result : all) {
      if (result instanceof ValueResultSet other && !other.isClosed()) {
        return;
      }
    }
    if (all.contains(rows)) {
      statement.completed();
    }
  }

  void close() throws SQLException {
    close(0, all.size());
  }

  private void close(int from, int to) throws SQLException {
    for (int i = from; i < Math.min(to, all.size()); i++) {
      if (all.get(i) instanceof ValueResultSet rows) {
        rows.release();
      }
    }
  }

  private ResultSet table(List<ResultColumn> columns, List<@Nullable Object[]> rows) {
    return new ValueResultSet(
        columns, new BufferedRows(rows), statement.getters(), statement.connection, this);
  }
}
