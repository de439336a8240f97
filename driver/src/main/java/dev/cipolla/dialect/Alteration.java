package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The difference between two physical tables.
 *
 * @param renames the new names of physical columns, by their old ones; the marker is one of them
 * @param redefined columns, by new name, that are defined anew even if the text is the same
 * @param fills the values that added columns get in existing rows
 * @param clauses what the application wrote for the server to take as it is
 * @param rebuild whether the table must be written afresh
 */
public record Alteration(
    Table before,
    Table after,
    Map<String, String> renames,
    Set<String> redefined,
    Map<String, byte[]> fills,
    List<String> clauses,
    boolean rebuild) {

  public static Alteration between(Table before, Table after) {
    return new Alteration(before, after, Map.of(), Set.of(), Map.of(), List.of(), false);
  }

  /** The same change for a table that has a part of it already. */
  public Alteration from(Table start) {
    return new Alteration(start, after, renames, redefined, fills, clauses, rebuild);
  }

  /** The part that adds columns, if there is one. No column may be dropped or moved. */
  public Optional<Alteration> addedColumns() {
    List<Column> columns =
        after.columns().stream().map(column -> source(column).orElse(column)).toList();
    return columns.size() > before.columns().size()
        ? Optional.of(between(before, before.withColumns(columns)))
        : Optional.empty();
  }

  /** What a column of the changed table was before, unless it is new. */
  public Optional<Column> source(Column column) {
    for (Map.Entry<String, String> rename : renames.entrySet()) {
      if (column.isNamed(rename.getValue())) {
        return before.column(rename.getKey());
      }
    }
    return before.column(column.name()).filter(old -> !renames.containsKey(old.name()));
  }

  public List<Column> droppedColumns() {
    List<Column> dropped = new ArrayList<>(before.columns());
    after.columns().forEach(column -> source(column).ifPresent(dropped::remove));
    return dropped;
  }

  public boolean redefines(Column old, Column column) {
    return redefined.contains(column.name()) || !old.definition().equals(column.definition());
  }

  public List<Table.Index> droppedIndexes() {
    return before.indexes().stream()
        .filter(old -> after.indexes().stream().noneMatch(index -> continues(old, index)))
        .toList();
  }

  public List<Table.Index> addedIndexes() {
    return after.indexes().stream()
        .filter(index -> before.indexes().stream().noneMatch(old -> continues(old, index)))
        .toList();
  }

  private boolean continues(Table.Index old, Table.Index index) {
    List<Table.Part> parts = new ArrayList<>();
    for (Table.Part part : old.parts()) {
      String name = renames.getOrDefault(part.text(), part.text());
      boolean survives =
          after
              .column(name)
              .flatMap(this::source)
              .filter(was -> was.isNamed(part.text()))
              .isPresent();
      if (!part.expression() && !survives) {
        return false;
      }
      parts.add(part.expression() ? part : part.on(name, name, null));
    }
    return (old.primary() || old.name().equals(index.name()))
        && old.kind() == index.kind()
        && old.options().equals(index.options())
        && parts.equals(index.parts());
  }

  public List<Table.ForeignKey> droppedForeignKeys() {
    return missing(before.foreignKeys(), after.foreignKeys(), Table.ForeignKey::name);
  }

  public List<Table.ForeignKey> addedForeignKeys() {
    return missing(after.foreignKeys(), before.foreignKeys(), Table.ForeignKey::name);
  }

  public List<Table.Check> droppedChecks() {
    return missing(before.constraints(), after.constraints(), check -> check);
  }

  public List<Table.Check> addedChecks() {
    return missing(after.constraints(), before.constraints(), check -> check);
  }

  private static <T> List<T> missing(List<T> items, List<T> others, Function<T, Object> identity) {
    Set<Object> present = others.stream().map(identity).collect(Collectors.toSet());
    return items.stream().filter(item -> !present.contains(identity.apply(item))).toList();
  }
}
