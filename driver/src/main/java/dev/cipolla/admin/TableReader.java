package dev.cipolla.admin;

import dev.cipolla.error.Errors;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the values of a plain or protected table. */
final class TableReader {
  private interface Decoder {
    Object decode(Object stored) throws SQLException;
  }

  private final Scan scan;
  private final BulkIo io;
  private final List<SqlType> types;
  private final List<Decoder> decoders = new ArrayList<>();

  /** By position, the names of the protected columns that are NOT NULL. */
  private final Map<Integer, String> required = new HashMap<>();

  /**
   * Selects these columns.
   *
   * @param enciphered the names of those that are encrypted here or where the rows go
   */
  TableReader(Endpoint endpoint, Table table, List<Column> columns, Set<String> enciphered)
      throws SQLException {
    scan = new Scan(endpoint, table);
    io = endpoint.io();
    types =
        columns.stream()
            .map(column -> enciphered.contains(column.name()) ? column.type() : SqlType.OPAQUE)
            .toList();
    for (Column column : columns) {
      if (column.storage() instanceof Storage.Encrypted storage) {
        ColumnCipher cipher = endpoint.catalog().cipher(table.name(), column.name(), storage);
        Cell cell = storage.readable();
        scan.add(column, cell);
        if (!column.nullable()) {
          required.put(decoders.size(), table.name() + "." + column.name());
        }
        decoders.add(stored -> cipher.decrypt(cell.form(), (byte[]) stored));
      } else {
        if (Names.isKeyPart(column.name())) {
          // A plain table has no such column, but its server can compute the value.
          scan.addExpression(
              Generation.of(column, endpoint.dialect().syntax()).orElseThrow().sql(),
              column.type());
        } else {
          scan.add(((Storage.Plain) column.storage()).name(), column.type());
        }
        decoders.add(
            enciphered.contains(column.name())
                ? stored -> typed(endpoint.io(), table, column, stored)
                : stored -> stored);
      }
    }
  }

  static Object typed(BulkIo io, Table table, Column column, Object stored) throws SQLException {
    Object value = io.typed(stored, column.type());
    if (value == null) {
      throw Errors.refusal(
          "to encrypt the invalid dates in " + table.name() + "." + column.name(),
          "Set them to NULL or a real date and run the command again, or leave the column plain.");
    }
    return value;
  }

  /** Decoded rows as they are to be compared with those of a copy. */
  List<@Nullable Object[]> comparable(List<@Nullable Object[]> rows) {
    List<@Nullable Object[]> copies = new ArrayList<>(rows.size());
    for (@Nullable Object[] row : rows) {
      @Nullable Object[] copy = row.clone();
      for (int i = 0; i < types.size(); i++) {
        Object value = row[i];
        copy[i] = value == null ? null : io.comparable(value, types.get(i));
      }
      copies.add(copy);
    }
    return copies;
  }

  Scan scan() {
    return scan;
  }

  /** Turns scanned rows into values, in place. Any thread may do it. */
  List<@Nullable Object[]> decode(List<@Nullable Object[]> chunk) throws SQLException {
    for (@Nullable Object[] row : chunk) {
      for (int i = 0; i < decoders.size(); i++) {
        Object stored = row[i];
        if (stored == null && required.containsKey(i)) {
          throw Errors.tampered("A value of " + required.get(i));
        }
        row[i] = stored == null ? null : decoders.get(i).decode(stored);
      }
    }
    return chunk;
  }
}
