package dev.cipolla.admin.check;

import dev.cipolla.admin.PlainDatabase;
import dev.cipolla.eval.Context;
import dev.cipolla.plan.Plan;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how many rows a plan fetches, from today's row counts and numbers of distinct values.
 */
public final class RowEstimates {
  /** The share of the rows that a range or a pattern is taken to leave. */
  private static final double RANGE = 0.1;

  /** The rows that a LIMIT is taken to leave. */
  private static final double PAGE = 100;

  private final PlainDatabase database;
  private final Map<List<String>, Long> counts = new HashMap<>();

  public RowEstimates(PlainDatabase database) {
    this.database = database;
  }

  /** Null where the driver reads no rows itself. */
  public @Nullable Long of(Finding finding) {
    List<Plan.Read> reads =
        finding.plans().stream().flatMap(plan -> plan.reads().stream()).toList();
    return reads.isEmpty() ? null : (Long) reads.stream().mapToLong(this::rows).sum();
  }

  /** A join along foreign keys has as many rows as its largest table. */
  private long rows(Plan.Read read) {
    double rows =
        read.tables().stream()
            .mapToLong(table -> count(List.of(table), () -> database.rows(table)))
            .max()
            .orElse(1);
    for (Plan.Test test : read.tests()) {
      rows *= share(test, read.tables());
    }
    return read.oneRow()
        ? 1
        : (long) Math.ceil((read.limited() ? Math.min(rows, PAGE) : rows) - 1e-6);
  }

  private double share(Plan.Test test, List<String> tables) {
    for (String table : tables) {
      if (test.values() > 0 && test.column().startsWith(table + ".")) {
        String column = test.column().substring(table.length() + 1);
        long distinct = count(List.of(table, column), () -> database.distinctValues(table, column));
        return distinct == 0 ? RANGE : Math.min(1, (double) test.values() / distinct);
      }
    }
    return RANGE;
  }

  private long count(List<String> key, Context.Loader<Long> query) {
    return counts.computeIfAbsent(
        key,
        unused -> {
          try {
            return query.load();
          } catch (SQLException notThereYet) {
            // A script may create a table or column before it uses it.
            return 0L;
          }
        });
  }
}
