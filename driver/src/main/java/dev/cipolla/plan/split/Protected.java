package dev.cipolla.plan.split;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** One encrypted storage of a table's column, and the way between its values and its cells. */
public record Protected(Table table, Column column, Storage.Encrypted storage) {
  String name() {
    return table.name() + "." + column.name();
  }

  public ColumnCipher cipher(Workspace workspace) throws SQLException {
    return workspace.binding().schemas().catalog().cipher(table.name(), column.name(), storage);
  }

  boolean isIndexed(Form form) {
    return storage
        .open(form)
        .filter(
            cell -> table.indexes().stream().anyMatch(index -> index.cells().contains(cell.name())))
        .isPresent();
  }

  /** Decrypts the readable cell. */
  Conversion decoder(Workspace workspace) throws SQLException {
    ColumnCipher cipher = cipher(workspace);
    Form form = storage.readable().form();
    if (storage.type().kind() != Kind.TIMESTAMP) {
      return (cell, context) -> cell == null ? null : cipher.decrypt(form, (byte[]) cell);
    }
    return (cell, context) ->
        cell == null
            ? null
            : shift(cipher.decrypt(form, (byte[]) cell), ZoneOffset.UTC, context.zone());
  }

  /** Encrypts the values that the evaluator gives, which have the storage's type. */
  public Evaluator encoder(Cell cell, Evaluator value, Workspace workspace) throws SQLException {
    ColumnCipher cipher = cipher(workspace);
    return (row, context) -> {
      Object content = value.evaluate(row, context);
      return content == null ? null : cipher.encrypt(cell, atCipher(content, context));
    };
  }

  Position atCipher(Position position, Context context) throws SQLException {
    if (storage.type().kind() != Kind.TIMESTAMP) {
      return position;
    }
    if (position instanceof Position.At at) {
      return new Position.At(atCipher(at.value(), context));
    }
    return position instanceof Position.After after
        ? new Position.After(atCipher(after.value(), context))
        : position;
  }

  private Object atCipher(Object value, Context context) throws SQLException {
    // A bound far outside TIMESTAMP's range stays outside it in every zone, and must not overflow.
    return storage.type().kind() == Kind.TIMESTAMP
            && value instanceof LocalDateTime time
            && time.getYear() > 1900
            && time.getYear() < 9999
        ? shift(time, context.zone(), ZoneOffset.UTC)
        : value;
  }

  private static Object shift(Object value, ZoneId from, ZoneId to) {
    return value instanceof LocalDateTime time
        ? time.atZone(from).withZoneSameInstant(to).toLocalDateTime()
        : value;
  }
}
