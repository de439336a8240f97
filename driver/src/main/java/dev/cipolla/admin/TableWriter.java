package dev.cipolla.admin;

import dev.cipolla.crypto.Words;
import dev.cipolla.dialect.Sql;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.RowKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.HiddenKeys;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Inserts values into a plain or protected table, as physical cells. */
final class TableWriter {
  private static final int MAX_PARAMETERS = 60_000;

  /** A Paillier cell is large and slow to make, so a chunk holds few. */
  private static final int MAX_SUMS = 250;

  /** What a number takes in a statement, or encryption adds to a text, as a rule. */
  private static final int SHORT_CELL = 128;

  private interface Encoder {
    Object encode(Object value, @Nullable RowKey row) throws SQLException;
  }

  private record Field(int from, SqlType type, Encoder encoder) {}

  private final BulkIo io;
  private final boolean hiddenKey;
  private final List<Field> fields = new ArrayList<>();
  private final String insert;
  private final String tuple;
  private final long maxBytes;
  private final boolean bound;

  /** The fields of the primary key, or without one those of the first unique key. */
  private final List<Field> key = new ArrayList<>();

  private final boolean keyIsProtected;
  private int sums;

  TableWriter(Endpoint endpoint, Table table, List<Column> columns) throws SQLException {
    io = endpoint.io();
    maxBytes = io.maxStatement(endpoint.raw());
    List<String> names = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (column.storage() instanceof Storage.Encrypted storage) {
        ColumnCipher cipher = endpoint.catalog().cipher(table.name(), column.name(), storage);
        for (Cell cell : storage.cells()) {
          names.add(cell.name());
          fields.add(new Field(i, SqlType.BYTES, (value, row) -> cipher.encrypt(cell, value, row)));
          sums += cell.form() == Form.HOM ? 1 : 0;
        }
      } else {
        names.add(column.name());
        fields.add(new Field(i, column.type(), (value, row) -> value));
      }
    }
    bound = table.isBound();
    List<String> keyCells =
        table
            .primaryKey()
            .or(() -> table.indexes().stream().filter(Table.Index::isKey).findFirst())
            .map(Table.Index::cells)
            .orElse(List.of());
    keyCells.stream()
        .filter(names::contains)
        .forEach(cell -> key.add(fields.get(names.indexOf(cell))));
    keyIsProtected = keyCells.stream().anyMatch(Names::isCell);
    hiddenKey = table.hiddenKey() != null;
    if (table.hiddenKey() != null) {
      names.add(table.hiddenKey());
    }
    List<String> values = new ArrayList<>(Collections.nCopies(names.size(), "?"));
    if (table.marker() != null) {
      names.add(table.marker());
      values.add("0");
    }
    names.replaceAll(endpoint::quote);
    insert =
        "INSERT INTO "
            + endpoint.quote(table.name())
            + " ("
            + String.join(", ", names)
            + ")"
            + io.valuesClause();
    tuple = "(" + String.join(",", values) + ")";
  }

  /** The most rows that {@link #write} takes at once. */
  int maxRows() {
    int fit = MAX_PARAMETERS / (fields.size() + 1);
    return sums == 0 ? fit : Math.min(fit, Math.max(1, MAX_SUMS / sums));
  }

  /** Whether rows that came in the order of their values would give the order of a key away. */
  boolean hasProtectedKey() {
    return keyIsProtected;
  }

  private List<@Nullable Object> storedKey(@Nullable Object[] row) throws SQLException {
    List<@Nullable Object> parts = new ArrayList<>();
    for (Field field : key) {
      Object value = row[field.from()];
      parts.add(value == null ? null : field.encoder().encode(value, null));
    }
    return parts;
  }

  /**
   * Bytes that sort about as the server keeps the rows, and that follow from the stored key alone.
   */
  byte[] sortKey(@Nullable Object[] row) throws SQLException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Object part : storedKey(row)) {
      if (part instanceof Long number) {
        bytes.writeBytes(Words.toBytes(number ^ Long.MIN_VALUE, Long.BYTES));
      } else {
        bytes.writeBytes(
            part instanceof byte[] cell
                ? cell
                : String.valueOf(part).getBytes(StandardCharsets.UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /** Keys for a table that declares none. Draw them in the rows' order, which they preserve. */
  List<byte[]> hiddenKeys(int rows) {
    List<byte[]> keys = new ArrayList<>();
    while (hiddenKey && keys.size() < rows) {
      keys.add(HiddenKeys.next());
    }
    return keys;
  }

  /** Any thread may call this with a connection of its own. */
  void write(Connection raw, List<@Nullable Object[]> rows, List<byte[]> hiddenKeys)
      throws SQLException {
    int half = rows.size() / 2;
    if (half > 0 && size(rows) > maxBytes) {
      write(raw, rows.subList(0, half), hiddenKey ? hiddenKeys.subList(0, half) : hiddenKeys);
      write(
          raw,
          rows.subList(half, rows.size()),
          hiddenKey ? hiddenKeys.subList(half, rows.size()) : hiddenKeys);
      return;
    }
    boolean joined = io.joinsRows();
    String tuples = String.join(",", Collections.nCopies(joined ? rows.size() : 1, tuple));
    try (PreparedStatement statement = Sql.prepare(raw, insert + tuples)) {
      int index = 0;
      for (int row = 0; row < rows.size(); row++) {
        RowKey rowKey = bound ? RowKey.of(storedKey(rows.get(row))) : null;
        for (Field field : fields) {
          Object value = rows.get(row)[field.from()];
          Object stored = value == null ? null : field.encoder().encode(value, rowKey);
          io.bind(statement, ++index, stored, field.type());
        }
        if (hiddenKey) {
          statement.setBytes(++index, hiddenKeys.get(row));
        }
        if (!joined) {
          statement.addBatch();
          index = 0;
        }
      }
      if (joined) {
        statement.executeUpdate();
      } else {
        statement.executeBatch();
      }
    }
  }

  /**
   * The most bytes that the rows take in a statement, where each may go as two hexadecimal digits.
   */
  private long size(List<@Nullable Object[]> rows) {
    long size = insert.length();
    for (@Nullable Object[] row : rows) {
      for (Field field : fields) {
        Object value = row[field.from()];
        size +=
            SHORT_CELL
                + 2
                    * (value instanceof byte[] bytes
                        ? bytes.length
                        : value instanceof String text ? 3L * text.length() : 0);
      }
    }
    return size;
  }
}
