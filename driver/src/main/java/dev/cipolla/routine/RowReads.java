package dev.cipolla.routine;

import dev.cipolla.error.Fault;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Reads rows into a routine's variables, by SELECT ... INTO or through a cursor. */
record RowReads(Machine machine) {
  void selectInto(Step.SelectInto select) throws SQLException {
    Rows rows =
        machine.query(select.query(), select.targets().stream().map(List::of).toList(), true);
    if (rows.columns().size() != select.targets().size()) {
      throw Fault.SET_COLUMN_COUNT.error(
          "The used SELECT statements have a different number of columns");
    }
    machine.counted(rows.values().size());
    if (rows.values().isEmpty()) {
      throw Fault.NO_DATA.warning("No data - zero rows fetched, selected, or processed");
    }
    store(select.targets(), rows.values().get(0));
    if (rows.values().size() > 1) {
      throw Fault.TOO_MANY_ROWS.error("Result consisted of more than one row");
    }
  }

  void open(Step.DeclaredCursor cursor) throws SQLException {
    if (machine.frame().cursors.containsKey(cursor.identity())) {
      throw Fault.CURSOR_IS_OPEN.error("Cursor is already open");
    }
    List<List<Target>> columns = new ArrayList<>();
    for (Step step : Objects.requireNonNull(machine.frame().routine).steps()) {
      if (step instanceof Step.Fetch fetch && fetch.cursor().identity() == cursor.identity()) {
        for (int i = 0; i < fetch.targets().size(); i++) {
          if (i == columns.size()) {
            columns.add(new ArrayList<>());
          }
          columns.get(i).add(fetch.targets().get(i));
        }
      }
    }
    machine
        .frame()
        .cursors
        .put(cursor.identity(), machine.query(cursor.query(), columns).values().iterator());
  }

  void fetch(Step.Fetch fetch) throws SQLException {
    Iterator<List<Value>> rows = machine.frame().cursors.get(fetch.cursor().identity());
    if (rows == null) {
      throw notOpen();
    } else if (!rows.hasNext()) {
      throw Fault.NO_DATA.error("No data - zero rows fetched, selected, or processed");
    }
    List<Value> row = rows.next();
    if (row.size() != fetch.targets().size()) {
      throw Fault.FETCH_COUNT.error("Incorrect number of FETCH variables");
    }
    store(fetch.targets(), row);
  }

  static SQLException notOpen() {
    return Fault.CURSOR_IS_CLOSED.error("Cursor is not open");
  }

  private void store(List<Target> targets, List<Value> row) throws SQLException {
    for (int i = 0; i < targets.size(); i++) {
      machine.set(targets.get(i), row.get(i));
    }
  }
}
