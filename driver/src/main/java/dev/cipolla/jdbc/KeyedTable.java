package dev.cipolla.jdbc;

import dev.cipolla.engine.Prepared;
import dev.cipolla.engine.Session;
import dev.cipolla.eval.Semantics;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The table behind an updatable result. A row is a value for each of the result's columns.
 *
 * @param key the indexes of the columns that make up its primary key
 */
record KeyedTable(
    CipollaConnection connection, String name, List<ResultColumn> columns, List<Integer> key) {

  /** Nothing unless all columns are those of one table, and its whole key is among them. */
  static Optional<KeyedTable> behind(List<ResultColumn> columns, CipollaConnection connection)
      throws SQLException {
    ResultColumn.Origin first = columns.get(0).origin();
    List<String> names = new ArrayList<>();
    for (ResultColumn column : columns) {
      ResultColumn.Origin origin = column.origin();
      if (first == null
          || origin == null
          || !origin.table().equals(first.table())
          || !origin.alias().equals(first.alias())) {
        return Optional.empty();
      }
      names.add(origin.column());
    }
    String name = Objects.requireNonNull(first).table();
    Optional<Table> table;
    connection.enter();
    try {
      Session session = connection.session();
      table = session.store().current().table(name);
      if (table.isEmpty()) {
        table = session.dialect().schemas().describe(session.raw(), null, name);
      }
    } finally {
      connection.leave();
    }
    return table
        .flatMap(Table::primaryKey)
        .map(primary -> primary.columns().stream().map(names::indexOf).toList())
        .filter(key -> !key.contains(-1))
        .map(key -> new KeyedTable(connection, name, columns, key));
  }

  @Nullable Object asStored(int index, Value value) throws SQLException {
    connection.enter();
    try {
      Session session = connection.session();
      Semantics semantics = session.semantics();
      return semantics
          .assign(
              semantics.constantType(value.type()),
              columns.get(index).type(),
              columns.get(index).label())
          .apply(value.content(), session.context());
    } finally {
      connection.leave();
    }
  }

  /** Like the wrapped driver, it writes every column that the result has. */
  void update(List<Value> old, List<Value> row) throws SQLException {
    Map<String, Value> values = new LinkedHashMap<>();
    for (int i = 0; i < row.size(); i++) {
      if (!values.containsKey(column(i)) || !row.get(i).equals(old.get(i))) {
        values.put(column(i), row.get(i));
      }
    }
    List<Value> parameters = new ArrayList<>(values.values());
    parameters.addAll(keyOf(old));
    run(
        "UPDATE " + table() + " SET " + String.join(" = ?, ", values.keySet()) + " = ?" + where(),
        parameters);
  }

  void delete(List<Value> row) throws SQLException {
    run("DELETE FROM " + table() + where(), keyOf(row));
  }

  /** The other columns get their defaults. Gives a row that has at least its key. */
  List<Value> insert(Map<Integer, Value> values) throws SQLException {
    String sql =
        "INSERT INTO "
            + table()
            + values.keySet().stream()
                .map(this::column)
                .collect(Collectors.joining(", ", " (", ")"))
            + " VALUES ("
            + String.join(", ", Collections.nCopies(values.size(), "?"))
            + ")";
    Result.Count count = (Result.Count) run(sql, List.copyOf(values.values()));
    List<Value> row = new ArrayList<>();
    for (ResultColumn column : columns) {
      boolean generated =
          Objects.requireNonNull(column.origin()).autoIncrement()
              && !count.generatedKeys().isEmpty();
      row.add(
          generated
              ? Value.of(count.generatedKeys().get(0))
              : values.getOrDefault(row.size(), Value.NULL));
    }
    return row;
  }

  /** The row that has this one's key, as it is now. */
  @Nullable Object[] read(List<Value> row) throws SQLException {
    String selected =
        IntStream.range(0, columns.size()).mapToObj(this::column).collect(Collectors.joining(", "));
    Result.Rows found =
        (Result.Rows) run("SELECT " + selected + " FROM " + table() + where(), keyOf(row));
    try (Cursor cursor = found.cursor()) {
      if (!cursor.next()) {
        throw Misuse.state("The row has been deleted, or its primary key has changed.");
      }
      return BufferedRows.copy(cursor, columns.size());
    }
  }

  private Result run(String sql, List<Value> parameters) throws SQLException {
    connection.enter();
    try {
      Prepared prepared = connection.prepare(sql);
      connection.checkMayRun(prepared);
      return connection.session().execute(prepared, parameters, Control.defaults()).get(0);
    } catch (SQLException e) {
      throw connection.options.driver.translate(e);
    } finally {
      connection.leave();
    }
  }

  private List<Value> keyOf(List<Value> row) {
    return key.stream().map(row::get).toList();
  }

  private String where() {
    return key.stream()
        .map(this::column)
        .collect(Collectors.joining(" = ? AND ", " WHERE ", " = ?"));
  }

  private String table() {
    return connection.session().dialect().quote(name);
  }

  private String column(int index) {
    return connection
        .session()
        .dialect()
        .quote(Objects.requireNonNull(columns.get(index).origin()).column());
  }
}
