package dev.cipolla.admin;

import dev.cipolla.onion.Cell;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Streams physical columns of a table in chunks. The same rows always give the same chunks. */
final class Scan {
  static final int MAX_ROWS = 2000;
  private static final int MAX_BYTES = 1 << 20;

  interface Sink {
    void accept(int number, List<@Nullable Object[]> chunk) throws SQLException;
  }

  private final Endpoint endpoint;
  private final Table table;
  private final List<String> selected = new ArrayList<>();
  private final List<SqlType> types = new ArrayList<>();

  Scan(Endpoint endpoint, Table table) {
    this.endpoint = endpoint;
    this.table = table;
  }

  /** Adds a physical column, and gives its place in each row. */
  int add(String column, SqlType type) {
    return addExpression(endpoint.quote(column), type);
  }

  int addExpression(String sql, SqlType type) {
    selected.add(endpoint.io().select("(" + sql + ")", type));
    types.add(type);
    return types.size() - 1;
  }

  void run(Sink sink) throws SQLException {
    run(MAX_ROWS, sink);
  }

  void run(int maxRows, Sink sink) throws SQLException {
    BulkIo io = endpoint.io();
    try (Statement statement = io.streaming(endpoint.raw());
        ResultSet rows = statement.executeQuery(sql())) {
      Chunks chunks = new Chunks(maxRows, sink);
      while (rows.next()) {
        @Nullable Object[] row = new Object[types.size()];
        for (int i = 0; i < row.length; i++) {
          row[i] = io.read(rows, i + 1, types.get(i));
        }
        chunks.add(row);
      }
      chunks.finish();
    }
  }

  /** Gathers rows into chunks of a bounded size. */
  static final class Chunks {
    private final int maxRows;
    private final Sink sink;
    private List<@Nullable Object[]> chunk = new ArrayList<>();
    private int number;
    private long bytes;

    Chunks(int maxRows, Sink sink) {
      this.maxRows = Math.min(maxRows, MAX_ROWS);
      this.sink = sink;
    }

    void add(@Nullable Object[] row) throws SQLException {
      chunk.add(row);
      for (Object value : row) {
        bytes += size(value);
      }
      if (chunk.size() >= maxRows || bytes >= MAX_BYTES) {
        finish();
      }
    }

    void finish() throws SQLException {
      if (!chunk.isEmpty()) {
        sink.accept(number++, chunk);
      }
      chunk = new ArrayList<>();
      bytes = 0;
    }
  }

  private static int size(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return bytes.length;
    }
    return value instanceof String text ? text.length() : Long.BYTES;
  }

  private String sql() {
    List<String> columns = new ArrayList<>(selected);
    // The marker makes the scan fail if the layout has changed since the catalog was read.
    columns.add(table.marker() == null ? "0" : endpoint.quote(table.marker()));
    String order = key(table).stream().map(endpoint::quote).collect(Collectors.joining(", "));
    return "SELECT "
        + String.join(", ", columns)
        + " FROM "
        + endpoint.quote(table.name())
        + (order.isEmpty() ? "" : " ORDER BY " + order);
  }

  /** The physical columns by which the server keeps the rows, if it reads them in that order. */
  static List<String> key(Table table) {
    if (table.hiddenKey() != null) {
      return List.of(table.hiddenKey());
    }
    return table
        .primaryKey()
        .filter(key -> key.parts().stream().allMatch(part -> part.prefix() == 0))
        .map(Table.Index::cells)
        .orElse(List.of());
  }

  /** Adds one of a protected column's cells. */
  void add(Column column, Cell cell) {
    addExpression(
        endpoint.dialect().queries().readable(table, column, cell, endpoint::quote), SqlType.BYTES);
  }
}
