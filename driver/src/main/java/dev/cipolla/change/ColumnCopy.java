package dev.cipolla.change;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.RowKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one column's values get from its storage into its shadow. */
final class ColumnCopy {
  private final Dialect dialect;
  private final String name;
  private final String source;
  private final Storage from;
  private final Storage to;
  private final Converter converter;
  private final @Nullable ColumnCipher reader;
  private final @Nullable ColumnCipher writer;

  ColumnCopy(Dialect dialect, Catalog catalog, Table table, Column column, Converter converter)
      throws SQLException {
    this.dialect = dialect;
    this.name = table.name() + "." + column.name();
    this.from = column.storage();
    this.to = Objects.requireNonNull(column.shadow());
    this.converter = converter;
    this.source =
        from instanceof Storage.Encrypted stored
            ? dialect.queries().readable(table, column, stored.readable(), dialect::quote)
            : dialect.schemas().changes().exact(dialect.quote(from.names().get(0)), from.type());
    this.reader =
        from instanceof Storage.Encrypted stored
            ? catalog.cipher(table.name(), column.name(), stored)
            : null;
    this.writer =
        to instanceof Storage.Encrypted stored
            ? catalog.cipher(table.name(), column.name(), stored)
            : null;
  }

  /** What to select for {@link #read}. */
  String source() {
    return source;
  }

  List<String> targets() {
    return to.names().stream().map(dialect::quote).toList();
  }

  /** A condition that holds in the rows that still need the copy. */
  String unfilled() {
    return source() + " IS NOT NULL AND (" + String.join(" IS NULL OR ", targets()) + " IS NULL)";
  }

  @Nullable Object read(ResultSet rows, int index) throws SQLException {
    if (reader != null && from instanceof Storage.Encrypted stored) {
      byte[] cell = rows.getBytes(index);
      return cell == null ? null : reader.decrypt(stored.readable().form(), cell);
    }
    SqlType type = from.type();
    Object value =
        dialect.read(rows, index, type.kind() == Kind.FLOAT ? SqlType.of(Kind.DOUBLE) : type);
    boolean isText = type.kind().isText() || type.kind() == Kind.JSON;
    if (value instanceof String text
        && (!isText || (type.kind() == Kind.ENUM && !type.members().contains(text)))) {
      throw Errors.refusal(
          "to encrypt "
              + name
              + ", which holds a value that its type does not allow, such as the 30th of February",
          "Correct those rows first.");
    }
    return value;
  }

  /** What goes into each of the {@link #targets}. */
  List<@Nullable Object> cells(@Nullable Object value, @Nullable RowKey row) throws SQLException {
    Object converted = value == null ? null : converter.convert(value);
    List<@Nullable Object> cells = new ArrayList<>();
    if (writer != null && to instanceof Storage.Encrypted stored) {
      for (Cell cell : stored.cells()) {
        cells.add(converted == null ? null : writer.encrypt(cell, converted, row));
      }
    } else {
      cells.add(converted);
    }
    return cells;
  }

  /**
   * What stands for the value in a {@link RowKey}, if the shadow is going to be part of the key.
   */
  Object keyPart(Object value) throws SQLException {
    Object converted = Objects.requireNonNull(converter.convert(value));
    return writer != null && to instanceof Storage.Encrypted stored
        ? writer.encrypt(stored.open(Form.DET).orElseThrow(), converted)
        : converted;
  }

  /** True if each new cell is an old one without its sealing layer, which the server can strip. */
  boolean peelsOnServer() {
    return from instanceof Storage.Encrypted old
        && to instanceof Storage.Encrypted stored
        && old.keyId().equals(stored.keyId())
        && old.type().equals(stored.type())
        && stored.cells().stream()
            .allMatch(cell -> !cell.sealed() && sealed(cell).flatMap(this::unseal).isPresent());
  }

  /** Adds the assignments, and the sealing keys that they take. */
  void peel(List<String> assignments, List<@Nullable Object> parameters) throws SQLException {
    for (Cell cell : ((Storage.Encrypted) to).cells()) {
      Cell sealed = sealed(cell).orElseThrow();
      assignments.add(dialect.quote(cell.name()) + " = " + unseal(sealed).orElseThrow());
      parameters.add(Objects.requireNonNull(reader).sealKey(sealed));
    }
  }

  private Optional<Cell> sealed(Cell open) {
    return ((Storage.Encrypted) from)
        .cells().stream()
            .filter(
                cell ->
                    cell.form() == open.form()
                        && cell.sealed()
                        && Objects.equals(cell.granularity(), open.granularity()))
            .findFirst();
  }

  private Optional<String> unseal(Cell sealed) {
    return dialect.schemas().changes().unseal(dialect.quote(sealed.name()));
  }
}
