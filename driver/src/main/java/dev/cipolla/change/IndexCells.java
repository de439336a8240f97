package dev.cipolla.change;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the cells of an index. Keys and joins need DET. Elsewhere OPE serves both equality and
 * ranges, unless it covers only the start of a string or an interval. Buckets take its place.
 */
final class IndexCells {
  private IndexCells() {}

  static Table.Index choose(Table.Index index, Table table, Policy policy) {
    if (table.searchedByDriver().contains(index)) {
      return index.withParts(
          index.parts().stream().map(part -> part.on(part.text(), null, null)).toList());
    }
    int keyed = index.kind() != Table.IndexKind.ORDINARY ? index.parts().size() : 0;
    for (Table.ForeignKey key : table.foreignKeys()) {
      keyed = index.startsWith(key.columns()) ? Math.max(keyed, key.columns().size()) : keyed;
    }
    List<Table.Part> parts = new ArrayList<>();
    boolean servesRange = false;
    for (Table.Part part : index.parts()) {
      Column column = part.expression() ? null : table.column(part.text()).orElseThrow();
      Optional<Column> hidden = table.keyPart(index, parts.size());
      if (hidden.isPresent()) {
        // A key on a prefix finds no whole value, so a second index does.
        String whole =
            column == null || servesRange || !column.isProtected()
                ? null
                : Layouts.keyCell(column.storage()).orElse(null);
        parts.add(
            part.on(part.text(), Layouts.keyCell(hidden.get().storage()).orElse(null), whole));
        servesRange |= whole != null;
      } else if (column == null) {
        parts.add(part);
      } else if (column.storage() instanceof Storage.Encrypted stored) {
        String equality = stored.open(Form.DET).map(Cell::name).orElse(null);
        String order = stored.rangeCell().map(Cell::name).orElse(null);
        boolean needsEquality =
            parts.size() < keyed
                || isJoined(policy, table, column)
                || isString(stored)
                || stored.granularity() != null;
        boolean takesEquality = equality != null && (order == null || needsEquality);
        parts.add(
            part.on(
                column.name(),
                takesEquality ? equality : order,
                takesEquality && !servesRange ? order : null));
        servesRange |= takesEquality && order != null;
      } else {
        parts.add(part.on(column.name(), column.storage().names().get(0), null));
      }
    }
    return index.withParts(parts);
  }

  private static boolean isString(Storage.Encrypted stored) {
    Kind kind = stored.encoding().type().kind();
    return kind == Kind.VARCHAR || kind.isBinary();
  }

  private static boolean isJoined(Policy policy, Table table, Column column) {
    return policy.joins().stream()
        .flatMap(List::stream)
        .anyMatch(
            name -> name.table().equalsIgnoreCase(table.name()) && column.isNamed(name.column()));
  }
}
