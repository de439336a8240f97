package dev.cipolla.plan.bind;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a grouping key with placeholders, such as {@code DATE_FORMAT(d, ?)}, where a query repeats
 * it. The server would get the values as literals, and so see one expression if they are equal.
 */
final class RepeatedKeys {
  private RepeatedKeys() {}

  static void identify(Binding binding, Query.Select select, List<Query.Ordering> orderBy) {
    List<Expr> items =
        select.items().stream()
            .flatMap(
                item ->
                    item instanceof Query.Single single ? Stream.of(single.expr()) : Stream.empty())
            .toList();
    List<Expr> uses = new ArrayList<>(Stream.ofNullable(select.having()).toList());
    orderBy.forEach(ordering -> uses.add(ordering.key()));
    if (!select.groupBy().isEmpty() || select.distinct()) {
      // A key may also be given by its alias or position.
      items.forEach(item -> uses.forEach(use -> search(binding, item, use)));
    }
    uses.addAll(items);
    select.groupBy().forEach(key -> uses.forEach(use -> search(binding, key, use)));
  }

  private static void search(Binding binding, Expr key, Expr within) {
    Map<Expr.Parameter, Expr.Parameter> pairs = new HashMap<>();
    if (key instanceof Expr.Call && within instanceof Expr.Call call) {
      if (matches(key, call, pairs)
          && pairs.entrySet().stream()
              .allMatch(pair -> binding.haveOneValue(pair.getKey(), pair.getValue()))) {
        pairs.forEach(binding::identify);
      } else {
        call.arguments().forEach(argument -> search(binding, key, argument));
      }
    }
  }

  private static boolean matches(Expr key, Expr use, Map<Expr.Parameter, Expr.Parameter> pairs) {
    if (key instanceof Expr.Parameter original && use instanceof Expr.Parameter twin) {
      pairs.put(twin, original);
      return true;
    } else if (key instanceof Expr.Call one && use instanceof Expr.Call other) {
      return one.name().equals(other.name())
          && Objects.equals(one.option(), other.option())
          && one.arguments().size() == other.arguments().size()
          && IntStream.range(0, one.arguments().size())
              .allMatch(i -> matches(one.arguments().get(i), other.arguments().get(i), pairs));
    }
    // One column may be named with its table and without.
    return key instanceof Expr.Name one && use instanceof Expr.Name other
        ? one.parts()
            .get(one.parts().size() - 1)
            .equalsIgnoreCase(other.parts().get(other.parts().size() - 1))
        : key.equals(use);
  }
}
