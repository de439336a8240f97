package dev.cipolla.exec;

import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.List;

/**
 * Loads a write's rows into its slots, one at a time. All are computed before the first is loaded,
 * so a write never sees its own changes.
 */
final class Feeding implements AutoCloseable {
  private final Execution execution;
  private final List<Integer> slots;
  private final Spool spool;
  private Cursor rows;
  private long count;

  /** {@code rowsBefore} is how many rows of the same statement other feeds have given. */
  Feeding(Write.Feed feed, Execution execution, long rowsBefore) throws SQLException {
    this.execution = execution;
    this.slots = feed.slots();
    this.spool = new Spool(execution.host().limits());
    try (Cursor source = LockingRead.open(feed.source(), feed.locks(), slots.size(), execution)) {
      while (source.next()) {
        execution.atRow(rowsBefore + ++count);
        spool.add(Rows.copy(source, slots.size()));
        execution.tick();
      }
    } catch (SQLException e) {
      spool.close();
      throw execution.withRow(e);
    } catch (RuntimeException e) {
      spool.close();
      throw e;
    }
    this.rows = spool.open();
  }

  /** Loads the only row of a feed. False if it has none. */
  static boolean loadOne(Write.Feed feed, Execution execution) throws SQLException {
    try (Feeding feeding = new Feeding(feed, execution, 0)) {
      return feeding.next();
    }
  }

  long count() {
    return count;
  }

  /** Goes back to before the first row. */
  void restart() {
    rows = spool.open();
  }

  boolean next() throws SQLException {
    if (!rows.next()) {
      return false;
    }
    for (int i = 0; i < slots.size(); i++) {
      execution.set(slots.get(i), rows.get(i));
    }
    execution.tick();
    return true;
  }

  /** Fails for a row that violates a CHECK, or with {@code ignore} warns and gives false. */
  static boolean passes(List<Write.Check> checks, boolean ignore, Execution execution)
      throws SQLException {
    for (Write.Check check : checks) {
      if (Rows.isTrue(execution.parameter(check.slot()))) {
        SQLException error = check.violation().fault().error(check.violation().message());
        if (!ignore) {
          throw error;
        }
        execution.warn(error);
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() throws SQLException {
    spool.close();
  }
}
