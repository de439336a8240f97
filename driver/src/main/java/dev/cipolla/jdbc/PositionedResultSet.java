package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Moves through rows that the driver made, and finds their columns. */
abstract class PositionedResultSet extends AbstractResultSet {
  final List<ResultColumn> columns;
  final Rows rows;
  final CipollaConnection connection;
  private final @Nullable Results owner;
  private @Nullable Map<String, Integer> found;
  private boolean closed;
  private int fetchSize;

  PositionedResultSet(
      List<ResultColumn> columns,
      Rows rows,
      CipollaConnection connection,
      @Nullable Results owner) {
    this.columns = columns;
    this.rows = rows;
    this.connection = connection;
    this.owner = owner;
  }

  final void checkOpen() throws SQLException {
    if (isClosed()) {
      throw Misuse.state("Operation not allowed after ResultSet closed");
    }
  }

  /** Closes on the statement's behalf. */
  final void release() throws SQLException {
    if (!closed) {
      closed = true;
      rows.close();
    }
  }

  @Override
  public void close() throws SQLException {
    boolean wasOpen = !closed;
    release();
    if (wasOpen && owner != null) {
      owner.closed(this);
    }
  }

  @Override
  public final boolean isClosed() {
    return closed || connection.wasClosed();
  }

  @Override
  public int findColumn(String label) throws SQLException {
    checkOpen();
    if (found == null) {
      found = new HashMap<>();
    }
    Integer known = found.get(label);
    if (known == null) {
      known = search(label);
      found.put(label, known);
    }
    return known;
  }

  /** Labels come first, then the names of columns, then labels after a table's name. */
  private int search(String label) throws SQLException {
    int byName = 0;
    int qualified = 0;
    for (int i = 0; i < columns.size(); i++) {
      ResultColumn column = columns.get(i);
      if (column.label().equalsIgnoreCase(label)) {
        return i + 1;
      }
      ResultColumn.Origin origin = column.origin();
      if (origin != null
          && byName == 0
          && connection.options.findsColumnNames
          && origin.column().equalsIgnoreCase(label)) {
        byName = i + 1;
      }
      if (origin != null
          && qualified == 0
          && label != null
          && label.indexOf('.') > 0
          && (origin.alias() + "." + column.label()).equalsIgnoreCase(label)) {
        qualified = i + 1;
      }
    }
    if (byName == 0 && qualified == 0) {
      throw new SQLException("Column '" + label + "' not found.", "42S22");
    }
    return byName != 0 ? byName : qualified;
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    leaveRow();
    return rows.next();
  }

  /** Called before each move. */
  void leaveRow() {}

  boolean mayScroll() throws SQLException {
    return true;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return rows.position() == 0 && rows.hasNext();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return rows.position() > 1 && !rows.onRow();
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    checkOpen();
    return rows.onRow() && !rows.hasNext();
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return rows.onRow() ? (int) rows.position() : 0;
  }

  @Override
  public void beforeFirst() throws SQLException {
    scroll().moveTo(0);
  }

  @Override
  public void afterLast() throws SQLException {
    scroll().moveTo(Long.MAX_VALUE);
  }

  @Override
  public boolean first() throws SQLException {
    return absolute(1);
  }

  @Override
  public boolean last() throws SQLException {
    return absolute(-1);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    BufferedRows buffer = scroll();
    return buffer.moveTo(row >= 0 ? row : buffer.size() + 1L + row);
  }

  @Override
  public boolean relative(int steps) throws SQLException {
    return scroll().moveTo(rows.position() + steps);
  }

  @Override
  public boolean previous() throws SQLException {
    return relative(-1);
  }

  private BufferedRows scroll() throws SQLException {
    checkOpen();
    if (rows instanceof BufferedRows buffer && mayScroll()) {
      leaveRow();
      return buffer;
    }
    throw Misuse.state(
        "Operation not allowed for a result set of type ResultSet.TYPE_FORWARD_ONLY.");
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return owner == null ? TYPE_SCROLL_INSENSITIVE : owner.statement().resultOptions.type();
  }

  @Override
  public int getConcurrency() throws SQLException {
    checkOpen();
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction != FETCH_FORWARD
        && (getType() == TYPE_FORWARD_ONLY
            || (direction != FETCH_REVERSE && direction != FETCH_UNKNOWN))) {
      throw Misuse.argument("Illegal value for fetch direction");
    }
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public void setFetchSize(int size) throws SQLException {
    checkOpen();
    if (size < 0 && size != Integer.MIN_VALUE) {
      throw Misuse.argument("Value must be between 0 and getMaxRows()");
    }
    fetchSize = size;
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return owner == null ? null : owner.statement();
  }

  @Override
  public String getCursorName() throws SQLException {
    throw Misuse.unsupported("a positioned update");
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }
}
