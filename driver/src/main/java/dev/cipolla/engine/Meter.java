package dev.cipolla.engine;

import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports one connection's statements to the {@link Statistics}. */
final class Meter {
  /** What a statement runs on the way counts as part of it. */
  private boolean running;

  <T extends Result> List<T> run(
      Routed routed, int times, Control control, Context.Loader<List<T>> work) throws SQLException {
    // Each of several statements in a string comes here by itself.
    if (running || routed.parts().size() > 1) {
      return work.load();
    }
    Routed.Part part = routed.parts().get(0);
    Parsed parsed = part.parsed();
    // Only a complete parse shows that every value is among the literals.
    Statistics.Tally tally =
        parsed != null
            ? parsed.tally(part.shape())
            : Statistics.named(
                part.route() == Routed.Route.PROCEDURE
                    ? "CALL " + String.join(", ", part.shape().tableNames())
                    : "(" + part.route() + ")");
    long start = System.nanoTime();
    long onServer = control.serverNanos();
    long fetched = control.rowsFetched();
    running = true;
    try {
      return counted(work.load(), tally, control, fetched);
    } catch (SQLException e) {
      tally.moved(control.rowsFetched() - fetched, 0);
      tally.failed(e);
      throw e;
    } finally {
      running = false;
      tally.ran(times, System.nanoTime() - start, control.serverNanos() - onServer);
    }
  }

  @SuppressWarnings("unchecked")
  private static <T extends Result> List<T> counted(
      List<T> results, Statistics.Tally tally, Control control, long fetched) {
    Moved moved = new Moved(tally, control, fetched);
    List<T> counted = new ArrayList<>(results.size());
    for (T result : results) {
      if (result instanceof Result.Rows rows && rows.cursor().total() < 0) {
        moved.unfinished++;
        counted.add((T) new Result.Rows(rows.columns(), new CountedRows(rows.cursor(), moved)));
      } else {
        moved.returned +=
            Math.max(
                0,
                result instanceof Result.Count count
                    ? count.count()
                    : ((Result.Rows) result).cursor().total());
        counted.add(result);
      }
    }
    moved.finishOne();
    return counted;
  }

  /** The rows of one execution, which are reported when the last of its results has ended. */
  private static final class Moved {
    private final Statistics.Tally tally;
    private final Control control;
    private final long fetchedBefore;
    private long returned;
    private int unfinished = 1;
    private boolean failed;

    Moved(Statistics.Tally tally, Control control, long fetchedBefore) {
      this.tally = tally;
      this.control = control;
      this.fetchedBefore = fetchedBefore;
    }

    void finishOne() {
      if (--unfinished == 0) {
        tally.moved(control.rowsFetched() - fetchedBefore, returned);
      }
    }

    SQLException failed(SQLException error) {
      if (!failed) {
        failed = true;
        tally.failed(error);
      }
      return error;
    }
  }

  /** Rows whose number is known only once the application has read them. */
  private static final class CountedRows implements Cursor {
    private final Cursor rows;
    private final Moved moved;
    private boolean finished;

    CountedRows(Cursor rows, Moved moved) {
      this.rows = rows;
      this.moved = moved;
    }

    @Override
    public boolean next() throws SQLException {
      try {
        if (rows.next()) {
          moved.returned++;
          return true;
        }
      } catch (SQLException e) {
        throw moved.failed(e);
      }
      finish();
      return false;
    }

    @Override
    public @Nullable Object get(int index) throws SQLException {
      try {
        return rows.get(index);
      } catch (SQLException e) {
        throw moved.failed(e);
      }
    }

    @Override
    public void close() throws SQLException {
      finish();
      rows.close();
    }

    private void finish() {
      if (!finished) {
        finished = true;
        moved.finishOne();
      }
    }
  }
}
