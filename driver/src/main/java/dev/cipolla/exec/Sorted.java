package dev.cipolla.exec;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Row;
import dev.cipolla.plan.Step;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row with its sort keys. */
record Sorted(@Nullable Object[] keys, @Nullable Object[] values) {
  static @Nullable Object[] keys(List<Step.Order> order, Row row, Context context)
      throws SQLException {
    @Nullable Object[] keys = new Object[order.size()];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = order.get(i).key().evaluate(row, context);
    }
    return keys;
  }

  static Comparator<Sorted> by(List<Step.Order> order) {
    return (left, right) -> {
      int outcome = 0;
      for (int i = 0; i < order.size() && outcome == 0; i++) {
        outcome = compare(left.keys[i], right.keys[i], order.get(i));
      }
      return outcome;
    };
  }

  static int compare(@Nullable Object left, @Nullable Object right, Step.Order order) {
    if (left == null || right == null) {
      return left == right ? 0 : (left == null) == order.nullsFirst() ? -1 : 1;
    }
    return order.descending() ? compare(right, left) : compare(left, right);
  }

  @SuppressWarnings("unchecked") // Keys of one kind are comparable with each other.
  static int compare(Object left, Object right) {
    return ((Comparable<Object>) left).compareTo(right);
  }

  /** Whether a comparison with this outcome is true. */
  static boolean holds(String comparison, int outcome) {
    return switch (comparison) {
      case Op.LT -> outcome < 0;
      case Op.LE -> outcome <= 0;
      case Op.GT -> outcome > 0;
      case Op.GE -> outcome >= 0;
      case Op.NE -> outcome != 0;
      default -> outcome == 0;
    };
  }

  /** The first index in the range at which the test holds, if it holds from some index on. */
  static int first(int from, int to, Search test) throws SQLException {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.holdsAt(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  interface Search {
    boolean holdsAt(int index) throws SQLException;
  }

  void countIn(Holding held) throws SQLException {
    held.add(values);
    held.grow(Limits.sizeOf(keys));
  }
}
