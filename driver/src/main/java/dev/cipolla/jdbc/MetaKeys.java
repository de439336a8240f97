package dev.cipolla.jdbc;

import dev.cipolla.schema.Table;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The lines that describe the logical indexes and foreign keys of protected tables. */
final class MetaKeys {
  private MetaKeys() {}

  static List<String> primaryKey(Table table) {
    return table.indexes().stream()
        .filter(Table.Index::primary)
        .map(Table.Index::columns)
        .findFirst()
        .orElse(List.of());
  }

  static void addIndexes(
      MetaScope scope, MetaTable meta, Table table, Predicate<Table.Index> wanted)
      throws SQLException {
    for (Table.Index index : table.indexes()) {
      for (int i = 0; wanted.test(index) && i < index.parts().size(); i++) {
        Table.Part part = index.parts().get(i);
        scope
            .name(meta.add(), "TABLE", table.name())
            .set("COLUMN_NAME", part.expression() ? null : part.text())
            .set("KEY_SEQ", i + 1)
            .set("PK_NAME", index.name())
            .set("INDEX_NAME", index.name())
            .set(
                "INDEX_QUALIFIER",
                scope.connection.options.has(Habit.NO_INDEX_QUALIFIER)
                    ? null
                    : scope.connection.getCatalog())
            .set("NON_UNIQUE", index.unique() || index.primary() ? 0 : 1)
            .set("TYPE", DatabaseMetaData.tableIndexOther)
            .set("ORDINAL_POSITION", i + 1)
            .set("ASC_OR_DESC", part.descending() ? "D" : "A")
            .set("CARDINALITY", 0)
            .set("PAGES", 0);
      }
    }
  }

  /** Replaces the foreign keys of protected tables. A null table's name stands for any. */
  static void correctReferences(
      MetaScope scope, MetaTable meta, @Nullable String parent, @Nullable String child) {
    Map<List<String>, String> parentKeys = new HashMap<>();
    for (MetaTable.Line line : meta.lines) {
      parentKeys.put(
          List.of(line.text("FKTABLE_NAME"), line.text("FK_NAME")), line.text("PK_NAME"));
    }
    meta.lines.removeIf(line -> scope.table(line, "FKTABLE").isPresent());
    for (Table table : scope.catalog.tables()) {
      for (Table.ForeignKey key : table.foreignKeys()) {
        boolean asked =
            (child == null || scope.isSame(child, table.name()))
                && (parent == null || scope.isSame(parent, key.parent()));
        for (int i = 0; asked && i < key.columns().size(); i++) {
          scope
              .name(scope.name(meta.add(), "PKTABLE", key.parent()), "FKTABLE", table.name())
              .set("PKCOLUMN_NAME", key.parentColumns().get(i))
              .set("FKCOLUMN_NAME", key.columns().get(i))
              .set("KEY_SEQ", i + 1)
              .set(
                  "UPDATE_RULE",
                  rule(key.onUpdate(), scope.connection.options.has(Habit.NO_ACTION_IS_RESTRICT)))
              .set(
                  "DELETE_RULE",
                  rule(key.onDelete(), scope.connection.options.has(Habit.NO_ACTION_IS_RESTRICT)))
              .set("FK_NAME", key.name())
              .set(
                  "PK_NAME",
                  parentKey(scope, key).orElse(parentKeys.get(List.of(table.name(), key.name()))))
              .set("DEFERRABILITY", DatabaseMetaData.importedKeyNotDeferrable);
        }
      }
    }
  }

  private static Optional<String> parentKey(MetaScope scope, Table.ForeignKey key) {
    return scope.catalog.table(key.parent()).stream()
        .flatMap(parent -> parent.indexes().stream())
        .filter(index -> index.columns().equals(key.parentColumns()))
        .map(Table.Index::name)
        .findFirst();
  }

  private static int rule(String action, boolean restricts) {
    return switch (action.toUpperCase(Locale.ROOT)) {
      case "CASCADE" -> DatabaseMetaData.importedKeyCascade;
      case "SET NULL" -> DatabaseMetaData.importedKeySetNull;
      case "SET DEFAULT" -> DatabaseMetaData.importedKeySetDefault;
      case "RESTRICT" -> DatabaseMetaData.importedKeyRestrict;
      default ->
          restricts ? DatabaseMetaData.importedKeyRestrict : DatabaseMetaData.importedKeyNoAction;
    };
  }
}
