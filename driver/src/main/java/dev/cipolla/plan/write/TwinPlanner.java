package dev.cipolla.plan.write;

import dev.cipolla.onion.Cell;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.split.QuerySplit;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.sql.Op;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Plans the look-up of the row that a REPLACE or an upsert meets. MySQL's counts and ON UPDATE
 * timestamps show whether the bytes changed, so unchanged values must keep their randomised cells.
 * The look-up takes no lock: a cell that is used again holds the right value whatever happens
 * meanwhile.
 */
final class TwinPlanner {
  private final Workspace workspace;
  private final Relation.Scan scan;
  private final List<Term> keys = new ArrayList<>();
  private final List<Term> outputs = new ArrayList<>();
  private final List<Integer> valueSlots = new ArrayList<>();
  private final Map<String, Integer> cellSlots = new LinkedHashMap<>();

  TwinPlanner(
      Workspace workspace,
      Relation.Scan target,
      List<Column> overwritten,
      Function<Column, Term.Parameter> incoming)
      throws SQLException {
    this.workspace = workspace;
    Map<Symbol, String> cells = new LinkedHashMap<>();
    Binding binding = workspace.binding();
    for (List<Column> key : TableKeys.unique(target.table())) {
      List<Term> equal = new ArrayList<>();
      for (Column column : key) {
        equal.add(binding.call(Op.EQ, target.symbol(column).ref(), incoming.apply(column)));
      }
      keys.add(binding.connect(Op.AND, equal));
    }
    for (Column column : overwritten) {
      for (Cell cell :
          column.storage() instanceof Storage.Encrypted storage
              ? storage.cells()
              : List.<Cell>of()) {
        if (NewRow.isRandomised(cell)) {
          Symbol bytes = new Symbol("cell", SqlType.BYTES, false, List.of());
          cells.put(bytes, cell.name());
          outputs.addAll(List.of(target.symbol(column).ref(), bytes.ref()));
          valueSlots.add(incoming.apply(column).index());
          cellSlots.put(cell.name(), workspace.binding().slot(SqlType.BYTES, false).index());
        }
      }
    }
    this.scan = new Relation.Scan(target.database(), target.table(), target.columns(), cells, null);
  }

  /** Makes a row's randomised cells take the old bytes where there are any. */
  void reuse(Map<String, String> values) {
    cellSlots.forEach(
        (cell, slot) ->
            values.put(
                cell,
                workspace
                    .parts()
                    .unless(Objects.requireNonNull(values.get(cell)), FeedBuilder.read(slot))));
  }

  Write.Twin plan() throws SQLException {
    Binding binding = workspace.binding();
    Term anyKey = keys.isEmpty() ? binding.constant(Value.NULL) : binding.connect(Op.OR, keys);
    RowSource row =
        QuerySplit.of(new Relation.Filter(scan, Terms.conjuncts(anyKey)), outputs, workspace, false)
            .rows();
    return new Write.Twin(row, valueSlots, List.copyOf(cellSlots.values()));
  }
}
