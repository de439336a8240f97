package dev.cipolla.exec;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Row;
import dev.cipolla.plan.Step;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers one subquery for the rows of its outer query, running it once for each set of outer
 * values.
 */
final class SubqueryRun {
  private static final int REMEMBERED_ROWS = 100_000;

  private final Step.Subquery subquery;
  private final Execution execution;
  private final Map<List<@Nullable Object>, Answer> answers = new HashMap<>();
  private long remembered;
  private final Holding held;

  private interface Answer {
    @Nullable Object to(Row outer) throws SQLException;
  }

  SubqueryRun(Step.Subquery subquery, Execution execution) {
    this.subquery = subquery;
    this.execution = execution;
    this.held = execution.holding(subquery);
  }

  @Nullable Object evaluate(Row outer) throws SQLException {
    List<@Nullable Object> key =
        Rows.identity(execution.operators().handOver(subquery.outer(), outer));
    Answer answer = answers.get(key);
    if (answer == null) {
      if (remembered++ > REMEMBERED_ROWS || held.bytes() > execution.host().limits().bytes() / 8) {
        held.release();
        answers.clear();
        remembered = 0;
      }
      try (Cursor rows = execution.operators().open(subquery.input())) {
        answer =
            switch (subquery.use()) {
              case EXISTS -> always(rows.next() ? 1L : 0L);
              case VALUE -> value(rows);
              case ANY -> subquery.comparison().equals(Op.EQ) ? members(rows) : extremes(rows);
            };
      }
      answers.put(key, answer);
      held.grow(Limits.sizeOf(key));
    }
    return answer.to(outer);
  }

  private static Answer always(@Nullable Object value) {
    return outer -> value;
  }

  private Answer value(Cursor rows) throws SQLException {
    if (!rows.next()) {
      return always(null);
    }
    Object value = rows.get(0);
    if (rows.next()) {
      SQLException error = Fault.SUBQUERY_ROWS.error("Subquery returns more than 1 row");
      if (!execution.ignoresErrors()) {
        throw error;
      }
      execution.warn(error);
      return always(null);
    }
    held.grow(Limits.sizeOf(value));
    return always(value);
  }

  private Answer members(Cursor rows) throws SQLException {
    Set<List<@Nullable Object>> complete = new HashSet<>();
    Set<List<@Nullable Object>> withNulls = new HashSet<>();
    while (rows.next()) {
      List<@Nullable Object> key = Arrays.asList(Rows.copy(rows, subquery.operands().size()));
      if ((key.contains(null) ? withNulls : complete).add(key)) {
        held.grow(Limits.sizeOf(key));
        execution.host().limits().check(complete.size() + withNulls.size(), 0);
      }
      execution.tick();
    }
    remembered += complete.size() + withNulls.size();
    return outer -> {
      List<@Nullable Object> wanted = Rows.key(subquery.operands(), outer, execution);
      if (complete.contains(wanted)) {
        return 1L;
      }
      Stream<List<@Nullable Object>> open =
          wanted.contains(null)
              ? Stream.concat(withNulls.stream(), complete.stream())
              : withNulls.stream();
      return open.anyMatch(member -> mightEqual(member, wanted)) ? null : (Object) 0L;
    };
  }

  private static boolean mightEqual(List<@Nullable Object> left, List<@Nullable Object> right) {
    return IntStream.range(0, left.size())
        .allMatch(
            i ->
                left.get(i) == null
                    || right.get(i) == null
                    || Objects.equals(left.get(i), right.get(i)));
  }

  /**
   * If a value is less than, greater than or unequal to any row, then it is so to the least or the
   * greatest.
   */
  private Answer extremes(Cursor rows) throws SQLException {
    TreeSet<Object> ends = new TreeSet<>(Sorted::compare);
    boolean sawNull = false;
    while (rows.next()) {
      Object key = rows.get(0);
      sawNull |= key == null;
      if (key != null && ends.add(key) && ends.size() > 2) {
        ends.remove(ends.higher(ends.first()));
      }
      execution.tick();
    }
    if (ends.isEmpty()) {
      return always(sawNull ? null : (Object) 0L);
    }
    Object otherwise = sawNull ? null : (Object) 0L;
    return outer -> {
      Object wanted = subquery.operands().get(0).evaluate(outer, execution);
      if (wanted == null) {
        return null;
      }
      return ends.stream()
              .anyMatch(end -> Sorted.holds(subquery.comparison(), Sorted.compare(wanted, end)))
          ? (Object) 1L
          : otherwise;
    };
  }
}
