package dev.cipolla.exec;

import dev.cipolla.plan.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A hash join. Rows with equal keys are sorted if there is a range, which a binary search then cuts
 * out.
 */
final class JoinCursor implements Cursor {
  private final Step.Join join;
  private final Execution execution;
  private final Operators operators;
  private final Cursor left;
  private @Nullable Map<List<@Nullable Object>, List<Entry>> index;
  private Iterator<Entry> candidates = Collections.emptyIterator();
  private @Nullable Entry right;
  private boolean unmatched;

  private record Entry(Object rangeKey, @Nullable Object[] values) {}

  JoinCursor(Step.Join join, Execution execution) throws SQLException {
    this.join = join;
    this.execution = execution;
    this.operators = execution.operators();
    this.left = operators.open(join.left().input());
  }

  @Override
  public boolean next() throws SQLException {
    while (true) {
      while (candidates.hasNext()) {
        right = candidates.next();
        if (Rows.allTrue(join.conditions(), this, execution)) {
          unmatched = false;
          return true;
        }
        execution.tick();
      }
      if (unmatched) {
        unmatched = false;
        right = null;
        return true;
      }
      if (!left.next()) {
        return false;
      }
      execution.tick();
      candidates = probe().iterator();
      unmatched = join.outer();
    }
  }

  private List<Entry> probe() throws SQLException {
    if (index == null || !join.lateral().isEmpty()) {
      operators.handOver(join.lateral(), left);
      index = join.fixed() ? operators.once(join, this::build) : build();
    }
    List<Entry> equal =
        index.getOrDefault(Rows.key(join.left().keys(), left, execution), List.of());
    Step.Range range = join.range();
    if (range == null || equal.isEmpty()) {
      return equal;
    }
    Object bound = range.left().evaluate(left, execution);
    if (bound == null) {
      return List.of();
    }
    boolean below = range.comparison().startsWith("<");
    int edge =
        Sorted.first(
            0,
            equal.size(),
            i ->
                Sorted.holds(range.comparison(), Sorted.compare(equal.get(i).rangeKey(), bound))
                    != below);
    return below ? equal.subList(0, edge) : equal.subList(edge, equal.size());
  }

  private Map<List<@Nullable Object>, List<Entry>> build() throws SQLException {
    Map<List<@Nullable Object>, List<Entry>> entries = new HashMap<>();
    Step.Range range = join.range();
    Holding held = execution.holding(join);
    try (Cursor rows = operators.open(join.right().input())) {
      while (rows.next()) {
        List<@Nullable Object> key = Rows.key(join.right().keys(), rows, execution);
        Object rangeKey = range == null ? key : range.right().evaluate(rows, execution);
        if (rangeKey != null && !key.contains(null)) {
          @Nullable Object[] values = Rows.evaluate(join.right().columns(), rows, execution);
          entries
              .computeIfAbsent(key, unused -> new ArrayList<>(1))
              .add(new Entry(rangeKey, values));
          held.add(new Object[] {key, range == null ? null : rangeKey, values});
        }
      }
    }
    if (range != null) {
      entries
          .values()
          .forEach(equal -> equal.sort((a, b) -> Sorted.compare(a.rangeKey(), b.rangeKey())));
    }
    return entries;
  }

  @Override
  public @Nullable Object get(int column) throws SQLException {
    if (column % 2 == 0) {
      return join.left().columns().get(column / 2).evaluate(left, execution);
    }
    return right == null ? null : right.values()[column / 2];
  }

  @Override
  public void close() throws SQLException {
    left.close();
  }
}
