package dev.cipolla.plan.tree;

import dev.cipolla.onion.Form;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of a table, as columns. */
public final class TableKeys {
  private TableKeys() {}

  /** Each primary or unique key, the primary one first. */
  public static List<List<Column>> unique(Table table) {
    List<List<Column>> keys = new ArrayList<>();
    for (Table.Index index : table.indexes()) {
      List<Column> key = new ArrayList<>();
      for (int i = 0; i < index.parts().size() && index.isKey(); i++) {
        Table.Part part = index.parts().get(i);
        table
            .keyPart(index, i)
            .or(() -> part.expression() ? Optional.empty() : table.column(part.text()))
            .ifPresent(key::add);
      }
      if (key.size() == index.parts().size()) {
        keys.add(index.primary() ? 0 : keys.size(), List.copyOf(key));
      }
    }
    return keys;
  }

  /** The unique keys that no NULL can get round. */
  public static List<List<Column>> strict(Table table) {
    return unique(table).stream().filter(key -> key.stream().noneMatch(Column::nullable)).toList();
  }

  /** The columns that identify a row and give the table its order; empty if there are none. */
  public static List<Column> identifying(Table table) {
    return strict(table).stream().findFirst().orElse(List.of());
  }

  /** A new symbol for each physical column that identifies a row. */
  public static Map<Symbol, String> rowKey(Table table) {
    Map<Symbol, String> cells = new LinkedHashMap<>();
    if (table.hiddenKey() != null) {
      cells.put(new Symbol("row key", SqlType.BYTES, false, List.of()), table.hiddenKey());
      return cells;
    }
    for (Column column : identifying(table)) {
      if (column.storage() instanceof Storage.Encrypted encrypted) {
        cells.put(
            new Symbol("row key", SqlType.BYTES, false, List.of()),
            encrypted.open(Form.DET).orElseThrow().name());
      } else {
        cells.put(
            new Symbol("row key", column.type(), false, List.of()),
            ((Storage.Plain) column.storage()).name());
      }
    }
    return cells;
  }
}
