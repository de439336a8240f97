package dev.cipolla.exec;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.sql.Query;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** UNION, INTERSECT, EXCEPT and recursive queries. */
final class SetOperations {

  private SetOperations() {}

  static Cursor open(Step step, Execution execution) throws SQLException {
    if (step instanceof Step.Previous previous) {
      return new Rows(List.copyOf(lastRound(previous.identity(), execution)));
    }
    if (step instanceof Step.Recursive recursive) {
      return new Rows(repeat(recursive, execution));
    }
    Step.SetOperation operation = (Step.SetOperation) step;
    if (operation.kind() != Query.SetKind.UNION) {
      return new Rows(compare(operation, execution));
    }
    Cursor all = new Chain(operation.branches().iterator(), execution.operators());
    return operation.all()
        ? all
        : distinct(all, operation.keys(), new HashSet<>(), execution.holding(step), execution);
  }

  private static Cursor distinct(
      Cursor input,
      List<Evaluator> keys,
      Set<List<@Nullable Object>> seen,
      Holding held,
      Execution execution) {
    Evaluator isNew =
        (row, context) -> {
          List<@Nullable Object> key = Rows.key(keys, row, context);
          if (!seen.add(key)) {
            return 0L;
          }
          held.add(key);
          return 1L;
        };
    return keys.isEmpty() ? input : new Selection(input, List.of(isNew), execution);
  }

  private static List<@Nullable Object[]> compare(Step.SetOperation operation, Execution execution)
      throws SQLException {
    Cursor first = execution.operators().open(operation.branches().get(0));
    List<@Nullable Object[]> rows =
        Rows.drain(
            operation.all()
                ? first
                : distinct(
                    first,
                    operation.keys(),
                    new HashSet<>(),
                    execution.holding(operation.keys()),
                    execution),
            operation.width(),
            execution.holding(operation));
    for (Step branch : operation.branches().subList(1, operation.branches().size())) {
      Map<List<@Nullable Object>, Integer> counts = new HashMap<>();
      Holding counted = execution.holding(operation.branches());
      try (Cursor other = execution.operators().open(branch)) {
        while (other.next()) {
          List<@Nullable Object> key = Rows.key(operation.keys(), other, execution);
          if (counts.merge(key, 1, Integer::sum) == 1) {
            counted.add(key);
          }
          execution.tick();
        }
      }
      List<@Nullable Object[]> kept = new ArrayList<>();
      for (@Nullable Object[] row : rows) {
        boolean matched =
            counts.merge(
                    Rows.key(operation.keys(), index -> row[index], execution), -1, Integer::sum)
                >= 0;
        if (matched == (operation.kind() == Query.SetKind.INTERSECT)) {
          kept.add(row);
        }
      }
      rows = kept;
    }
    return rows;
  }

  private static List<@Nullable Object[]> lastRound(Object identity, Execution execution)
      throws SQLException {
    return execution.operators().once(identity, ArrayList::new);
  }

  private static List<@Nullable Object[]> repeat(Step.Recursive recursive, Execution execution)
      throws SQLException {
    Set<List<@Nullable Object>> seen = new HashSet<>();
    List<@Nullable Object[]> all = new ArrayList<>();
    List<@Nullable Object[]> last = lastRound(recursive.identity(), execution);
    List<Step> steps = List.of(recursive.anchor());
    Holding held = execution.holding(recursive);
    Holding heldKeys = execution.holding(recursive.identity());
    for (int round = 0; round == 0 || !last.isEmpty(); round++) {
      if (round > recursive.limits().rounds() && recursive.limits().cutsRecursion()) {
        break;
      } else if (round > recursive.limits().rounds()) {
        throw Fault.RECURSION_LIMIT.error(
            "Recursive query aborted after " + round + " iterations.");
      }
      Cursor rows =
          distinct(
              new Chain(steps.iterator(), execution.operators()),
              recursive.keys(),
              seen,
              heldKeys,
              execution);
      List<@Nullable Object[]> added = Rows.drain(rows, recursive.width(), held);
      last.clear();
      last.addAll(added);
      all.addAll(added);

      steps = recursive.steps();
    }
    return all;
  }

  /** The rows of one step after another's. */
  private static final class Chain implements Cursor {
    private final Iterator<Step> rest;
    private final Operators operators;
    private Cursor current = new Rows(List.of());

    Chain(Iterator<Step> steps, Operators operators) {
      this.rest = steps;
      this.operators = operators;
    }

    @Override
    public boolean next() throws SQLException {
      while (!current.next()) {
        if (!rest.hasNext()) {
          return false;
        }
        current.close();
        current = operators.open(rest.next());
      }
      return true;
    }

    @Override
    public @Nullable Object get(int index) throws SQLException {
      return current.get(index);
    }

    @Override
    public void close() throws SQLException {
      current.close();
    }
  }
}
