package dev.cipolla.exec;

import dev.cipolla.plan.RowLocks;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a read that has {@link RowLocks}, so that it locks about the rows that the database would.
 */
final class LockingRead {
  private static final int ATTEMPTS = 3;

  /** So many candidates beyond the limit are kept at first, in case others are locked. */
  private static final int SPARE_CANDIDATES = 500;

  /** For so many rounds a read grows by just the rows that it lacks. After that it doubles. */
  private static final int EXACT_ROUNDS = 16;

  /** A round this slow went through the whole table, and so has locked it all. */
  private static final long SLOW_ROUND_NANOS = 500_000_000;

  private static final long ALL = Long.MAX_VALUE / 4;

  private final RowLocks.ByKey plan;
  private final int width;
  private final Execution execution;
  private final long offset;
  private final long end;
  private long found;
  private boolean overtaken;

  private LockingRead(RowLocks.ByKey plan, int width, Execution execution) throws SQLException {
    this.plan = plan;
    this.width = width;
    this.execution = execution;
    this.offset = execution.count(plan.slice().offset(), 0);
    this.end = offset + execution.count(plan.slice().count(), ALL);
  }

  /** The source's rows. As with {@link Execution#stream}, they must be read at once. */
  static Cursor open(RowSource source, @Nullable RowLocks locks, int width, Execution execution)
      throws SQLException {
    if (locks == null) {
      return execution.stream(source);
    }
    RowLocks.ByKey byKey = locks.byKey();
    if (byKey != null && locks.afterwards() != null) {
      Control.Mark start = execution.control().mark();
      new LockingRead(byKey, 0, execution).byKey().close();
      execution.control().rewind(start);
      return execution.stream(locks.afterwards());
    }
    Host host = execution.host();
    if (byKey != null
        && (!byKey.needsNewSnapshot()
            || host.transactions().hasNoSnapshot(host.server().client()))) {
      return new LockingRead(byKey, width, execution).byKey().open();
    }
    Step.Slice slice = limitOverOneRead(source);
    return slice == null
        ? execution.stream(source)
        : growing(source, slice, width, execution).open();
  }

  private static Step.@Nullable Slice limitOverOneRead(RowSource source) {
    Step.Slice slice = null;
    Step step = source.root();
    while (true) {
      if (step instanceof Step.Project project) {
        step = project.input();
      } else if (step instanceof Step.Limit limit && slice == null) {
        slice = limit.slice();
        step = limit.input();
      } else if (step instanceof Step.Filter filter && slice != null) {
        step = filter.input();
      } else {
        return step instanceof Step.Read
                && Objects.requireNonNull(source.fetch()).reads().size() == 1
            ? slice
            : null;
      }
    }
  }

  /**
   * Under REPEATABLE READ only a locking read sees the newest rows, and the database too keeps a
   * lock on each row that it passes. So this has the server stop after a few rows, and asks for
   * more until enough of them match.
   */
  private static Spool growing(RowSource source, Step.Slice slice, int width, Execution execution)
      throws SQLException {
    long wanted = execution.count(slice.count(), ALL);
    long asked = Math.max(1, execution.count(slice.offset(), 0) + wanted);
    Control.Mark start = execution.control().mark();
    for (int round = 1; ; round++) {
      long began = System.nanoTime();
      boolean all = asked > Short.MAX_VALUE;
      Spool rows =
          execution.spool(
              execution.open(source, Reading.streamed(execution, source, all ? 0 : asked), 0),
              width);
      if (all || rows.count() >= wanted || execution.operators().rowsFromServer() < asked) {
        return rows;
      }
      rows.close();
      execution.control().rewind(start);
      asked +=
          System.nanoTime() - began > SLOW_ROUND_NANOS
              ? ALL
              : round <= EXACT_ROUNDS ? wanted - rows.count() : asked;
    }
  }

  /**
   * Starts again if another transaction has changed a candidate, since it may have made new ones.
   */
  private Spool byKey() throws SQLException {
    Control.Mark start = execution.control().mark();
    long kept = end + SPARE_CANDIDATES;
    for (int attempt = 1; ; attempt++) {
      Spool rows = new Spool(execution.host().limits());
      boolean cutShort;
      try (Spool candidates =
          execution.spool(
              new Slice(execution.stream(plan.candidates()), 0, kept, null),
              plan.candidateWidth())) {
        execution.control().rewind(start);
        lockInOrder(candidates.open(), rows, attempt < ATTEMPTS);
        cutShort = found < end && candidates.count() == kept;
      } catch (SQLException | RuntimeException e) {
        rows.close();
        throw e;
      }
      if (!cutShort && !overtaken) {
        return rows;
      }
      rows.close();
      kept = cutShort ? ALL : kept;
    }
  }

  private void lockInOrder(Cursor candidates, Spool rows, boolean mayStartAgain)
      throws SQLException {
    found = 0;
    overtaken = false;
    boolean locksSkipped =
        plan.needsNewSnapshot()
            || plan.repeats()
            || execution.host().server().dialect().sessions().locksSkippedRows();
    while (!locksSkipped && found < offset && candidates.next()) {
      found++;
    }
    SeenKeys seen = new SeenKeys(new Holding(execution));
    List<@Nullable Object[]> round = new ArrayList<>();
    do {
      round.clear();
      while (round.size() < Math.min(end - found, plan.slots().get(0).size())
          && candidates.next()) {
        @Nullable Object[] candidate = Rows.copy(candidates, plan.candidateWidth());
        if (!plan.repeats() || seen.add(key(candidate, 0))) {
          round.add(candidate);
        }
      }
      if (!round.isEmpty()) {
        overtaken = !lock(round, rows) && mayStartAgain;
      }
    } while (!round.isEmpty() && !overtaken);
  }

  /** False if a candidate has lost its place. */
  private boolean lock(List<@Nullable Object[]> round, Spool rows) throws SQLException {
    for (int column = 0; column < plan.slots().size(); column++) {
      List<Integer> slots = plan.slots().get(column);
      for (int i = 0; i < slots.size(); i++) {
        execution.set(slots.get(i), round.get(Math.min(i, round.size() - 1))[column]);
      }
    }
    Map<List<@Nullable Object>, List<@Nullable Object[]>> locked = new HashMap<>();
    for (@Nullable Object[] row : execution.readAll(plan.rows(), width + plan.candidateWidth())) {
      locked.computeIfAbsent(key(row, width), unused -> new ArrayList<>()).add(row);
    }
    boolean unchanged = true;
    for (@Nullable Object[] candidate : round) {
      List<@Nullable Object[]> own = locked.getOrDefault(key(candidate, 0), List.of());
      unchanged &=
          own.isEmpty()
              ? plan.skipsLocked()
              : Arrays.deepEquals(
                  candidate, Arrays.copyOfRange(own.get(0), width, own.get(0).length));
      for (@Nullable Object[] row : own) {
        if (found < end && found++ >= offset) {
          rows.add(Arrays.copyOf(row, width));
        }
      }
    }
    return unchanged;
  }

  private List<@Nullable Object> key(@Nullable Object[] row, int from) {
    return Rows.identity(Arrays.asList(row).subList(from, from + plan.slots().size()));
  }
}
