package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Row;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The list in which IN or CASE looks for its first operand. */
public final class Candidates {
  public static final int ABSENT = -1;

  /** Absent, but the list has a NULL. */
  public static final int UNKNOWN = -2;

  private static final int WORTH_HASHING = 4;

  /** Finds a value. */
  @FunctionalInterface
  public interface Search {
    /** The operand index of the first match, or {@link #ABSENT} or {@link #UNKNOWN}. */
    int find(Object value, Row row, Context context) throws SQLException;
  }

  private record Item(int index, Cast wanted, Evaluator candidate, Order order) {}

  private record Hashed(Map<Object, Integer> indexes, int otherwise) {}

  private final Call call;
  private final int[] indexes;
  private final List<Comparison> comparisons = new ArrayList<>();

  /** The candidates are the operands at these indexes. */
  public Candidates(Call call, int[] indexes, Rules rules) throws SQLException {
    this.call = call;
    this.indexes = indexes.clone();
    List<Operand> all = Arrays.stream(indexes).mapToObj(call.operands()::get).toList();
    Map<List<Object>, Comparison> known = new HashMap<>();
    for (Operand item : all) {
      List<Object> sort = List.of(item.type(), item.isConstant(), item.isColumn());
      Comparison comparison = known.get(sort);
      if (comparison == null) {
        comparison = rules.compareInList(call.operands().get(0), item, all);
        known.put(sort, comparison);
      }
      comparisons.add(comparison);
    }
  }

  public Search compile(List<Evaluator> inputs) throws SQLException {
    List<Item> items = new ArrayList<>();
    for (int i = 0; i < indexes.length; i++) {
      Comparison comparison = comparisons.get(i);
      Evaluator candidate = call.converted(inputs, indexes[i], comparison.casts().get(1));
      items.add(
          new Item(indexes[i], comparison.casts().get(0), candidate, comparison.order().load()));
    }
    List<Item> typed =
        items.stream().filter(item -> call.type(item.index).kind() != Kind.NULL).toList();
    boolean hashable =
        typed.size() >= WORTH_HASHING
            && items.stream().allMatch(item -> call.operands().get(item.index).isConstant())
            && typed.stream()
                .allMatch(
                    item ->
                        item.wanted == typed.get(0).wanted
                            && item.order.equals(typed.get(0).order));
    return hashable
        ? hashed(items, typed.get(0))
        : (value, row, context) -> scan(items, value, row, context);
  }

  private static int scan(List<Item> items, Object value, Row row, Context context)
      throws SQLException {
    int otherwise = ABSENT;
    for (Item item : items) {
      Object candidate = item.candidate.evaluate(row, context);
      Object wanted = candidate == null ? null : item.wanted.apply(value, context);
      if (candidate == null || wanted == null) {
        otherwise = UNKNOWN;
      } else if (item.order.compare(wanted, candidate) == 0) {
        return item.index;
      }
    }
    return otherwise;
  }

  private static Search hashed(List<Item> items, Item sample) {
    return (value, row, context) -> {
      Hashed hashed = context.memo(items, () -> hash(items, row, context));
      Object wanted = sample.wanted.apply(value, context);
      return wanted == null
          ? UNKNOWN
          : hashed.indexes.getOrDefault(sample.order.key(wanted), hashed.otherwise);
    };
  }

  private static Hashed hash(List<Item> items, Row row, Context context) throws SQLException {
    Map<Object, Integer> indexes = new HashMap<>();
    int otherwise = ABSENT;
    for (Item item : items) {
      Object candidate = item.candidate.evaluate(row, context);
      if (candidate == null) {
        otherwise = UNKNOWN;
      } else {
        indexes.putIfAbsent(item.order.key(candidate), item.index);
      }
    }
    return new Hashed(indexes, otherwise);
  }
}
