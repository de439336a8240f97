package dev.cipolla.admin;

import dev.cipolla.dialect.Sql;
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
      if (column.isProtected() || twin.isProtected()) {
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
    Workers workers = plant.workers();
    Checksum expected = new Checksum();
    original
        .scan()
        .run(
            writer.maxRows(),
            (chunk, rows) -> {
              List<byte[]> keys = writer.hiddenKeys(rows.size());
              workers.submit(
                  () -> {
                    expected.add(original.comparable(original.decode(rows)));
                    if (!done.get(chunk)) {
                      write(chunk, rows, keys);
                    }
                    progress.add(rows.size());
                  });
            });
    workers.await();
    stored = null;
    Checksum found = stored();
    if (!found.matches(expected)) {
      throw mismatch(
          "has " + found.rows() + " rows that differ from the source's " + expected.rows());
    }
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
