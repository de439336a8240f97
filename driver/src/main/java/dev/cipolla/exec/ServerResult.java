package dev.cipolla.exec;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.eval.Conversion;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Fetched;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The result of a plan's one server statement, taken apart into its reads. */
final class ServerResult implements AutoCloseable {
  private final Execution execution;
  private final Fetch fetch;
  private final Reading reading;
  private final Dialect dialect;
  private final Server.Lease lease;
  private final ResultSet rows;
  private final Map<Integer, SqlType> learnedTypes = new HashMap<>();
  private final List<List<@Nullable Object[]>> kept = new ArrayList<>();

  /** The kept rows that are too many for memory. Each comes after the number of its read. */
  private @Nullable Spool overflow;

  /** The streamed read's cells, as they are stored, where the connection is needed between rows. */
  private @Nullable Spool parked;

  private final BitSet overflowed = new BitSet();
  private boolean onStreamedRow;
  private boolean ended;
  private long streamedRows;

  ServerResult(Execution execution, Fetch fetch, Reading reading) throws SQLException {
    this.reading = reading;
    this.execution = execution;
    this.fetch = fetch;
    Server server = execution.host().server();
    this.dialect = server.dialect();
    List<@Nullable Object> values = execution.bind(fetch.sql());
    String sql = fetch.sql().expand(values);
    for (String lock : fetch.locks()) {
      new Command(lock, List.of(), false).run(server, execution.control());
    }
    if (reading.fetchSize() < 0) {
      learnZone();
    }
    this.lease =
        server.lease(execution.control().withTimeLimit(sql), values, false, execution.control());
    try {
      lease.read(reading);
      this.rows = execution.control().waitFor(lease.bind(values)::executeQuery);
      if (reading.fetchSize() == 0) {
        lease.forwardWarnings();
      }
    } catch (SQLException | RuntimeException e) {
      lease.close();
      throw e;
    }
  }

  /** The server cannot be asked while it streams. */
  private void learnZone() throws SQLException {
    try {
      execution.zone();
    } catch (SQLFeatureNotSupportedException raisedAgainIfNeeded) {
      // Most statements never need the zone.
    }
  }

  /** Reads the rows of all reads but the streamed one, which come first. */
  void keep() throws SQLException {
    keepOtherReads();
    if (reading.drained() && execution.plan().footprint().callsFunctions() && !ended) {
      park(fetch.reads().get(fetch.streamed()));
    }
  }

  /** A stored function sends statements of its own, so the result must be read to its end first. */
  private void park(List<Fetched> columns) throws SQLException {
    parked = new Spool(new Limits(0, execution.host().limits().bytes() / 2));
    while (nextStreamed()) {
      parked.add(Rows.copy(index -> stored(columns.get(index)), columns.size()));
      execution.tick();
    }
  }

  private boolean nextStreamed() throws SQLException {
    if (onStreamedRow) {
      onStreamedRow = false;
      return true;
    }
    if (ended || !rows.next()) {
      end();
      return false;
    }
    streamedRows++;
    execution.control().fetchedRow();
    if (kept.size() > 1 && rows.getInt(1) != fetch.streamed()) {
      throw new SQLException(
          "The server sent the parts of a UNION ALL out of order, which the driver relies on.",
          "HY000");
    }
    return true;
  }

  private void keepOtherReads() throws SQLException {
    for (List<Fetched> read : fetch.reads()) {
      kept.add(new ArrayList<>());
      for (Fetched column : read) {
        if (column.type().kind() == Kind.OPAQUE) {
          learnedTypes.put(
              column.position(), dialect.typeOf(rows.getMetaData(), column.position()));
        }
      }
    }
    if (fetch.streamed() == 0 && kept.size() == 1) {
      return;
    }
    Holding held = execution.holding(fetch);
    while (rows.next()) {
      execution.control().fetchedRow();
      int read = kept.size() == 1 ? 0 : rows.getInt(1);
      if (read == fetch.streamed()) {
        onStreamedRow = true;
        return;
      }
      List<Fetched> columns = fetch.reads().get(read);
      @Nullable Object[] row = Rows.copy(index -> value(columns.get(index)), columns.size());
      if (held.bytes() <= execution.host().limits().bytes() / 8) {
        kept.get(read).add(row);
        held.add(row);
      } else {
        setAside(read, row);
      }
    }
    end();
  }

  private void setAside(int read, @Nullable Object[] row) throws SQLException {
    if (overflow == null) {
      overflow = new Spool(new Limits(0, execution.host().limits().bytes() / 2));
    }
    overflow.add(new Object[] {read, row});
    overflowed.set(read);
    execution.tick();
  }

  /** The type of a column that the plan did not know. */
  SqlType learnedType(int position) {
    return learnedTypes.getOrDefault(position, SqlType.OPAQUE);
  }

  long streamedRows() {
    return streamedRows;
  }

  Cursor open(int read) {
    if (read == fetch.streamed()) {
      return new Streamed(fetch.reads().get(read));
    }
    Rows first = new Rows(kept.get(read));
    return overflowed.get(read)
        ? new Overflowed(read, first, Objects.requireNonNull(overflow).reread())
        : first;
  }

  private @Nullable Object value(Fetched column) throws SQLException {
    return decoded(column, stored(column));
  }

  private @Nullable Object decoded(Fetched column, @Nullable Object cell) throws SQLException {
    Conversion decoder = column.decoder();
    return decoder == null ? cell : decoder.apply(cell, execution);
  }

  private @Nullable Object stored(Fetched column) throws SQLException {
    if (column.decoder() != null) {
      return rows.getBytes(column.position());
    }
    return dialect.read(
        rows,
        column.position(),
        column.type().kind() == Kind.OPAQUE ? learnedType(column.position()) : column.type());
  }

  @Override
  public void close() throws SQLException {
    try (Spool unused = overflow;
        Spool alsoUnused = parked) {
      end();
    }
  }

  /** Gives the connection back. The kept rows can still be read. */
  private void end() throws SQLException {
    if (!ended) {
      ended = true;
      try (lease) {
        rows.close();
        if (reading.drained()) {
          lease.forwardWarnings();
        }
      }
    }
  }

  /** Decrypts a cell when it is first read. */
  private final class Streamed extends LazyRow implements Cursor {
    private final List<Fetched> columns;

    private final @Nullable Cursor aside = parked == null ? null : parked.reread();

    // A join repeats the cells of one side from row to row.
    private final byte[][] lastCells;
    private final @Nullable Object[] lastValues;

    Streamed(List<Fetched> columns) {
      super(columns.size());
      this.columns = columns;
      lastCells = new byte[columns.size()][];
      lastValues = new Object[columns.size()];
    }

    @Override
    public boolean next() throws SQLException {
      forget();
      return aside == null ? nextStreamed() : aside.next();
    }

    @Override
    @Nullable Object compute(int index) throws SQLException {
      Fetched column = columns.get(index);
      Object stored = aside == null ? stored(column) : aside.get(index);
      if (column.decoder() == null || !(stored instanceof byte[] cell)) {
        return decoded(column, stored);
      }
      if (!Arrays.equals(cell, lastCells[index]) || lastValues[index] instanceof byte[]) {
        lastValues[index] = decoded(column, cell);
        lastCells[index] = cell;
      }
      return lastValues[index];
    }

    @Override
    public void close() throws SQLException {
      end();
    }
  }

  /** A kept read: its rows in memory, and then those that were set aside. */
  private final class Overflowed implements Cursor {
    private final int read;
    private final Rows first;
    private final Cursor rest;
    private @Nullable Object @Nullable [] row;

    Overflowed(int read, Rows first, Cursor rest) {
      this.read = read;
      this.first = first;
      this.rest = rest;
    }

    @Override
    public boolean next() throws SQLException {
      if (row == null && first.next()) {
        return true;
      }
      while (rest.next()) {
        execution.tick();
        if (Objects.equals(rest.get(0), read)) {
          row = (Object[]) rest.get(1);
          return true;
        }
      }
      return false;
    }

    @Override
    public @Nullable Object get(int index) {
      return row == null ? first.get(index) : row[index];
    }

    @Override
    public void close() throws SQLException {
      rest.close();
    }
  }
}
