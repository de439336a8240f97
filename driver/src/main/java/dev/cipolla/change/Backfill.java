package dev.cipolla.change;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.onion.RowKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills a table's shadows in the rows that no writer has. A row is done once its new cells are not
 * NULL, so the work resumes without a record of its own. Rows that are locked are left for the next
 * pass, and so no application waits for longer than one chunk takes.
 */
final class Backfill {
  private static final int ROWS = 500;
  private static final int LARGE_ROWS = 20;
  private static final long LARGE_VALUE = 0xFFFF;
  private static final Duration BETWEEN_PASSES = Duration.ofMillis(50);

  private record Key(String sql, SqlType type) {}

  private final Workbench bench;
  private final Connection raw;
  private final Dialect dialect;
  private final Table table;
  private final List<ColumnCopy> copies = new ArrayList<>();
  private final List<Key> keys = new ArrayList<>();
  private final String keyList;
  private final String unfilled;
  private final int chunk;
  private boolean commits = true;

  /** {@code conversions} are by column, for those whose type changes. */
  Backfill(Workbench bench, Table table, Map<String, Converter> conversions) throws SQLException {
    this.bench = bench;
    this.raw = bench.raw;
    this.dialect = bench.dialect;
    this.table = table;
    Catalog catalog = bench.editor.catalog(bench.schema());
    boolean large = false;
    for (Column column : table.columns()) {
      if (column.shadow() != null) {
        copies.add(
            new ColumnCopy(
                dialect,
                catalog,
                table,
                column,
                conversions.getOrDefault(column.name(), value -> value)));
        large |= column.type().length() > LARGE_VALUE;
      }
    }
    for (String cell :
        table.primaryKey().map(Table.Index::cells).orElse(List.of(Names.HIDDEN_KEY))) {
      Storage plain =
          table.columns().stream()
              .map(Column::storage)
              .filter(storage -> storage instanceof Storage.Plain own && own.name().equals(cell))
              .findFirst()
              .orElse(null);
      keys.add(new Key(dialect.quote(cell), plain == null ? SqlType.BYTES : plain.type()));
    }
    keyList = keys.stream().map(Key::sql).collect(Collectors.joining(", "));
    unfilled =
        copies.stream().map(ColumnCopy::unfilled).collect(Collectors.joining(" OR ", "(", ")"));
    chunk = large ? LARGE_ROWS : ROWS;
  }

  void run() throws SQLException {
    long left = copies.isEmpty() ? 0 : count();
    if (left == 0) {
      return;
    }
    bench.observer.phase("filling the new columns of " + table.name());
    bench.observer.rowsAhead(table.name(), left);
    if (bench.support.isEnclosed(raw)) {
      // The transaction has the table to itself.
      commits = false;
      pass(false);
      return;
    }
    int isolation = raw.getTransactionIsolation();
    try (ChangeSupport.Scope session = bench.support.forBackfill(raw);
        ChangeSupport.Scope transaction = () -> endTransaction(isolation)) {
      raw.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      raw.setAutoCommit(false);
      // What the server cannot peel is left for the driver, which says what is wrong with it.
      boolean onServer = copies.stream().allMatch(ColumnCopy::peelsOnServer);
      for (long progressed = System.nanoTime(); left > 0; onServer = false) {
        pass(onServer);
        long before = left;
        left = count();
        raw.commit();
        if (left < before) {
          progressed = System.nanoTime();
        } else if (!onServer && bench.isImpatient(progressed)) {
          throw Fault.LOCK_TIMEOUT.error(
              "Rows of "
                  + table.name()
                  + " stay locked by another transaction. End it, and try again.");
        } else {
          bench.observer.check();
          Workbench.pause(BETWEEN_PASSES);
        }
      }
    }
  }

  private void endTransaction(int isolation) throws SQLException {
    raw.rollback();
    raw.setAutoCommit(true);
    raw.setTransactionIsolation(isolation);
  }

  private void commit() throws SQLException {
    if (commits) {
      raw.commit();
    }
  }

  private long count() throws SQLException {
    return Long.parseLong(
        Sql.column(
                raw, "SELECT COUNT(*) FROM " + dialect.quote(table.name()) + " WHERE " + unfilled)
            .get(0));
  }

  private void pass(boolean onServer) throws SQLException {
    List<@Nullable Object> last = null;
    while (true) {
      List<List<@Nullable Object>> rows = List.of();
      try {
        rows = lock(last, onServer);
        if (rows.isEmpty()) {
          commit();
          return;
        } else if (onServer) {
          peel(rows);
        } else {
          fill(rows);
        }
        commit();
        bench.observer.rowsDone(rows.size());
      } catch (SQLException e) {
        if (!commits || !bench.support.isContention(e)) {
          throw e;
        }
        raw.rollback();
        if (rows.isEmpty()) {
          return;
        }
      }
      last = rows.get(rows.size() - 1);
    }
  }

  /** The next rows after a key, each with its key and then its values. */
  private List<List<@Nullable Object>> lock(
      @Nullable List<@Nullable Object> after, boolean keysOnly) throws SQLException {
    List<ColumnCopy> read = keysOnly ? List.of() : copies;
    StringJoiner beyond = new StringJoiner(" OR ", " AND (", ")").setEmptyValue("");
    List<@Nullable Object> parameters = new ArrayList<>();
    for (int i = 0; after != null && i < keys.size(); i++) {
      beyond.add(
          keys.subList(0, i).stream()
                  .map(key -> key.sql() + " = ? AND ")
                  .collect(Collectors.joining())
              + keys.get(i).sql()
              + " > ?");
      parameters.addAll(after.subList(0, i + 1));
    }
    String sql =
        "SELECT "
            + keyList
            + read.stream().map(copy -> ", " + copy.source()).collect(Collectors.joining())
            + " FROM "
            + dialect.quote(table.name())
            + " WHERE "
            + unfilled
            + beyond
            + " ORDER BY "
            + keyList
            + " "
            + bench.support.lockFirst(chunk);
    try (PreparedStatement select = Sql.prepare(raw, sql)) {
      select.setMaxRows(chunk);
      bind(select, parameters);
      List<List<@Nullable Object>> rows = new ArrayList<>();
      try (ResultSet results = select.executeQuery()) {
        while (results.next()) {
          List<@Nullable Object> row = new ArrayList<>();
          for (Key key : keys) {
            row.add(dialect.read(results, row.size() + 1, key.type()));
          }
          for (ColumnCopy copy : read) {
            row.add(copy.read(results, row.size() + 1));
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }

  private void fill(List<List<@Nullable Object>> rows) throws SQLException {
    List<String> assignments =
        copies.stream()
            .flatMap(copy -> copy.targets().stream())
            .map(target -> target + " = ?")
            .toList();
    String where =
        keys.stream().map(key -> key.sql() + " = ?").collect(Collectors.joining(" AND "));
    try (PreparedStatement update = Sql.prepare(raw, update(assignments, where))) {
      for (List<@Nullable Object> row : rows) {
        List<@Nullable Object> parameters = new ArrayList<>();
        RowKey key = table.isBound() ? comingKey(row) : null;
        for (int i = 0; i < copies.size(); i++) {
          parameters.addAll(copies.get(i).cells(row.get(keys.size() + i), key));
        }
        parameters.addAll(row.subList(0, keys.size()));
        bind(update, parameters);
        update.addBatch();
      }
      if (IntStream.of(update.executeBatch()).anyMatch(count -> count == 0)) {
        throw Errors.refusal(
            "to change " + table.name() + ", whose rows it cannot find again by their primary key",
            "Give the table a key of an exact type.");
      }
    }
  }

  /** The row's key as it is going to be stored when the shadows take over. */
  private RowKey comingKey(List<@Nullable Object> row) throws SQLException {
    List<Column> copied =
        table.columns().stream().filter(column -> column.shadow() != null).toList();
    List<@Nullable Object> parts = new ArrayList<>();
    for (Column column : table.keyColumns()) {
      int copy = column.newestKeyStorage().equals(column.storage()) ? -1 : copied.indexOf(column);
      parts.add(
          copy < 0
              ? row.get(parts.size())
              : copies.get(copy).keyPart(Objects.requireNonNull(row.get(keys.size() + copy))));
    }
    return RowKey.of(parts);
  }

  private void peel(List<List<@Nullable Object>> rows) throws SQLException {
    List<String> assignments = new ArrayList<>();
    List<@Nullable Object> parameters = new ArrayList<>();
    for (ColumnCopy copy : copies) {
      copy.peel(assignments, parameters);
    }
    rows.forEach(parameters::addAll);
    String row = "(" + String.join(", ", Collections.nCopies(keys.size(), "?")) + ")";
    String where =
        "(" + keyList + ") IN (" + String.join(", ", Collections.nCopies(rows.size(), row)) + ")";
    try (PreparedStatement update = Sql.prepare(raw, update(assignments, where))) {
      bind(update, parameters);
      update.executeUpdate();
    }
  }

  /** Assigning an ON UPDATE timestamp to itself keeps it still. */
  private String update(List<String> assignments, String where) {
    Stream<String> stamps =
        table.columns().stream()
            .filter(column -> column.stampsUpdates() && column.storage() instanceof Storage.Plain)
            .map(column -> dialect.quote(column.storage().names().get(0)))
            .map(name -> name + " = " + name);
    return "UPDATE "
        + dialect.quote(table.name())
        + " SET "
        + Stream.concat(assignments.stream(), stamps).collect(Collectors.joining(", "))
        + " WHERE "
        + where;
  }

  private void bind(PreparedStatement statement, List<@Nullable Object> parameters)
      throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      dialect.bind(statement, i + 1, parameters.get(i));
    }
  }
}
