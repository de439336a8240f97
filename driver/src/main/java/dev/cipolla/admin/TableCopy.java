package dev.cipolla.admin;

import dev.cipolla.dialect.Sql;
import dev.cipolla.exec.ExternalSort;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Copies the rows of one table, and reads them back to compare. */
final class TableCopy {
  private static final int ATTEMPTS = 5;

  /** What the copies of all tables share. */
  record Plant(Endpoint source, Endpoint target, DataSource pool, Workers workers) {}

  private final Plant plant;
  private final int number;
  private final String name;
  private final TableReader original;
  private final TableReader copy;
  private final TableWriter writer;

  /** Of the target's rows, once they have been read back. */
  private @Nullable Checksum stored;

  /** {@code number} names the table in the journal. */
  TableCopy(Plant plant, int number, String name) throws SQLException {
    this.plant = plant;
    this.number = number;
    this.name = name;
    Table from = plant.source().table(name);
    Table to = plant.target().table(name);
    List<Column> read = new ArrayList<>();
    for (Column column : from.declared().columns()) {
      if (!column.generated() || to.column(column.name()).filter(Column::isProtected).isPresent()) {
        read.add(column);
      }
    }
    for (Column hidden : to.columns()) {
      if (Names.isKeyPart(hidden.name())) {
        read.add(hidden.withStorage(new Storage.Plain(hidden.type(), hidden.name()), null));
      }
    }
    List<Column> written = new ArrayList<>();
    Set<String> enciphered = new HashSet<>();
    for (Column column : read) {
      Column twin = to.column(column.name()).orElseThrow(() -> mismatch("has other columns"));
      written.add(twin);
      if (column.isProtected()
          || twin.isProtected()
          || (to.isBound() && to.keyColumns().contains(twin))) {
        enciphered.add(column.name());
      }
    }
    original = new TableReader(plant.source(), from, read, enciphered);
    copy = new TableReader(plant.target(), to, written, enciphered);
    writer = new TableWriter(plant.target(), to, written);
  }

  int number() {
    return number;
  }

  String name() {
    return name;
  }

  /** Copies the chunks that are not {@code done}, and verifies all rows. */
  void run(BitSet done, Progress progress) throws SQLException {
    if (!done.isEmpty()) {
      try {
        copyAndVerify(done, progress);
        return;
      } catch (SQLException e) {
        // A mismatch or a duplicate key means that the source changed since the first attempt.
        if (!String.valueOf(e.getSQLState()).matches("23...|XX001")) {
          throw e;
        }
        clear(progress);
      }
    }
    copyAndVerify(new BitSet(), progress);
  }

  /** Empties the target's table. */
  void clear(Progress progress) throws SQLException {
    progress.note("The rows of " + name + " have changed, and are copied anew.");
    stored = null;
    transact(
        raw -> {
          Sql.execute(raw, "DELETE FROM " + plant.target().quote(name));
          Journal.forget(raw, number);
        });
  }

  /** Whether the target has the rows that the source has now. */
  boolean isCurrent() throws SQLException {
    return checksum(original).matches(stored());
  }

  Checksum stored() throws SQLException {
    if (stored == null) {
      stored = checksum(copy);
    }
    return stored;
  }

  private Checksum checksum(TableReader reader) throws SQLException {
    Checksum sum = new Checksum();
    reader
        .scan()
        .run(
            (chunk, rows) ->
                plant.workers().submit(() -> sum.add(reader.comparable(reader.decode(rows)))));
    plant.workers().await();
    return sum;
  }

  private void copyAndVerify(BitSet done, Progress progress) throws SQLException {
    Checksum expected = new Checksum();
    if (writer.hasProtectedKey()) {
      copySorted(done, expected, progress);
    } else {
      original
          .scan()
          .run(
              writer.maxRows(),
              (chunk, rows) ->
                  submit(
                      chunk,
                      rows,
                      done,
                      progress,
                      () -> expected.add(original.comparable(original.decode(rows)))));
    }
    plant.workers().await();
    stored = null;
    Checksum found = stored();
    if (!found.matches(expected)) {
      throw mismatch(
          "has " + found.rows() + " rows that differ from the source's " + expected.rows());
    }
  }

  /**
   * Sends the rows in the order of their encrypted key, which says nothing of the values' order.
   * The server then also fills its pages one after another.
   */
  private void copySorted(BitSet done, Checksum expected, Progress progress) throws SQLException {
    try (ExternalSort sort = new ExternalSort()) {
      original
          .scan()
          .run(
              (chunk, rows) ->
                  plant
                      .workers()
                      .submit(
                          () -> {
                            expected.add(original.comparable(original.decode(rows)));
                            for (int i = 0; i < rows.size(); i++) {
                              // Rows whose unique key has a NULL keep their order, so that a second
                              // run makes the same chunks.
                              sort.add(
                                  writer.sortKey(rows.get(i)),
                                  (long) chunk * Scan.MAX_ROWS + i,
                                  rows.get(i));
                            }
                          }));
      plant.workers().await();
      Scan.Chunks chunks =
          new Scan.Chunks(
              writer.maxRows(), (chunk, rows) -> submit(chunk, rows, done, progress, () -> {}));
      sort.forEach(chunks::add);
      chunks.finish();
    }
  }

  private void submit(
      int chunk,
      List<@Nullable Object[]> rows,
      BitSet done,
      Progress progress,
      Workers.Task decoding)
      throws SQLException {
    List<byte[]> keys = writer.hiddenKeys(rows.size());
    plant
        .workers()
        .submit(
            () -> {
              decoding.run();
              if (!done.get(chunk)) {
                write(chunk, rows, keys);
              }
              progress.add(rows.size());
            });
  }

  private void write(int chunk, List<@Nullable Object[]> rows, List<byte[]> keys)
      throws SQLException {
    transact(
        raw -> {
          writer.write(raw, rows, keys);
          Journal.record(raw, number, chunk);
        });
  }

  private interface Work {
    void run(Connection raw) throws SQLException;
  }

  /** The pool rolls back what is not committed. */
  private void transact(Work work) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try (Connection raw = plant.pool().getConnection()) {
        work.run(raw);
        raw.commit();
        return;
      } catch (SQLException e) {
        if (attempt == ATTEMPTS || !"40001".equals(e.getSQLState())) {
          throw e;
        }
      }
    }
  }

  private SQLException mismatch(String how) {
    return new SQLException(
        "The copy of "
            + name
            + " "
            + how
            + ". Make sure that nothing else writes to the target, and run the command again.",
        "XX001");
  }
}
