package dev.cipolla.exec;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.schema.Column;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs the triggers of one table and event on the row that is in an execution's slots. */
record RowTriggers(RowPlan.Image row, Execution execution, boolean keepsInsertId) {
  /** Puts what the BEFORE triggers assign into the slots, and gives those slots. */
  Set<Integer> before() throws SQLException {
    Set<Integer> assigned = new HashSet<>();
    StoredLogic.Callee triggers = row.triggers().before();
    if (triggers != null) {
      List<Value> given = values();
      List<Value> values = new ArrayList<>(given);
      fire(triggers, values);
      List<Integer> fresh = row.fresh();
      for (int i = 0; i < fresh.size(); i++) {
        // Each assignment makes a new object, even for the same value.
        if (!isSameObject(values.get(fresh.size() + i), given.get(fresh.size() + i))) {
          execution.set(fresh.get(i), values.get(fresh.size() + i).content());
          assigned.add(fresh.get(i));
        }
      }
    }
    return assigned;
  }

  /**
   * Outside strict mode, the servers differ in what they make of such a NULL, and in which rows
   * they then write.
   */
  void refuseLaxNull(Set<Integer> assigned) throws SQLException {
    for (int slot : execution.strict() ? Set.<Integer>of() : assigned) {
      Column column = row.table().columns().get(row.fresh().indexOf(slot));
      if (execution.parameter(slot) == null && !column.nullable() && !column.autoIncrement()) {
        throw Errors.refusal(
            "a trigger that sets "
                + row.table().name()
                + "."
                + column.name()
                + " to NULL, which it cannot hold, under IGNORE or a lax sql_mode",
            "Let the trigger assign a value, or use strict mode.");
      }
    }
  }

  private static boolean isSameObject(Object one, Object other) {
    return one == other;
  }

  void after() throws SQLException {
    StoredLogic.Callee triggers = row.triggers().after();
    if (triggers != null) {
      fire(triggers, values());
    }
  }

  /** Computes the generated columns that are needed from the new row as it is now. */
  void generate() throws SQLException {
    if (row.generated() != null) {
      Feeding.loadOne(row.generated(), execution);
    }
  }

  private List<Value> values() throws SQLException {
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
    return values;
  }

  private void fire(StoredLogic.Callee triggers, List<Value> values) throws SQLException {
    Nesting nesting = execution.host().nesting();
    Work call = () -> nesting.call(triggers, values, execution.control());
    if (keepsInsertId) {
      nesting.keepingInsertId(call);
    } else {
      call.run();
    }
  }
}
