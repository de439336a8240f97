package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.BatchedUpdates;
import dev.cipolla.exec.Command;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Executor;
import dev.cipolla.exec.MergedUpdates;
import dev.cipolla.exec.Result;
import dev.cipolla.value.Value;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs one write for many sets of parameters. Neighbours with the same server statement go as one
 * batch.
 */
final class Batch {
  /** Connector/J does not rewrite a batch of up to this many statements into one string. */
  private static final int FEW = 3;

  /** A batch that keeps meeting the same or no rows gains nothing by reading ahead. */
  private static final int MOST_MISSES = 3;

  private final EngineSession session;
  private final Routed routed;
  private final Control control;
  private final boolean continuesAfterError;

  /** Connector/J would send it as one string of statements, which ends at its first error. */
  private boolean asOneString;

  private final List<Result.Count> counts = new ArrayList<>();
  private final List<Command> waiting = new ArrayList<>();
  private final List<List<Value>> waitingParameters = new ArrayList<>();

  /** What has been read for the computed updates from {@link #firstUpdate} on. */
  private @Nullable BatchedUpdates updates;

  private final MergedUpdates merged = new MergedUpdates();
  private int firstUpdate;
  private int misses;
  private @Nullable SQLException failure;
  private boolean stopped;

  /** The catalog of the waiting commands. The session may since have moved on to a newer one. */
  private @Nullable Catalog plannedBy;

  Batch(EngineSession session, Routed routed, Control control, boolean continuesAfterError) {
    this.session = session;
    this.routed = routed;
    this.control = control;
    this.continuesAfterError = continuesAfterError;
  }

  /** As Connector/J does with rewriteBatchedStatements. */
  List<Result.Count> runRewritten(List<List<Value>> batch) throws SQLException {
    Routed.Part part = routed.parts().get(0);
    if (part.parsed() == null || routed.parts().size() > 1) {
      return run(batch);
    } else if (InsertForm.of(part.shape()).mergeable()) {
      return runAsOneInsert(batch);
    }
    asOneString = batch.size() > FEW;
    try {
      return run(batch);
    } catch (BatchUpdateException e) {
      throw asOneString ? failedWhole(Objects.requireNonNull(failure), batch.size(), true) : e;
    }
  }

  private List<Result.Count> runAsOneInsert(List<List<Value>> batch) throws SQLException {
    Result.Count all;
    try {
      all = session.insertAll(routed, batch, control);
    } catch (SQLException e) {
      throw Errors.REFUSED.equals(e.getSQLState()) ? e : failedWhole(e, batch.size(), false);
    }
    long each =
        batch.size() == 1 || all.count() == 0 ? all.count() : java.sql.Statement.SUCCESS_NO_INFO;
    counts.add(new Result.Count(each, all.generatedKeys()));
    counts.addAll(Collections.nCopies(batch.size() - 1, new Result.Count(each, List.of())));
    return counts;
  }

  private BatchUpdateException failedWhole(SQLException error, int size, boolean oneString) {
    boolean goesOn = continuesAfterError && !endsBatch(error);
    long[] failed = new long[goesOn ? size : size - 1];
    Arrays.fill(failed, java.sql.Statement.EXECUTE_FAILED);
    if (goesOn && oneString) {
      // Connector/J goes on to read the string's first count, of which there is none.
      failed[0] = -1;
    }
    return new BatchUpdateException(
        error.getMessage(), error.getSQLState(), error.getErrorCode(), failed, error);
  }

  List<Result.Count> run(List<List<Value>> batch) throws SQLException {
    for (int i = 0; i < batch.size() && !stopped; i++) {
      Catalog catalog = session.store().current();
      Command command = command(batch, i);
      if (command == null || (!waiting.isEmpty() && !waiting.get(0).sql().equals(command.sql()))) {
        flush();
      }
      if (command != null) {
        plannedBy = waiting.isEmpty() ? catalog : plannedBy;
        waiting.add(command);
        waitingParameters.add(batch.get(i));
      } else {
        runAlone(batch.get(i));
      }
    }
    flush();
    if (failure != null) {
      throw new BatchUpdateException(
          failure.getMessage(),
          failure.getSQLState(),
          failure.getErrorCode(),
          counts.stream().mapToLong(Result.Count::count).toArray(),
          failure);
    }
    return counts;
  }

  /** Null if the statement has to be run by itself, which is also how its error is found. */
  private @Nullable Command command(List<List<Value>> batch, int index) throws SQLException {
    try {
      if (updates == null || index == firstUpdate + updates.size()) {
        updates = null;
        Executor.Bound bound = session.forBatch(routed, batch.get(index));
        if (bound == null) {
          return null;
        }
        if (misses > MOST_MISSES
            || index == batch.size() - 1
            || !BatchedUpdates.take(bound.plan(), session.host())) {
          return Executor.batchable(bound.plan(), bound.values(), session.host(), control);
        }
        updates = readFrom(batch, index, bound);
        firstUpdate = index;
      }
      Command command = updates.command(index - firstUpdate);
      if (command == null) {
        updates = null;
        misses++;
      }
      return command;
    } catch (SQLException e) {
      misses = MOST_MISSES + 1;
      // After a deadlock the transaction is gone, and running the statement again would hide that.
      if (endsBatch(e)) {
        session.recover(e);
        fail(session.dialect().translate(e));
      }
      return null;
    }
  }

  private BatchedUpdates readFrom(List<List<Value>> batch, int index, Executor.Bound first)
      throws SQLException {
    flush();
    List<Executor.Bound> statements = new ArrayList<>(List.of(first));
    for (List<Value> parameters :
        batch.subList(
            index + 1, stopped ? index + 1 : Math.min(batch.size(), index + BatchedUpdates.MOST))) {
      Executor.Bound next = session.forBatch(routed, parameters);
      if (next == null || !BatchedUpdates.take(next.plan(), session.host())) {
        break;
      }
      statements.add(next);
    }
    return BatchedUpdates.read(statements, merged, session.host(), control);
  }

  private void runAlone(List<Value> parameters) throws SQLException {
    if (stopped) {
      return;
    }
    try {
      List<Result> results = session.execute(routed, new ArrayList<>(parameters), control);
      for (Result result : results) {
        if (result instanceof Result.Rows rows) {
          rows.cursor().close();
        }
      }
      Result.Count count = results.get(0) instanceof Result.Count own ? own : Result.Count.NONE;

      counts.add(asOneString || routed.isUpsert() ? count.withFirstKeyOnly() : count);
    } catch (SQLException e) {
      // A refusal holds for every row, and reaches the caller as itself while nothing has changed.
      if (counts.isEmpty() && Errors.REFUSED.equals(e.getSQLState())) {
        throw e;
      }
      fail(e);
      if (!stopped) {
        counts.add(new Result.Count(java.sql.Statement.EXECUTE_FAILED, List.of()));
      }
    }
  }

  private void flush() throws SQLException {
    if (!waiting.isEmpty() && !stopped && sendAsOne()) {
      counts.addAll(Collections.nCopies(waiting.size(), new Result.Count(1, List.of())));
    } else if (asOneString && waiting.size() <= FEW) {
      // The wrapped driver would send these one by one, and go on after an error.
      for (int i = 0; i < waiting.size() && !stopped; i++) {
        if (waiting.get(i).generatesKeys()) {
          runAlone(waitingParameters.get(i));
        } else {
          send(waiting.subList(i, i + 1), waitingParameters.subList(i, i + 1));
        }
      }
    } else if (!waiting.isEmpty() && !stopped) {
      send(waiting, waitingParameters);
    }
    waiting.clear();
    waitingParameters.clear();
  }

  /** False if the waiting commands have to go one by one, which is also how an error is placed. */
  private boolean sendAsOne() throws SQLException {
    try {
      return merged.run(waiting, session.host(), control);
    } catch (SQLException e) {
      // These may have undone the transaction, which a second try would hide.
      if (endsBatch(e) || Fault.LOCK_TIMEOUT.hasCode(e.getErrorCode())) {
        session.recover(e);
        fail(session.dialect().translate(e));
        stopped = true;
      }
      return false;
    }
  }

  private void send(List<Command> commands, List<List<Value>> parameters) throws SQLException {
    try {
      counts.addAll(Command.runBatch(commands, session.server(), control));
    } catch (SQLException e) {
      long[] done =
          e instanceof BatchUpdateException partial && partial.getLargeUpdateCounts() != null
              ? partial.getLargeUpdateCounts()
              : new long[0];
      boolean stale =
          session.recover(e)
              || (session.dialect().mayBeStale(e) && session.store().current() != plannedBy);
      for (int i = 0; i < (stale ? commands.size() : done.length); i++) {
        if (stale && (i >= done.length || done[i] == java.sql.Statement.EXECUTE_FAILED)) {
          runAlone(parameters.get(i));
        } else {
          counts.add(new Result.Count(done[i], List.of()));
        }
      }
      if (!stale) {
        fail(session.dialect().translate(e));
      }
    }
  }

  private void fail(SQLException error) {
    failure = error;
    stopped = !continuesAfterError || asOneString || endsBatch(error);
  }

  private static boolean endsBatch(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return state.startsWith("40")
        || state.startsWith("08")
        || state.equals("70100")
        || error instanceof SQLTimeoutException;
  }
}
