package dev.cipolla.engine;

import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Executor;
import dev.cipolla.exec.Limits;
import dev.cipolla.exec.Result;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Value;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The LIMIT of a query with SQL_CALC_FOUND_ROWS. The query runs once without it, so that the page
 * and the count come from one snapshot.
 */
record Page(@Nullable Expr limit, @Nullable Expr offset) {
  /** {@code all} counts the rows before the limit. */
  record Taken(Result.Rows rows, long all) {}

  Taken take(Result.Rows rows, List<Value> values, Limits limits, Control control)
      throws SQLException {
    try (Cursor all = rows.cursor()) {
      long skipped = number(offset, values, 0);
      long wanted = number(limit, values, Long.MAX_VALUE);
      Counting page =
          new Counting(
              all, skipped, control.maxRows() == 0 ? wanted : Math.min(wanted, control.maxRows()));
      Result kept = Executor.settle(new Result.Rows(rows.columns(), page), limits, control);
      return new Taken((Result.Rows) kept, page.count);
    }
  }

  /** FOUND_ROWS() after any other query, which counts the rows that OFFSET has skipped too. */
  static long foundRows(Statement query, List<Value> values, long given) throws SQLException {
    Expr offset = ((Statement.Select) query).query().offset();
    long skipped = offset instanceof Expr.Name ? -1 : number(offset, values, 0);
    return skipped == 0 || (skipped > 0 && given > 0) ? skipped + given : Counters.UNKNOWN;
  }

  private static long number(@Nullable Expr count, List<Value> values, long absent)
      throws SQLException {
    if (count == null) {
      return absent;
    }
    Value value =
        count instanceof Expr.Parameter parameter
            ? values.get(parameter.index())
            : count instanceof Expr.Literal literal ? literal.value() : Value.NULL;
    String digits = value.content() instanceof Number number ? number.toString() : "";
    if (!digits.matches("\\d+")) {
      throw Fault.SYNTAX.error("A count of rows must be a constant integer");
    }
    return new BigInteger(digits).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  /** Gives a range of the rows, and counts them all. */
  private static final class Counting implements Cursor {
    private final Cursor all;
    private final long skipped;
    private final long wanted;
    private long count;

    Counting(Cursor all, long skipped, long wanted) {
      this.all = all;
      this.skipped = skipped;
      this.wanted = wanted;
    }

    @Override
    public boolean next() throws SQLException {
      while (all.next()) {
        if (++count > skipped && count - skipped <= wanted) {
          return true;
        }
      }
      return false;
    }

    @Override
    public @Nullable Object get(int index) throws SQLException {
      return all.get(index);
    }

    @Override
    public void close() throws SQLException {
      all.close();
    }
  }
}
