package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Moves the generating of a table's columns and key parts between the server and the driver, around
 * a live change. The driver takes over before their sources are encrypted, and hands them back
 * after those are decrypted.
 */
final class GeneratorChanges {
  private GeneratorChanges() {}

  /** The change that a table needs before it is brought to the policy, if any. */
  static Optional<TableChange> before(DdlContext ddl, Table table, Policy policy)
      throws SQLException {
    return change(ddl, table, draft -> draft.coming = policy);
  }

  /** Hands back what no longer needs the driver. */
  static void release(DdlContext ddl, Workbench bench) throws SQLException {
    for (Table table : bench.schema().tables()) {
      Optional<TableChange> change =
          table.columns().stream().anyMatch(Column::isComputed)
              ? change(ddl, table, draft -> draft.releases = true)
              : Optional.empty();
      if (change.isPresent()) {
        change.get().run(bench);
      }
    }
  }

  private static Optional<TableChange> change(DdlContext ddl, Table table, AlterTable.Edit edit)
      throws SQLException {
    if (table.columns().stream().noneMatch(Column::generated)
        && table.indexes().stream()
            .flatMap(index -> index.parts().stream())
            .noneMatch(part -> part.expression() || part.prefix() > 0)) {
      return Optional.empty();
    }
    TableChange change = new TableChange(ddl, table.name(), edit);
    return computed(change.after).equals(computed(table)) ? Optional.empty() : Optional.of(change);
  }

  private static List<String> computed(Table table) {
    return table.columns().stream().filter(Column::isComputed).map(Column::name).toList();
  }
}
