package dev.cipolla.change;

import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps a logical table to the physical one that stores it. */
public final class Layouts {
  private static final int HIDDEN_KEY_BYTES = 16;

  private final DdlWriter writer;
  private final Syntax syntax;

  public Layouts(Dialect dialect) {
    this.writer = dialect.schemas().writer();
    this.syntax = dialect.syntax();
  }

  /** Decides which cells each index takes, and who applies each CHECK. */
  public Table arrange(Table table, Policy policy) throws SQLException {
    List<Table.Index> indexes = new ArrayList<>();
    for (Table.Index index : table.indexes()) {
      indexes.add(IndexCells.choose(index, table, policy));
    }
    List<Table.Check> checks = new ArrayList<>();
    for (Table.Check check : table.constraints()) {
      checks.add(
          new Table.Check(
              check.name(),
              check.sql(),
              check.enforced(),
              protectedIn(check.sql(), table).isPresent()));
    }
    return table.withIndexes(indexes).withConstraints(checks);
  }

  /** A protected column of the table that the SQL names. */
  public Optional<Column> protectedIn(String sql, Table table) throws SQLException {
    Set<String> names = SqlText.names(sql, syntax);
    return table.columns().stream()
        .filter(
            column ->
                column.isProtected() && names.contains(column.name().toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  /** The statement that creates an arranged table without foreign keys. */
  public String create(Table table) {
    return writer.create(physical(table, Schema.EMPTY)).commit();
  }

  /** The physical table; {@code schema} has its parents. */
  Table physical(Table table, Schema schema) {
    List<Column> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      columns.addAll(columns(column, table));
      Storage shadow = column.shadow();
      if (shadow != null) {
        columns.addAll(
            columns(
                Column.plain(column.name(), shadow.type(), true, "").withStorage(shadow, null),
                table));
      }
    }
    List<Table.Index> indexes = new ArrayList<>();
    table.indexes().forEach(index -> indexes.addAll(indexes(index, table)));
    String hiddenKey = table.hiddenKey();
    if (hiddenKey != null) {
      columns.add(
          Column.plain(
              hiddenKey, SqlType.BYTES, false, writer.bytes(HIDDEN_KEY_BYTES, true, false)));
      Table.Index key = Table.Index.of("", Table.IndexKind.PRIMARY, List.of(hiddenKey));
      indexes.add(0, key.withName(writer.indexName(table.name(), key, name -> false)));
    }
    String marker = table.marker();
    if (marker != null) {
      columns.add(marker(marker, false));
    }
    List<Table.ForeignKey> keys = new ArrayList<>();
    table.foreignKeys().forEach(key -> keys.addAll(links(key, table, schema)));
    return table
        .withColumns(columns)
        .withIndexes(indexes)
        .withForeignKeys(keys)
        .withConstraints(table.constraints().stream().filter(check -> !check.local()).toList());
  }

  Column marker(String name, boolean quiet) {
    return Column.plain(name, SqlType.of(Kind.TINYINT), false, writer.marker(name, quiet));
  }

  private List<Column> columns(Column column, Table table) {
    if (column.storage() instanceof Storage.Encrypted stored) {
      List<Column> cells = new ArrayList<>();
      for (Cell cell : stored.cells()) {
        String definition =
            writer.bytes(
                stored.encoding().width(cell, stored.type()),
                stored.encoding().fixedWidth(cell),
                column.nullable());
        cells.add(Column.plain(cell.name(), SqlType.BYTES, column.nullable(), definition));
      }
      return cells;
    }
    String definition =
        column.definition().isEmpty()
            ? writer.definition(column, table.collation())
            : column.definition();
    return List.of(
        Column.plain(column.storage().names().get(0), column.type(), column.nullable(), definition)
            .withDefault(column.defaultSql()));
  }

  /**
   * The index itself, a second one for ranges, and the copy of a key on shadows that children can
   * refer to.
   */
  private List<Table.Index> indexes(Table.Index index, Table table) {
    List<Table.Index> indexes = new ArrayList<>();
    List<Table.Part> parts = new ArrayList<>();
    List<Table.Part> newest = new ArrayList<>();
    for (int i = 0; i < index.parts().size(); i++) {
      Table.Part part = index.parts().get(i);
      Column named = part.expression() ? null : table.column(part.text()).orElseThrow();
      Column column = table.keyPart(index, i).orElse(named);
      String cell = part.cell();
      String rangeCell = part.rangeCell();
      if (column == null) {
        parts.add(part);
        continue;
      }
      if (rangeCell != null && named != null) {
        List<Table.Part> range =
            Stream.concat(parts.stream(), Stream.of(part(part, rangeCell, named.storage())))
                .toList();
        indexes.add(
            new Table.Index(
                Names.helper("r", rangeCell, index.name()),
                Table.IndexKind.ORDINARY,
                range,
                "",
                false));
      }
      if (cell != null) {
        parts.add(part(part, cell, column.storage()));
        Storage storage = column.newestKeyStorage();
        newest.add(part(part, keyCell(storage).orElse(cell), storage));
      }
    }
    if (!parts.isEmpty()) {
      indexes.add(0, index.withParts(parts));
    }
    if (index.unique() && !newest.equals(parts)) {
      indexes.add(
          new Table.Index(
              Names.helper("u", newest.toString(), index.name()),
              Table.IndexKind.UNIQUE,
              newest,
              "",
              false));
    }
    return indexes;
  }

  private Table.Part part(Table.Part part, String cell, Storage storage) {
    int prefix = part.prefix();
    if (storage instanceof Storage.Encrypted stored) {
      Cell indexed =
          stored.cells().stream()
              .filter(each -> each.name().equals(cell))
              .findFirst()
              .orElseThrow();
      prefix = writer.indexedPrefix(stored.encoding().width(indexed, stored.type()));
    }
    return new Table.Part(cell, false, prefix, part.descending(), cell, null);
  }

  private static List<Table.ForeignKey> links(Table.ForeignKey key, Table table, Schema schema) {
    Table parent =
        key.parent().equals(table.name()) ? table : schema.table(key.parent()).orElse(null);
    Table.ForeignKey stored =
        key.withColumns(cells(table, key.columns(), Column::storage))
            .withParent(key.parent(), cells(parent, key.parentColumns(), Column::storage));
    Table.ForeignKey newest =
        key.withName(Names.helper("f", "", key.name()))
            .withColumns(cells(table, key.columns(), Column::newestKeyStorage))
            .withParent(key.parent(), cells(parent, key.parentColumns(), Column::newestKeyStorage));
    return switch (key.link()) {
      case STORED -> List.of(stored);
      case NEWEST -> List.of(newest);
      case BOTH -> List.of(stored, newest);
      case WAITING ->
          List.of(
              stored
                  .withName(Names.helper("w", "", key.name()))
                  .withParent(Names.NO_PARENT, key.parentColumns()));
      case DETACHED -> List.of();
    };
  }

  private static List<String> cells(
      @Nullable Table table, List<String> columns, Function<Column, Storage> which) {
    return columns.stream()
        .map(
            name ->
                Optional.ofNullable(table)
                    .flatMap(known -> known.column(name))
                    .map(which)
                    .flatMap(Layouts::keyCell)
                    .orElse(name))
        .toList();
  }

  /** The physical column that a key is held on. */
  public static Optional<String> keyCell(Storage storage) {
    return storage instanceof Storage.Encrypted stored
        ? stored.open(Form.DET).map(Cell::name)
        : Optional.of(storage.names().get(0));
  }
}
