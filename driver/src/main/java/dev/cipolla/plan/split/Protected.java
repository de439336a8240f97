package dev.cipolla.plan.split;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.RowKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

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
  Conversion decoder(Workspace workspace, boolean neverNull) throws SQLException {
    ColumnCipher cipher = cipher(workspace);
    Form form = storage.readable().form();
    boolean shifts = storage.type().kind() == Kind.TIMESTAMP;
    return (cell, context) -> {
      if (cell == null) {
        if (neverNull) {
          throw Errors.tampered("A value of " + name());
        }
        return null;
      }
      Object value = cipher.decrypt(form, (byte[]) cell);
      return shifts ? shift(value, ZoneOffset.UTC, context.zone()) : value;
    };
  }

  /**
   * Encrypts the values that the evaluator gives, which have the storage's type.
   *
   * @param rowKey gives the {@link RowKey} for a bound cell
   */
  public Evaluator encoder(
      Cell cell, Evaluator value, @Nullable Evaluator rowKey, Workspace workspace)
      throws SQLException {
    ColumnCipher cipher = cipher(workspace);
    return (row, context) -> {
      Object content = value.evaluate(row, context);
      return content == null
          ? null
          : cipher.encrypt(
              cell,
              atCipher(content, context),
              rowKey == null ? null : (RowKey) rowKey.evaluate(row, context));
    };
  }

  /** Gives the DET cell of each value, or one that equals none if the column cannot hold it. */
  public Evaluator keyEncoder(Evaluator value, Workspace workspace) throws SQLException {
    ColumnCipher cipher = cipher(workspace);
    return (row, context) -> {
      Object content = value.evaluate(row, context);
      return content == null
          ? null
          : cipher.token(Form.DET, new Position.At(atCipher(content, context)));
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
