package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A result whose rows can be changed, if they are those of one table and have its primary key. Each
 * change is an ordinary statement, after which the row is read again.
 */
final class UpdatableResultSet extends ValueResultSet {
  private final BufferedRows buffer;

  /** The new values of the current row, or of the one to insert, by their index from 0. */
  private final Map<Integer, Value> changes = new TreeMap<>();

  private boolean onInsertRow;
  private boolean looked;
  private @Nullable KeyedTable table;

  UpdatableResultSet(List<ResultColumn> columns, BufferedRows rows, Results owner) {
    super(columns, rows, owner.statement().getters(), owner.statement().connection, owner);
    this.buffer = rows;
  }

  private KeyedTable table() throws SQLException {
    if (getConcurrency() != CONCUR_UPDATABLE) {
      throw Misuse.notUpdatable();
    }
    return Objects.requireNonNull(table);
  }

  @Override
  public int getConcurrency() throws SQLException {
    checkOpen();
    if (!looked) {
      table = KeyedTable.behind(columns, connection).orElse(null);
      looked = true;
    }
    return table != null ? CONCUR_UPDATABLE : CONCUR_READ_ONLY;
  }

  @Override
  boolean mayScroll() throws SQLException {
    return getType() != TYPE_FORWARD_ONLY;
  }

  @Override
  void leaveRow() {
    changes.clear();
    onInsertRow = false;
  }

  @Override
  void change(int index, @Nullable Object value) throws SQLException {
    table();
    if (!onInsertRow) {
      checkOnRow();
    }
    checkIndex(index);
    changes.put(index - 1, connection.setters.convert(value));
  }

  /** On the insert row a new value shows at once. Elsewhere it shows once it is written. */
  @Override
  @Nullable Object content(int index) throws SQLException {
    if (!onInsertRow) {
      return super.content(index);
    }
    checkOpen();
    checkIndex(index);
    return table().asStored(index - 1, changes.getOrDefault(index - 1, Value.NULL));
  }

  private List<Value> current() throws SQLException {
    if (onInsertRow || !rows.onRow()) {
      throw new SQLException("The result set is not on one of its rows.");
    }
    return Arrays.stream(BufferedRows.copy(buffer, columns.size())).map(Value::of).toList();
  }

  @Override
  public void updateRow() throws SQLException {
    KeyedTable target = table();
    List<Value> old = current();
    if (!changes.isEmpty()) {
      List<Value> row = new ArrayList<>(old);
      changes.forEach(row::set);
      target.update(old, row);
      changes.clear();
      buffer.replace(target.read(row));
    }
  }

  @Override
  public void cancelRowUpdates() throws SQLException {
    checkOpen();
    if (!onInsertRow) {
      changes.clear();
    }
  }

  @Override
  public void refreshRow() throws SQLException {
    buffer.replace(table().read(current()));
    changes.clear();
  }

  @Override
  public void deleteRow() throws SQLException {
    table().delete(current());
    changes.clear();
    buffer.remove();
  }

  @Override
  public void moveToInsertRow() throws SQLException {
    table();
    changes.clear();
    onInsertRow = true;
  }

  @Override
  public void moveToCurrentRow() throws SQLException {
    table();
    if (onInsertRow) {
      leaveRow();
    }
  }

  @Override
  public void insertRow() throws SQLException {
    checkOpen();
    if (!onInsertRow) {
      throw new SQLException("Not on insert row.");
    }
    KeyedTable target = table();
    buffer.append(target.read(target.insert(changes)));
    changes.clear();
  }
}
