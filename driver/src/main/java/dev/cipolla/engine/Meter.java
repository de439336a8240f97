package dev.cipolla.engine;

import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports one connection's statements to the {@link Statistics}. */
final class Meter {
  /** What a statement runs on the way counts as part of it. */
  private boolean running;

  <T extends Result> List<T> run(
      Routed routed, int times, Control control, Context.Loader<List<T>> work) throws SQLException {
    if (running) {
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
    if (results.size() == 1
        && results.get(0) instanceof Result.Rows rows
        && rows.cursor().total() < 0) {
      return List.of(
          (T)
              new Result.Rows(
                  rows.columns(), new CountedRows(rows.cursor(), tally, control, fetched)));
    }
    long returned = 0;
    for (Result result : results) {
      returned +=
          Math.max(
              0,
              result instanceof Result.Count count
                  ? count.count()
                  : ((Result.Rows) result).cursor().total());
    }
    tally.moved(control.rowsFetched() - fetched, returned);
    return results;
  }

  /** Rows that the server sends as the application reads them. */
  private static final class CountedRows implements Cursor {
    private final Cursor rows;
    private final Statistics.Tally tally;
    private final Control control;
    private final long fetchedBefore;
    private long count;
    private boolean reported;

    CountedRows(Cursor rows, Statistics.Tally tally, Control control, long fetchedBefore) {
      this.rows = rows;
      this.tally = tally;
      this.control = control;
      this.fetchedBefore = fetchedBefore;
    }

    @Override
    public boolean next() throws SQLException {
      if (rows.next()) {
        count++;
        return true;
      }
      report();
      return false;
    }

    @Override
    public @Nullable Object get(int index) throws SQLException {
      return rows.get(index);
    }

    @Override
    public void close() throws SQLException {
      report();
      rows.close();
    }

    private void report() {
      if (!reported) {
        reported = true;
        tally.moved(control.rowsFetched() - fetchedBefore, count);
      }
    }
  }
}
