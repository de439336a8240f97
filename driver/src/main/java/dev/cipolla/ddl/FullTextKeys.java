package dev.cipolla.ddl;

import dev.cipolla.error.Fault;
import dev.cipolla.onion.Cell;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/**
 * FULLTEXT indexes with a protected column. They exist only in the catalog, and the driver
 * searches.
 */
final class FullTextKeys {
  private FullTextKeys() {}

  /** Raises the error that the database would, for columns that cannot be searched together. */
  static void check(Table table, Table.Index index) throws SQLException {
    SqlType first = table.column(index.columns().get(0)).orElseThrow().type();
    for (String name : index.columns()) {
      SqlType type = table.column(name).orElseThrow().type();
      if (!type.kind().isText()
          || !type.members().isEmpty()
          || !Objects.equals(type.collation(), first.collation())) {
        throw Fault.NOT_FOR_FULLTEXT.error(
            "Column '" + name + "' cannot be part of FULLTEXT index");
      }
    }
  }

  /** A table that has no rows yet, with search cells that can narrow its full-text searches. */
  static Table withWordCells(Table table) {
    Table changed = table;
    for (Table.Index index : table.searchedByDriver()) {
      for (String name : index.columns()) {
        Column column = table.column(name).orElseThrow();
        if (column.storage() instanceof Storage.Encrypted stored) {
          List<Cell> cells = stored.cells().stream().map(Cell::findingWords).toList();
          changed = changed.withColumn(column.withStorage(stored.withCells(cells), null));
        }
      }
    }
    return changed;
  }
}
