package dev.cipolla.catalog;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SchemaTrait;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a protected table on the server differs from its definition in the catalog, because a client
 * without the driver has changed it.
 *
 * @param physical the server's description, which nobody has signed
 * @param schema has the parents of its foreign keys
 */
public record Drift(Table stored, Table physical, Schema schema) {
  public static Optional<String> marker(Table physical) {
    return physical.columns().stream().map(Column::name).filter(Names::isMarker).findFirst();
  }

  /**
   * What keeps the driver from following the change by itself, as the rest of "the table, which".
   */
  Optional<String> obstacle() {
    Optional<String> marker = marker(physical);
    if (marker.isEmpty()) {
      return Optional.of("was replaced by a plain one");
    } else if (!marker.get().equalsIgnoreCase(stored.marker())) {
      return Optional.of("is from another time than the catalog, as after a restore");
    }
    Optional<String> damage = damage();
    if (damage.isPresent()) {
      return damage;
    }
    // Else the server could have an INSERT without column names put a secret into a plain column.
    List<Column> columns = columns();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (column.isProtected() && stored.columns().indexOf(column) != i) {
        return Optional.of(
            "another client has changed so that "
                + column.name()
                + " is in another place"
                + changedColumns(columns));
      }
    }
    return Optional.empty();
  }

  private String changedColumns(List<Column> columns) {
    List<String> names =
        Stream.concat(
                columns.stream()
                    .filter(column -> stored.column(column.name()).isEmpty())
                    .map(column -> column.name() + " is new"),
                stored.columns().stream()
                    .filter(
                        column -> !column.isProtected() && physical.column(column.name()).isEmpty())
                    .map(column -> column.name() + " is gone"))
            .toList();
    return names.isEmpty() ? "" : " (" + String.join(", ", names) + ")";
  }

  /** What no command can take into the catalog. */
  public Optional<String> damage() {
    for (Column column : stored.columns()) {
      for (String cell : column.isProtected() ? column.storage().names() : List.<String>of()) {
        if (physical.column(cell).isEmpty()) {
          return Optional.of("has lost the physical column " + cell + " of " + column.name());
        }
      }
      if (column.isProtected()
          && !column.storage().names().contains(column.name())
          && physical.column(column.name()).isPresent()) {
        return Optional.of("has a plain column of the same name as the protected " + column.name());
      }
    }
    return Optional.empty();
  }

  /** The stored definition with the other client's columns, keys and CHECKs. */
  public Table actual() {
    Table table =
        stored
            .withColumns(columns())
            .withIndexes(indexes())
            .withForeignKeys(foreignKeys())
            .withConstraints(checks());
    return table.withPlainPartsOf(physical).withOptions(stored.options(), stored.collation());
  }

  private List<Column> columns() {
    Set<Column> columns = new LinkedHashSet<>();
    for (Column shown : physical.columns()) {
      if (!Names.isReserved(shown.name())) {
        columns.add(owner(stored, shown.name()).orElse(shown));
      }
    }
    return List.copyOf(columns);
  }

  /** The protected column that has this physical one. */
  private static Optional<Column> owner(Table table, String cell) {
    return table.columns().stream()
        .filter(
            column -> {
              Storage shadow = column.shadow();
              return column.isProtected()
                  && (column.storage().names().contains(cell)
                      || (shadow != null && shadow.names().contains(cell)));
            })
        .findFirst();
  }

  private static List<String> logical(@Nullable Table table, List<String> cells) {
    return cells.stream()
        .map(cell -> table == null ? cell : owner(table, cell).map(Column::name).orElse(cell))
        .toList();
  }

  private List<Table.Index> indexes() {
    List<Table.Index> shown = new ArrayList<>(physical.indexes());
    shown.removeIf(
        index ->
            Names.isReserved(index.name()) || index.cells().stream().anyMatch(Names::isReserved));
    List<Table.Index> indexes = new ArrayList<>();
    for (Table.Index index : stored.indexes()) {
      // Databases make up some names, so an index is known by what it does.
      List<Table.Index> alike =
          shown.stream()
              .filter(
                  other ->
                      other.kind() == index.kind()
                          && cellsOf(physical, other).equals(cellsOf(stored, index)))
              .toList();
      Optional<Table.Index> match =
          alike.stream()
              .filter(other -> other.name().equalsIgnoreCase(index.name()))
              .findFirst()
              .or(() -> alike.stream().findFirst());
      match.ifPresent(shown::remove);
      if (match.isPresent() || cellsOf(stored, index).isEmpty()) {
        indexes.add(index);
      }
    }
    for (Table.Index index : shown) {
      indexes.add(index.withParts(index.parts().stream().map(this::logical).toList()));
    }
    return indexes;
  }

  /** An expression counts as one, whatever its text, since the server rewords it. */
  private static List<String> cellsOf(Table table, Table.Index index) {
    List<Table.Part> parts = index.parts();
    return IntStream.range(0, parts.size())
        .mapToObj(
            i ->
                parts.get(i).expression() && table.keyPart(index, i).isEmpty()
                    ? "()"
                    : parts.get(i).cell())
        .filter(Objects::nonNull)
        .map(cell -> cell.toLowerCase(Locale.ROOT))
        .toList();
  }

  private Table.Part logical(Table.Part part) {
    return owner(stored, part.text())
        .map(
            column -> new Table.Part(column.name(), false, 0, part.descending(), part.text(), null))
        .orElse(part);
  }

  private List<Table.ForeignKey> foreignKeys() {
    List<Table.ForeignKey> keys = new ArrayList<>(stored.foreignKeys());
    keys.removeIf(
        key ->
            key.link() == Table.Link.STORED
                && physical.foreignKeys().stream()
                    .noneMatch(shown -> shown.name().equalsIgnoreCase(key.name())));
    for (Table.ForeignKey shown : physical.foreignKeys()) {
      if (!Names.isReserved(shown.name())
          && keys.stream().noneMatch(key -> key.name().equalsIgnoreCase(shown.name()))) {
        keys.add(
            shown
                .withColumns(logical(stored, shown.columns()))
                .withParent(
                    shown.parent(),
                    logical(schema.table(shown.parent()).orElse(null), shown.parentColumns())));
      }
    }
    return keys;
  }

  private List<Table.Check> checks() {
    List<Table.Check> checks = new ArrayList<>(stored.constraints());
    checks.removeIf(
        check ->
            !check.local()
                && physical.constraints().stream()
                    .noneMatch(shown -> shown.name().equalsIgnoreCase(check.name())));
    for (Table.Check shown : physical.constraints()) {
      if (!Names.isReserved(shown.name())
          && checks.stream().noneMatch(check -> check.name().equalsIgnoreCase(shown.name()))) {
        checks.add(shown);
      }
    }
    return checks;
  }

  /**
   * Where the server cannot place a column, the stored table's order counts, and new columns come
   * last.
   */
  public static Table inDeclaredOrder(Table stored, Table physical, Dialect dialect) {
    if (!dialect.schemas().has(SchemaTrait.APPENDS_COLUMNS)) {
      return physical;
    }
    Comparator<Column> order =
        Comparator.comparingInt(
            shown ->
                owner(stored, shown.name())
                    .or(() -> stored.column(shown.name()))
                    .map(stored.columns()::indexOf)
                    .orElse(Integer.MAX_VALUE));
    return physical.withColumns(physical.columns().stream().sorted(order).toList());
  }
}
