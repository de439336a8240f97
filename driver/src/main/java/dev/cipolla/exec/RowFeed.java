package dev.cipolla.exec;

import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Loads the rows of a write that goes row by row. They are computed in advance, as by {@link
 * Feeding}, unless a stored function takes part: that must see the rows before its own.
 */
final class RowFeed implements AutoCloseable {
  /** Fewer rows are not worth the questions that holding writes back takes. */
  private static final int FEWEST_HELD = 4;

  private final Execution execution;
  private final List<Integer> slots;
  private final @Nullable Feeding computed;
  private final @Nullable Cursor lazy;
  private final long rowsBefore;
  private long number;

  private RowFeed(
      Execution execution,
      List<Integer> slots,
      @Nullable Feeding computed,
      @Nullable Cursor lazy,
      long rowsBefore) {
    this.execution = execution;
    this.slots = slots;
    this.computed = computed;
    this.lazy = lazy;
    this.rowsBefore = rowsBefore;
    this.number = rowsBefore;
  }

  static RowFeed open(Write.Feed feed, Execution execution, boolean lazy, long rowsBefore)
      throws SQLException {
    return lazy
        // Other feeds run on the execution between the rows, so this one needs a state of its own.
        ? new RowFeed(
            execution, feed.slots(), null, execution.fork().stream(feed.source()), rowsBefore)
        : new RowFeed(
            execution, feed.slots(), new Feeding(feed, execution, rowsBefore), null, rowsBefore);
  }

  /** Runs the second feed of the row with this number. */
  static void settle(Write.Feed feed, Execution execution, long number) throws SQLException {
    try (Feeding feeding = new Feeding(feed, execution, number - 1)) {
      feeding.next();
    }
  }

  /** The number of the row that has been loaded last, from 1. */
  long number() {
    return number;
  }

  /**
   * Whether nothing that it computes would notice writes that are held back, and it has enough
   * rows.
   */
  boolean mayBeHeld() {
    return computed != null
        && computed.count() >= FEWEST_HELD
        && !execution.plan().footprint().callsFunctions();
  }

  /** Goes back to before the first row, if they have been computed in advance. */
  void restart() {
    if (computed != null) {
      computed.restart();
      number = rowsBefore;
    }
  }

  boolean next() throws SQLException {
    boolean more = lazy == null ? Objects.requireNonNull(computed).next() : lazy.next();
    if (more) {
      execution.atRow(++number);
      try {
        for (int i = 0; lazy != null && i < slots.size(); i++) {
          execution.set(slots.get(i), lazy.get(i));
        }
      } catch (SQLException e) {
        throw execution.withRow(e);
      }
    }
    return more;
  }

  @Override
  public void close() throws SQLException {
    try (computed) {
      if (lazy != null) {
        lazy.close();
      }
    }
  }
}
