package dev.cipolla.exec;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes one window function over the rows of one partition. */
final class Windows {
  private final Step.WindowFunction function;
  private final Execution execution;
  private final List<Sorted> rows;
  private final Comparator<Sorted> order;
  private Aggregator.@Nullable Accumulator running;
  private int runningFrom;
  private int runningTo;

  private Windows(
      Step.WindowFunction function,
      List<Sorted> partition,
      Comparator<Sorted> order,
      Execution execution) {
    this.function = function;
    this.rows = partition;
    this.order = order;
    this.execution = execution;
  }

  /** Gives the rows in the order of the last function's window, as MySQL does. */
  static List<@Nullable Object[]> run(Step.Window window, Execution execution) throws SQLException {
    List<@Nullable Object[]> all = new ArrayList<>();
    Holding held = execution.holding(window);
    try (Cursor input = execution.operators().open(window.input())) {
      while (input.next()) {
        all.add(Rows.evaluate(window.functions().size(), window.columns(), input, execution));
        held.add(all.get(all.size() - 1));
      }
    }
    for (int result = 0; result < window.functions().size(); result++) {
      Step.WindowFunction function = window.functions().get(result);
      List<Step.Order> keys =
          Stream.concat(function.partition().stream(), function.order().stream()).toList();
      List<Sorted> sorted = new ArrayList<>();
      Holding heldKeys = execution.holding(window.functions());
      for (@Nullable Object[] row : all) {
        sorted.add(new Sorted(Sorted.keys(keys, index -> row[index], execution), row));
        heldKeys.add(sorted.get(sorted.size() - 1).keys());
      }
      sorted.sort(Sorted.by(keys));
      Comparator<Sorted> partitions = Sorted.by(function.partition());
      for (int from = 0; from < sorted.size(); ) {
        Sorted first = sorted.get(from);
        int to =
            Sorted.first(from, sorted.size(), i -> partitions.compare(sorted.get(i), first) > 0);
        new Windows(function, sorted.subList(from, to), Sorted.by(keys), execution).fill(result);
        from = to;
      }
      all = sorted.stream().map(Sorted::values).toList();
    }
    return all;
  }

  private void fill(int result) throws SQLException {
    // A frame that ends with the partition grows when the rows are taken backwards.
    boolean backwards =
        function.aggregator() != null
            && isUnbounded(function.end())
            && !isUnbounded(function.start());
    long denseRank = 0;
    for (int n = 0; n < rows.size(); n++) {
      int row = backwards ? rows.size() - 1 - n : n;
      denseRank += row == 0 || order.compare(rows.get(row - 1), rows.get(row)) != 0 ? 1 : 0;
      rows.get(row).values()[result] = value(row, denseRank);
      execution.tick();
    }
  }

  private static boolean isUnbounded(Step.Edge edge) {
    return edge.direction() != 0 && edge.offset() == null;
  }

  private @Nullable Object value(int row, long denseRank) throws SQLException {
    return switch (function.name()) {
      case "ROW_NUMBER" -> row + 1L;
      case "RANK" -> peers(row, false) + 1L;
      case "DENSE_RANK" -> denseRank;
      case "PERCENT_RANK" ->
          rows.size() == 1 ? 0.0 : (double) peers(row, false) / (rows.size() - 1);
      case "CUME_DIST" -> (double) peers(row, true) / rows.size();
      case "NTILE" -> tile(row, count(0, row, 1));
      case "LAG", "LEAD" -> shifted(row);
      default -> inFrame(row, edge(function.start(), row, false), edge(function.end(), row, true));
    };
  }

  /** The first of the rows that tie with this one, or with {@code end} the row after the last. */
  private int peers(int row, boolean end) throws SQLException {
    return Sorted.first(
        0, rows.size(), i -> order.compare(rows.get(i), rows.get(row)) >= (end ? 1 : 0));
  }

  private long tile(int row, long tiles) {
    long size = rows.size() / tiles;
    long larger = rows.size() % tiles;
    long inLarger = larger * (size + 1);
    return row < inLarger ? row / (size + 1) + 1 : larger + (row - inLarger) / size + 1;
  }

  private @Nullable Object shifted(int row) throws SQLException {
    long distance = function.arguments().size() > 1 ? count(1, row, 0) : 1;
    long other = function.name().equals("LAG") ? row - distance : row + distance;
    if (other >= 0 && other < rows.size()) {
      return argument(0, (int) other);
    }
    return function.arguments().size() > 2 ? argument(2, row) : null;
  }

  private long count(int argument, int row, long least) throws SQLException {
    if (argument(argument, row) instanceof Long count && count >= least) {
      return Math.min(count, Integer.MAX_VALUE);
    }
    throw Fault.WRONG_ARGUMENTS.error("Incorrect arguments to " + function.name());
  }

  private @Nullable Object argument(int argument, int row) throws SQLException {
    return at(function.arguments().get(argument), row);
  }

  private @Nullable Object at(Evaluator evaluator, int row) throws SQLException {
    return evaluator.evaluate(index -> rows.get(row).values()[index], execution);
  }

  /** The frame's first row, or with {@code end} the row after its last. */
  private int edge(Step.Edge edge, int row, boolean end) throws SQLException {
    Evaluator key = edge.key();
    Evaluator offset = edge.offset();
    if (isUnbounded(edge)) {
      return edge.direction() < 0 ? 0 : rows.size();
    }
    if (function.rows()) {
      long position = row + edge.direction() * execution.count(offset, 0) + (end ? 1 : 0);
      return (int) Math.max(0, Math.min(rows.size(), position));
    }
    Object bound = offset == null ? null : at(offset, row);
    if (key == null || bound == null) {
      return peers(row, end);
    }
    return Sorted.first(
        0,
        rows.size(),
        i -> Sorted.compare(at(key, i), bound, function.order().get(0)) >= (end ? 1 : 0));
  }

  private @Nullable Object inFrame(int row, int from, int to) throws SQLException {
    Aggregator aggregator = function.aggregator();
    if (aggregator == null) {
      long picked =
          function.name().equals("FIRST_VALUE")
              ? from
              : function.name().equals("LAST_VALUE") ? to - 1 : from + count(1, row, 1) - 1;
      return picked >= from && picked < to ? argument(0, (int) picked) : null;
    }
    if (running == null || from > runningFrom || to < runningTo) {
      running = aggregator.start().get();
      runningFrom = from;
      runningTo = from;
    }
    while (runningFrom > from || runningTo < to) {
      int added = runningFrom > from ? --runningFrom : runningTo++;
      running.add(
          Rows.evaluate(function.arguments(), index -> rows.get(added).values()[index], execution),
          execution);
      execution.tick();
    }
    return running.result(execution);
  }
}
