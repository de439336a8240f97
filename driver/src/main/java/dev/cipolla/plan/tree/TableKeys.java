package dev.cipolla.plan.tree;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import java.util.Comparator;
import java.util.List;

/** The keys of a table, as columns. */
public final class TableKeys {
  private TableKeys() {}

  /** Each primary or unique key, the primary one first. */
  public static List<List<Column>> unique(Table table) {
    return table.indexes().stream()
        .filter(index -> index.primary() || index.unique())
        .filter(index -> index.columns().stream().allMatch(name -> table.column(name).isPresent()))
        .sorted(Comparator.comparing(index -> !index.primary()))
        .map(
            index ->
                index.columns().stream().map(name -> table.column(name).orElseThrow()).toList())
        .toList();
  }

  /** The unique keys that no NULL can get round. */
  public static List<List<Column>> strict(Table table) {
    return unique(table).stream().filter(key -> key.stream().noneMatch(Column::nullable)).toList();
  }

  /** The columns that identify a row and give the table its order; empty if there are none. */
  public static List<Column> identifying(Table table) {
    return strict(table).stream().findFirst().orElse(List.of());
  }
}
