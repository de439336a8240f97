package dev.cipolla.exec;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Row;
import dev.cipolla.plan.Step;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows by hashing. With ROLLUP each row also counts towards the groups of its leading keys.
 */
final class Aggregation {
  /** What a group, or one function in it, takes besides values. */
  private static final int STATE_BYTES = 96;

  private final Step.Aggregate step;
  private final Execution execution;
  private final Map<List<@Nullable Object>, Group> groups = new LinkedHashMap<>();
  private final Holding held;

  Aggregation(Step.Aggregate step, Execution execution) {
    this.step = step;
    this.execution = execution;
    this.held = execution.holding(step);
  }

  List<@Nullable Object[]> run() throws SQLException {
    int keys = step.keys().size();
    try (Cursor input = execution.operators().open(step.input())) {
      while (input.next()) {
        List<@Nullable Object> key = Rows.key(step.keys(), input, execution);
        for (int depth = keys; depth >= (step.rollup().isEmpty() ? keys : 0); depth--) {
          group(depth == keys ? key : key.subList(0, depth), input).add(input);
        }
        execution.tick();
      }
    }
    boolean totals =
        !step.rollup().isEmpty()
            && execution.host().server().dialect().queries().has(QueryTrait.ROLLS_UP_NO_ROWS);
    if ((keys == 0 || totals) && groups.isEmpty()) {
      groups.put(
          List.of(),
          new Group(
              List.of(),
              new Object[step.calls().size() + step.rollup().size() + step.columns().size()]));
    }
    List<Group> ordered = new ArrayList<>(groups.values());
    if (!step.rollup().isEmpty()) {
      ordered.sort(Aggregation::totalsLast);
    }
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Group group : ordered) {
      rows.add(group.finish());
    }
    return rows;
  }

  private Group group(List<@Nullable Object> key, Row row) throws SQLException {
    Group group = groups.get(key);
    if (group == null) {
      int calls = step.calls().size();
      @Nullable Object[] values =
          Rows.evaluate(calls + step.rollup().size(), step.columns(), row, execution);
      for (int i = 0; i < Math.min(key.size(), step.rollup().size()); i++) {
        values[calls + i] = step.rollup().get(i).evaluate(row, execution);
      }
      group = new Group(key, values);
      groups.put(key, group);
      held.add(key);
      held.grow(Limits.sizeOf(values) + STATE_BYTES * (calls + 1L));
    }
    return group;
  }

  private static int totalsLast(Group left, Group right) {
    for (int i = 0; i < Math.min(left.key.size(), right.key.size()); i++) {
      int outcome =
          Comparator.<Object>nullsFirst(Sorted::compare).compare(left.key.get(i), right.key.get(i));
      if (outcome != 0) {
        return outcome;
      }
    }
    return Integer.compare(right.key.size(), left.key.size());
  }

  private final class Group {
    private final List<@Nullable Object> key;
    private final @Nullable Object[] values;
    private final List<CallState> states;

    Group(List<@Nullable Object> key, @Nullable Object[] values) {
      this.key = key;
      this.values = values;
      this.states = step.calls().stream().map(CallState::new).toList();
    }

    void add(Row row) throws SQLException {
      for (CallState state : states) {
        state.add(row);
      }
    }

    @Nullable Object[] finish() throws SQLException {
      for (int i = 0; i < states.size(); i++) {
        values[i] = states.get(i).result(key.size());
      }
      return values;
    }
  }

  private final class CallState {
    private final Step.Call call;
    private final Aggregator.@Nullable Accumulator accumulator;
    private final @Nullable Set<List<@Nullable Object>> seen;
    private final @Nullable List<Sorted> waiting;
    private long largestArguments;

    CallState(Step.Call call) {
      this.call = call;
      Aggregator aggregator = call.aggregator();
      this.accumulator = aggregator == null ? null : aggregator.start().get();
      this.seen = call.distinctKeys().isEmpty() ? null : new HashSet<>();
      this.waiting = call.order().isEmpty() ? null : new ArrayList<>();
    }

    void add(Row row) throws SQLException {
      if (accumulator == null) {
        return;
      }
      if (seen != null) {
        List<@Nullable Object> key = Rows.key(call.distinctKeys(), row, execution);
        if (!seen.add(key)) {
          return;
        }
        held.add(key);
      }
      @Nullable Object[] arguments = Rows.evaluate(call.arguments(), row, execution);
      if (waiting != null) {
        Sorted sorted = new Sorted(Sorted.keys(call.order(), row, execution), arguments);
        waiting.add(sorted);
        sorted.countIn(held);
        return;
      }
      accumulator.add(arguments, execution);
      Kind result = Objects.requireNonNull(call.aggregator()).type().kind();
      if (result == Kind.JSON) {
        held.grow(Limits.sizeOf(arguments));
      } else if (result.isText() || result.isBinary()) {
        long more = Math.max(0, Limits.sizeOf(arguments) - largestArguments);
        largestArguments += more;
        held.grow(more);
      }
    }

    @Nullable Object result(int keysInUse) throws SQLException {
      if (accumulator == null) {
        return call.grouped().stream()
            .mapToLong(key -> key >= keysInUse ? 1 : 0)
            .reduce(0, (bits, bit) -> bits << 1 | bit);
      }
      if (waiting != null) {
        waiting.sort(Sorted.by(call.order()));
        for (Sorted row : waiting) {
          accumulator.add(row.values(), execution);
        }
      }
      return accumulator.result(execution);
    }
  }
}
