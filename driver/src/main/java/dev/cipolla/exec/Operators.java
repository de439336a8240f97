package dev.cipolla.exec;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Row;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.Step;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens the steps of one query. Steps that need all their input read it as they open. */
final class Operators {
  private final Execution execution;
  private final RowSource source;
  private final @Nullable ServerResult result;
  private final @Nullable List<@Nullable Object[]> readAhead;
  private final @Nullable Object[] outer;
  private final long maxRows;
  private @Nullable Map<Object, Object> state;

  Operators(Execution execution, RowSource source, Reading reading, long maxRows)
      throws SQLException {
    this.execution = execution;
    this.source = source;
    this.outer = new Object[source.outerSlots()];
    this.maxRows = maxRows;
    Fetch fetch = source.fetch();
    this.readAhead = fetch == null ? null : execution.readAhead(fetch);
    this.result =
        fetch == null || readAhead != null ? null : new ServerResult(execution, fetch, reading);
  }

  /** Whether the source's rows are those of its one server read, one for one. */
  static boolean isRowForRow(RowSource source) {
    Step step = source.root();
    while (step instanceof Step.Project project) {
      step = project.input();
    }
    return step instanceof Step.Read
        && source.fetch() != null
        && source.fetch().reads().size() == 1;
  }

  Cursor openRoot() throws SQLException {
    try {
      if (result != null) {
        result.keep();
      }
      return new Slice(open(source.root()), 0, maxRows == 0 ? Long.MAX_VALUE : maxRows, result);
    } catch (SQLException | RuntimeException e) {
      if (result != null) {
        result.close();
      }
      throw e;
    }
  }

  SqlType learnedType(int position) {
    return Objects.requireNonNull(result).learnedType(position);
  }

  @Nullable Object outer(int slot) {
    return outer[slot];
  }

  /** Gives an inner query the outer row's values, and returns them. */
  List<@Nullable Object> handOver(List<Step.Handover> handovers, Row row) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(handovers.size());
    for (Step.Handover handover : handovers) {
      values.add(handover.value().evaluate(row, execution));
    }
    for (int i = 0; i < values.size(); i++) {
      outer[handovers.get(i).slot()] = values.get(i);
    }
    return values;
  }

  /** What a step keeps for as long as the query runs. */
  <T> T once(Object step, Context.Loader<T> loader) throws SQLException {
    if (state == null) {
      state = new IdentityHashMap<>();
    }
    return StandaloneContext.remember(state, step, loader);
  }

  Cursor open(Step step) throws SQLException {
    if (step instanceof Step.Project project) {
      return new Projection(open(project.input()), project.columns(), execution);
    } else if (step instanceof Step.Read read) {
      return readAhead != null
          ? new Rows(readAhead)
          : Objects.requireNonNull(result).open(read.read());
    } else if (step instanceof Step.Filter filter) {
      return new Selection(open(filter.input()), filter.conditions(), execution);
    } else if (step instanceof Step.Single) {
      return Rows.single();
    } else if (step instanceof Step.Expand expand) {
      Object value = expand.value().evaluate(Rows.single(), execution);
      return new Rows(value == null ? List.of() : expand.rows().of(value, execution));
    } else if (step instanceof Step.Limit limit) {
      long offset = execution.count(limit.slice().offset(), 0);
      long count = execution.count(limit.slice().count(), Long.MAX_VALUE);
      return new Slice(open(limit.input()), offset, count, null);
    } else if (step instanceof Step.Cut cut) {
      return Rounds.cut(open(cut.input()), execution.count(cut.rows(), 0));
    } else if (step instanceof Step.Head head) {
      long rows =
          execution.count(head.slice().offset(), 0) + execution.count(head.slice().count(), 0);
      return new Head(open(head.input()), rows, head, execution);
    } else if (step instanceof Step.Sort sort) {
      return sort(sort);
    } else if (step instanceof Step.Join join) {
      return new JoinCursor(join, execution);
    } else if (step instanceof Step.Aggregate aggregate) {
      return new Rows(new Aggregation(aggregate, execution).run());
    } else if (step instanceof Step.Window window) {
      return new Rows(Windows.run(window, execution));
    }
    return SetOperations.open(step, execution);
  }

  private Cursor sort(Step.Sort sort) throws SQLException {
    Step.Slice slice = sort.slice();
    long needed =
        slice == null
            ? Long.MAX_VALUE / 4
            : execution.count(slice.offset(), 0)
                + execution.count(slice.count(), Long.MAX_VALUE / 4);
    Comparator<Sorted> order = Sorted.by(sort.order());
    List<Sorted> rows = new ArrayList<>();
    Sorted last = null;
    Holding held = execution.holding(sort);
    long roomy = execution.host().limits().bytes() / 4;
    try (Cursor input = open(sort.input())) {
      while (input.next()) {
        @Nullable Object[] keys = Sorted.keys(sort.order(), input, execution);
        if (last == null || order.compare(new Sorted(keys, keys), last) < 0) {
          Sorted row = new Sorted(keys, Rows.evaluate(sort.columns(), input, execution));
          rows.add(row);
          row.countIn(held);
        }
        // Large rows are dropped sooner, but not so often that sorting dominates.
        if (rows.size() / 2 > needed + 50
            || (held.bytes() > roomy && rows.size() > needed + needed / 8 + 1)) {
          rows.sort(order);
          last = rows.get((int) needed);
          rows.subList((int) needed, rows.size()).clear();
          held.release();
          for (Sorted row : rows) {
            row.countIn(held);
          }
        }
        execution.tick();
      }
    }
    rows.sort(order);
    return new Rows(rows.stream().map(Sorted::values).toList());
  }

  long rowsFromServer() {
    return result == null ? 0 : result.streamedRows();
  }
}
