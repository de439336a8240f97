package dev.cipolla.plan.write;

import dev.cipolla.catalog.TableName;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Finds the writes whose outcome rests on the plain columns or the keys of a protected table.
 * Another client can change those without a trace in the catalog. Other writes leave them to the
 * server.
 */
public final class PlainParts {
  private PlainParts() {}

  public static List<TableName> usedBy(Plan.Action action, Binding binding) throws SQLException {
    List<Table> tables =
        binding.scans().stream().map(Relation.Scan::table).filter(Table::isProtected).toList();
    boolean used = action instanceof Write.ChangeByRow || action instanceof Write.InsertByRow;
    boolean checks = false;
    if (action instanceof Write.Insert insert) {
      used =
          insert.upsert() != null
              || insert.rows().stream().anyMatch(row -> plainReads(row.feed()) > 0);
      checks = insert.rows().stream().anyMatch(row -> !row.checks().isEmpty());
    } else if (action instanceof Write.Direct direct) {
      used = plainReads(direct.statement().feed()) > 0;
      checks = !direct.statement().checks().isEmpty();
    } else if (action instanceof Write.Computed computed) {
      // A row's key goes back to the server as it came.
      used =
          plainReads(computed.feed())
              > computed.targets().stream().mapToLong(target -> target.keySlots().size()).sum();
      checks = computed.targets().stream().anyMatch(target -> !target.checks().isEmpty());
    }
    for (Table table : tables) {
      used |= checks && checksPlainColumn(table, binding);
      used |=
          action instanceof Write
              && RowExpressions.sourcesOfComputed(table, binding.schemas().dialect().syntax())
                  .stream()
                  .anyMatch(column -> !column.isProtected());
    }
    return used
        ? tables.stream().map(table -> new TableName(null, table.name())).distinct().toList()
        : List.of();
  }

  private static long plainReads(Write.Feed feed) {
    Fetch fetch = feed.source().fetch();
    return fetch == null
        ? 0
        : fetch.reads().stream()
            .flatMap(List::stream)
            .filter(column -> column.decoder() == null)
            .count();
  }

  private static boolean checksPlainColumn(Table table, Binding binding) throws SQLException {
    for (Table.Check check : table.constraints()) {
      Set<String> names = SqlText.names(check.sql(), binding.schemas().dialect().syntax());
      for (Column column : table.columns()) {
        if (check.local()
            && !column.isProtected()
            && names.contains(column.name().toLowerCase(Locale.ROOT))) {
          return true;
        }
      }
    }
    return false;
  }
}
