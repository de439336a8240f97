package dev.cipolla.exec;

import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.schema.Column;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs the triggers of one table and event on the row that is in an execution's slots. */
record RowTriggers(RowPlan.Image row, Execution execution, boolean keepsInsertId) {
  /** Puts what the BEFORE triggers assign into the slots. */
  void before() throws SQLException {
    StoredLogic.Callee triggers = row.triggers().before();
    if (triggers != null) {
      List<Value> values = fire(triggers);
      List<Integer> fresh = row.fresh();
      for (int i = 0; i < fresh.size(); i++) {
        if (fresh.get(i) >= 0) {
          execution.set(fresh.get(i), values.get(fresh.size() + i).content());
        }
      }
    }
  }

  void after() throws SQLException {
    StoredLogic.Callee triggers = row.triggers().after();
    if (triggers != null) {
      fire(triggers);
    }
  }

  /** Computes the generated columns that are needed from the new row as it is now. */
  void generate() throws SQLException {
    if (row.generated() != null) {
      Feeding.loadOne(row.generated(), execution);
    }
  }

  private List<Value> fire(StoredLogic.Callee triggers) throws SQLException {
    generate();
    List<Column> columns = row.table().columns();
    List<Value> values = new ArrayList<>(2 * columns.size());
    for (List<Integer> slots : List.of(row.old(), row.fresh())) {
      for (int i = 0; i < columns.size(); i++) {
        values.add(
            slots.get(i) < 0
                ? Value.NULL
                : new Value(columns.get(i).type(), execution.parameter(slots.get(i))));
      }
    }
    Nesting nesting = execution.host().nesting();
    Work call = () -> nesting.call(triggers, values, execution.control());
    if (keepsInsertId) {
      nesting.keepingInsertId(call);
    } else {
      call.run();
    }
    return values;
  }
}
