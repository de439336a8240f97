package dev.cipolla.admin;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.RowKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the values in a plain database that could not be encrypted, by trying each of them. */
public final class StoredValues {
  /**
   * {@code reason} is that of the first such row, and holds no value. Whole rows have no column.
   */
  public record Unfit(String table, String column, long rows, String reason) {
    @Override
    public String toString() {
      return rows
          + (column.isEmpty() ? " row" : " value")
          + (rows == 1 ? "" : "s")
          + " of "
          + table
          + (column.isEmpty() ? "" : "." + column)
          + " cannot be carried over. "
          + reason;
    }
  }

  private final Endpoint source;
  private final Table table;
  private final Map<String, Unfit> found = new ConcurrentSkipListMap<>();

  private StoredValues(Endpoint source, Table table) {
    this.source = source;
    this.table = table;
  }

  static void requireNone(List<Unfit> unfit, PrintWriter log) throws SQLException {
    unfit.forEach(log::println);
    if (!unfit.isEmpty()) {
      throw Errors.refusal(
          "to copy the values listed above",
          "Correct them, or leave their columns plain. Nothing was written.");
    }
  }

  static List<Unfit> find(Endpoint source, Endpoint target, Catalog future) throws SQLException {
    List<Unfit> all = unfitRows(source, target, future);
    try (Workers workers = new Workers(Runtime.getRuntime().availableProcessors())) {
      for (Table table : future.tables()) {
        StoredValues values = new StoredValues(source, table);
        values.scan(future, workers);
        all.addAll(values.found.values());
      }
    }
    return all;
  }

  /**
   * The rows that the target's server would not take, or not as they are. The source's server finds
   * them.
   */
  static List<Unfit> unfitRows(Endpoint source, Endpoint target, Catalog future)
      throws SQLException {
    List<Unfit> all = new ArrayList<>();
    for (String name : source.schemas().names(source.raw(), false)) {
      Table plain = source.table(name);
      all.addAll(unfitRows(source, target, plain, future.table(name).orElse(plain)));
    }
    return all;
  }

  private static List<Unfit> unfitRows(Endpoint source, Endpoint target, Table plain, Table future)
      throws SQLException {
    Map<String, String> conditions =
        new LinkedHashMap<>(source.io().unfitRows(plain, future, target.raw()));
    for (Table.Check check : plain.constraints()) {
      if (check.enforced()
          && future.checks().stream()
              .noneMatch(
                  local -> local.sql().equals(check.sql()) || local.name().equals(check.name()))) {
        conditions.put(
            "NOT (" + check.sql() + ")",
            "The server would reject that for the CHECK " + check.name() + ".");
      }
    }
    if (conditions.isEmpty()) {
      return List.of();
    }
    String counts =
        conditions.keySet().stream()
            .map(condition -> "COUNT(CASE WHEN " + condition + " THEN 1 END)")
            .collect(Collectors.joining(", "));
    Iterator<String> rows =
        Sql.rows(source.raw(), "SELECT " + counts + " FROM " + source.quote(plain.name()))
            .get(0)
            .iterator();
    List<Unfit> all = new ArrayList<>();
    conditions
        .values()
        .forEach(
            reason -> all.add(new Unfit(plain.name(), "", Long.parseLong(rows.next()), reason)));
    return all.stream().filter(unfit -> unfit.rows() > 0).toList();
  }

  private void scan(Catalog future, Workers workers) throws SQLException {
    Table plain = source.table(table.name());
    Scan scan = new Scan(source, plain);
    List<Column> columns = new ArrayList<>();
    List<ColumnCipher> ciphers = new ArrayList<>();
    for (Column column : table.columns()) {
      Optional<Column> stored = plain.column(column.name());
      if (column.storage() instanceof Storage.Encrypted storage && stored.isPresent()) {
        scan.add(column.name(), stored.get().type());
        columns.add(column);
        ciphers.add(future.cipher(table.name(), column.name(), storage));
      }
    }
    if (!columns.isEmpty()) {
      scan.run(
          (number, rows) ->
              workers.submit(
                  () -> {
                    for (@Nullable Object[] row : rows) {
                      for (int i = 0; i < row.length; i++) {
                        attempt(columns.get(i), ciphers.get(i), row[i]);
                      }
                    }
                  }));
      workers.await();
    }
  }

  private void attempt(Column column, ColumnCipher cipher, @Nullable Object stored) {
    if (stored == null) {
      return;
    }
    try {
      Object value = TableReader.typed(source.io(), table, column, stored);
      for (Cell cell : ((Storage.Encrypted) column.storage()).cells()) {
        // Paillier takes every number of its column, and is far too slow to try.
        if (cell.form() != Form.HOM) {
          cipher.encrypt(cell, value, RowKey.of(List.of()));
        }
      }
    } catch (SQLException e) {
      found.merge(
          column.name(),
          new Unfit(table.name(), column.name(), 1, String.valueOf(e.getMessage())),
          (first, next) ->
              new Unfit(first.table(), first.column(), first.rows() + 1, first.reason()));
    }
  }
}
