package dev.cipolla.exec;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of rows by keys of bytes. What does not fit in memory waits in {@link Spool}s.
 */
public final class ExternalSort implements AutoCloseable {
  /** So many runs of one size become one, as each takes memory while it is read. */
  private static final int MERGED_AT_ONCE = 24;

  private static final Limits ON_DISK = new Limits(0, 1 << 20);

  /** Takes the rows in their order. */
  public interface Sink {
    void accept(@Nullable Object[] row) throws SQLException;
  }

  private record Entry(byte[] key, long rank, @Nullable Object[] row) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      int order = Arrays.compareUnsigned(key, other.key);
      return order != 0 ? order : Long.compare(rank, other.rank);
    }
  }

  private interface EntrySink {
    void accept(Entry entry) throws SQLException;
  }

  /** {@code level} counts the merges that made it. */
  private record Run(Spool entries, int level) {}

  private record Head(Entry entry, Cursor rest) {}

  private final long memory;
  private final List<Entry> held = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private long bytes;

  public ExternalSort() {
    this(Runtime.getRuntime().maxMemory() / 4);
  }

  ExternalSort(long memory) {
    this.memory = memory;
  }

  /** {@code rank} orders the rows with equal keys. Any thread may call it. */
  public synchronized void add(byte[] key, long rank, @Nullable Object[] row) throws SQLException {
    held.add(new Entry(key, rank, row));
    bytes += Limits.sizeOf(key) + Limits.sizeOf(row) + 40;
    if (bytes > memory) {
      spill();
    }
  }

  private void spill() throws SQLException {
    Collections.sort(held);
    Spool run = newRun(0);
    for (Entry entry : held) {
      write(entry, run);
    }
    held.clear();
    bytes = 0;
    while (runs.size() >= MERGED_AT_ONCE
        && runs.get(runs.size() - MERGED_AT_ONCE).level() == runs.get(runs.size() - 1).level()) {
      List<Run> alike = List.copyOf(runs.subList(runs.size() - MERGED_AT_ONCE, runs.size()));
      Spool merged = newRun(alike.get(0).level() + 1);
      merge(alike, entry -> write(entry, merged));
      runs.removeAll(alike);
    }
  }

  private Spool newRun(int level) {
    runs.add(new Run(new Spool(ON_DISK), level));
    return runs.get(runs.size() - 1).entries();
  }

  private static void write(Entry entry, Spool run) throws SQLException {
    run.add(new Object[] {entry.key(), entry.rank(), entry.row()});
  }

  /** Call it once, when all rows have been added. */
  public synchronized void forEach(Sink sink) throws SQLException {
    if (runs.isEmpty()) {
      Collections.sort(held);
      for (Entry entry : held) {
        sink.accept(entry.row());
      }
    } else {
      spill();
      merge(runs, entry -> sink.accept(entry.row()));
    }
  }

  private static void merge(List<Run> sorted, EntrySink sink) throws SQLException {
    PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::entry));
    for (Run run : sorted) {
      advance(run.entries().open(), heads);
    }
    while (!heads.isEmpty()) {
      Head least = heads.remove();
      sink.accept(least.entry());
      advance(least.rest(), heads);
    }
  }

  private static void advance(Cursor run, PriorityQueue<Head> heads) throws SQLException {
    if (run.next()) {
      heads.add(
          new Head(
              new Entry(
                  (byte[]) Objects.requireNonNull(run.get(0)),
                  (Long) Objects.requireNonNull(run.get(1)),
                  (Object[]) Objects.requireNonNull(run.get(2))),
              run));
    } else {
      run.close();
    }
  }

  @Override
  public synchronized void close() throws SQLException {
    for (Run run : runs) {
      run.entries().close();
    }
  }
}
