package dev.cipolla.engine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Command;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.value.Value;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs one write for many sets of parameters. Neighbours with the same server statement go as one
 * batch.
 */
final class Batch {
  private final EngineSession session;
  private final Routed routed;
  private final Control control;
  private final boolean continuesAfterError;
  private final List<Result.Count> counts = new ArrayList<>();
  private final List<Command> waiting = new ArrayList<>();
  private final List<List<Value>> waitingParameters = new ArrayList<>();
  private @Nullable SQLException failure;
  private boolean stopped;

  Batch(EngineSession session, Routed routed, Control control, boolean continuesAfterError) {
    this.session = session;
    this.routed = routed;
    this.control = control;
    this.continuesAfterError = continuesAfterError;
  }

  List<Result.Count> run(List<List<Value>> batch) throws SQLException {
    for (int i = 0; i < batch.size() && !stopped; i++) {
      Command command = session.batchable(routed, batch.get(i), control);
      if (command == null || (!waiting.isEmpty() && !waiting.get(0).sql().equals(command.sql()))) {
        flush();
      }
      if (command != null) {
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
      counts.add(results.get(0) instanceof Result.Count count ? count : Result.Count.NONE);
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
    if (!waiting.isEmpty() && !stopped) {
      try {
        counts.addAll(Command.runBatch(waiting, session.server(), control));
      } catch (SQLException e) {
        long[] done =
            e instanceof BatchUpdateException partial && partial.getLargeUpdateCounts() != null
                ? partial.getLargeUpdateCounts()
                : new long[0];
        boolean stale = session.recover(e);
        for (int i = 0; i < (stale ? waiting.size() : done.length); i++) {
          if (stale && (i >= done.length || done[i] == java.sql.Statement.EXECUTE_FAILED)) {
            runAlone(waitingParameters.get(i));
          } else {
            counts.add(new Result.Count(done[i], List.of()));
          }
        }
        if (!stale) {
          fail(session.dialect().translate(e));
        }
      }
    }
    waiting.clear();
    waitingParameters.clear();
  }

  private void fail(SQLException error) {
    failure = error;
    String state = String.valueOf(error.getSQLState());
    stopped =
        !continuesAfterError
            || state.startsWith("40")
            || state.startsWith("08")
            || state.equals("70100")
            || error instanceof SQLTimeoutException;
  }
}
