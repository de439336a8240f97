package dev.cipolla.plan.tree;

import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Expansion;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Query;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A step of a query. Relations only add symbols: those of the input stay readable above it, and
 * above an aggregation they have the values of the group's first row.
 */
public sealed interface Relation {
  /**
   * Whether the database would pass the rows through a temporary table, which gives each value its
   * column's scale. For a {@code derived} table any aggregation or limit does that.
   */
  default boolean isMaterialised(boolean derived) {
    if (this instanceof Limit limit) {
      return derived || limit.input().isMaterialised(false);
    } else if (this instanceof Sort sort) {
      return sort.input().isMaterialised(derived);
    } else if (this instanceof Project project) {
      return project.input().isMaterialised(derived);
    } else if (this instanceof Filter filter) {
      return filter.input().isMaterialised(derived);
    }
    return this instanceof Window
        || (this instanceof Aggregate aggregate && (derived || !aggregate.keys().isEmpty()));
  }

  /** One row without columns. */
  record Single() implements Relation {}

  /**
   * A table.
   *
   * @param columns one for each of the table's
   * @param rowKey what identifies a row on the server: the stored cells of its key
   * @param lock the locking clause to read it with
   */
  record Scan(
      @Nullable String database,
      Table table,
      List<Symbol> columns,
      Map<Symbol, String> rowKey,
      @Nullable String lock)
      implements Relation {
    public boolean skipsLocked() {
      return lock != null && lock.endsWith("SKIP LOCKED");
    }

    public Symbol symbol(Column column) {
      return columns.get(table.columns().indexOf(column));
    }
  }

  /** The rows that a function makes of one value, which may read columns from outside. */
  record Expand(Term value, Expansion expansion, List<Symbol> columns) implements Relation {}

  record Filter(Relation input, List<Term> conditions) implements Relation {}

  record Project(Relation input, Map<Symbol, Term> definitions) implements Relation {}

  /**
   * An inner join, or with {@code outer} a left one. {@code lateral} are the left symbols that the
   * right side reads.
   */
  record Join(
      Relation left, Relation right, List<Term> conditions, boolean outer, Set<Symbol> lateral)
      implements Relation {}

  /**
   * With {@code rollup} not empty, it has a symbol for each key, which is NULL in the rows of
   * totals.
   */
  record Aggregate(Relation input, List<Term> keys, List<AggregateCall> calls, List<Symbol> rollup)
      implements Relation {}

  record Window(Relation input, List<WindowCall> calls) implements Relation {}

  record Sort(Relation input, List<SortKey> keys) implements Relation {}

  record Limit(Relation input, @Nullable Term count, @Nullable Term offset) implements Relation {}

  record SetOperation(Query.SetKind kind, boolean all, List<Branch> branches, List<Symbol> columns)
      implements Relation {}

  /**
   * Repeats {@code step} on the rows that it last gave, which it reads through a {@link Previous}.
   */
  record Recursive(
      Branch anchor, List<Branch> steps, boolean all, List<Symbol> columns, Object identity)
      implements Relation {}

  record Previous(List<Symbol> columns, Object identity) implements Relation {}

  record Branch(Relation relation, List<Term> outputs) {}

  record SortKey(Term term, boolean descending, boolean nullsFirst) {}

  /**
   * {@code aggregator} is null if the driver does not know the function. GROUPING's arguments are
   * keys.
   */
  record AggregateCall(
      Symbol result,
      String name,
      boolean distinct,
      List<Term> arguments,
      List<SortKey> orderBy,
      @Nullable String separator,
      @Nullable Aggregator aggregator) {}

  /** {@code aggregator} is null for the functions that exist only over windows. */
  record WindowCall(
      Symbol result,
      String name,
      List<Term> arguments,
      List<Term> partitionBy,
      List<SortKey> orderBy,
      Frame frame,
      @Nullable Aggregator aggregator) {}

  record Frame(boolean rows, Bound start, Bound end) {}

  /**
   * One end of a frame; the direction is -1 before the current row, 0 at it and 1 after it.
   *
   * @param offset a count of rows, or for RANGE the sort key's value at this end; null if unbounded
   */
  record Bound(int direction, @Nullable Term offset) {}
}
