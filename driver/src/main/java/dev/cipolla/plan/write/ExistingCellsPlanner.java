package dev.cipolla.plan.write;

import dev.cipolla.onion.Cell;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Plans {@link Write.ExistingCells}. The lookup takes no lock: a cell that is used again holds the
 * right value whatever happens meanwhile.
 */
final class ExistingCellsPlanner {
  private final Workspace workspace;
  private final UniqueKeyPlanner keys;
  private final Map<Symbol, String> cells = new LinkedHashMap<>();
  private final List<Term> outputs = new ArrayList<>();
  private final Map<String, Integer> valueSlots = new LinkedHashMap<>();
  private final Map<String, Write.RandomisedCell> planned = new LinkedHashMap<>();

  ExistingCellsPlanner(
      Workspace workspace,
      Relation.Scan target,
      List<Column> overwritten,
      Function<Column, Term.Parameter> incoming)
      throws SQLException {
    this.workspace = workspace;
    this.keys = new UniqueKeyPlanner(workspace, target, incoming);
    for (Column column : overwritten) {
      for (Cell cell :
          column.storage() instanceof Storage.Encrypted storage
              ? storage.cells()
              : List.<Cell>of()) {
        if (cell.isRandomised()) {
          Symbol bytes = new Symbol("cell", SqlType.BYTES, false, List.of());
          cells.put(bytes, cell.name());
          outputs.addAll(List.of(target.symbol(column).ref(), bytes.ref()));
          valueSlots.put(cell.name(), incoming.apply(column).index());
        }
      }
    }
  }

  /** Makes a row's randomised cells take the bytes that the executor has chosen. */
  void reuse(Map<String, String> values) {
    valueSlots.forEach(
        (cell, valueSlot) -> {
          String mark = Objects.requireNonNull(values.get(cell));
          Write.RandomisedCell randomised =
              planned.computeIfAbsent(
                  cell,
                  unused ->
                      new Write.RandomisedCell(
                          valueSlot,
                          workspace.parts().finish(mark).bindings().get(0),
                          workspace.binding().slot(SqlType.BYTES, false).index()));
          values.put(cell, workspace.parts().unless(mark, FeedBuilder.read(randomised.cellSlot())));
        });
  }

  Write.ExistingCells plan() throws SQLException {
    return new Write.ExistingCells(keys.plan(outputs, cells), List.copyOf(planned.values()));
  }
}
