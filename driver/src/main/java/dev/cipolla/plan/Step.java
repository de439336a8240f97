package dev.cipolla.plan;

import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Expansion;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.sql.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator that the driver runs. Evaluators named keys give what {@link Keys} gives. */
public sealed interface Step {
  /** The rows of the server read at this position of the plan. */
  record Read(int read) implements Step {}

  record Single() implements Step {}

  /** The rows that are made of a value without columns; none if it is NULL. */
  record Expand(Evaluator value, Expansion.Rows rows) implements Step {}

  record Filter(Step input, List<Evaluator> conditions) implements Step {}

  record Project(Step input, List<Evaluator> columns) implements Step {}

  record Limit(Step input, Slice slice) implements Step {}

  /** A read that the server ends after so many rows. To need more is to run the query again. */
  record Cut(Step input, Evaluator rows) implements Step {}

  /**
   * Rows that come in the order of {@code keys}: up to the slice's end, and all that tie with it.
   * With {@code groups}, rows that tie count as one.
   */
  record Head(Step input, Slice slice, List<Evaluator> keys, boolean groups) implements Step {}

  /** With a {@code slice}, only the rows up to its end need to be kept. */
  record Sort(Step input, List<Evaluator> columns, List<Order> order, @Nullable Slice slice)
      implements Step {}

  /**
   * Looks up each left row in an index of the right rows. Left column i is at 2i, right column i at
   * 2i + 1.
   *
   * @param range a comparison that orders the rows with equal keys
   * @param conditions the rest of the join's condition, on the joined row
   * @param fixed whether the right rows stay the same each time the step is run
   * @param lateral what the right side reads of the left row
   */
  record Join(
      Side left,
      Side right,
      @Nullable Range range,
      List<Evaluator> conditions,
      boolean outer,
      boolean fixed,
      List<Handover> lateral)
      implements Step {}

  /**
   * A row has the calls' results, then the keys if {@code rollup} is not empty, then the first
   * row's {@code columns}.
   */
  record Aggregate(
      Step input,
      List<Evaluator> keys,
      List<Call> calls,
      List<Evaluator> rollup,
      List<Evaluator> columns)
      implements Step {}

  /** A row has the functions' results, then {@code columns}, which the functions read. */
  record Window(Step input, List<WindowFunction> functions, List<Evaluator> columns)
      implements Step {}

  /** {@code keys} are empty for UNION ALL. */
  record SetOperation(
      Query.SetKind kind, boolean all, List<Step> branches, int width, List<Evaluator> keys)
      implements Step {}

  record Recursive(
      Step anchor,
      List<Step> steps,
      int width,
      List<Evaluator> keys,
      Object identity,
      Environment.Limits limits)
      implements Step {}

  record Previous(Object identity) implements Step {}

  record Slice(@Nullable Evaluator count, @Nullable Evaluator offset) {}

  record Order(Evaluator key, boolean descending, boolean nullsFirst) {}

  record Side(Step input, List<Evaluator> keys, List<Evaluator> columns) {}

  /** The right key compared with the left one, as in {@code right < left}. */
  record Range(Evaluator right, String comparison, Evaluator left) {}

  /** A value of an enclosing query, and the slot through which an inner query reads it. */
  record Handover(int slot, Evaluator value) {}

  /**
   * An aggregate function; without an {@code aggregator} it is GROUPING of the keys at {@code
   * grouped}.
   */
  record Call(
      @Nullable Aggregator aggregator,
      List<Evaluator> arguments,
      List<Evaluator> distinctKeys,
      List<Order> order,
      List<Integer> grouped) {}

  record WindowFunction(
      String name,
      @Nullable Aggregator aggregator,
      List<Evaluator> arguments,
      List<Order> partition,
      List<Order> order,
      boolean rows,
      Edge start,
      Edge end) {}

  /**
   * An end of a frame.
   *
   * @param offset null if unbounded; a count for ROWS, and for RANGE the key at which the frame
   *     ends
   * @param key for RANGE, each row's key to compare that with
   */
  record Edge(int direction, @Nullable Evaluator offset, @Nullable Evaluator key) {}

  /** A subquery that the driver runs. For ANY, {@code input} gives keys, as {@code operands} do. */
  record Subquery(
      Term.Use use,
      String comparison,
      Step input,
      List<Evaluator> operands,
      List<Handover> outer) {}
}
