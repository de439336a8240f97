package dev.cipolla.studies.pope;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A number of pairs of items.
 *
 * @param different those of them whose two values differ
 */
record Pairs(long all, long different) {
  static final Pairs NONE = new Pairs(0, 0);

  /** Every pair of these values. */
  static Pairs among(int[] values) {
    long equal = counts(values).values().stream().mapToLong(Pairs::within).sum();
    return new Pairs(within(values.length), within(values.length) - equal);
  }

  /**
   * The pairs that a POPE tree leaves open: a buffered item with any other in or below its node.
   */
  static Pairs openIn(Tree.Node node, ToIntFunction<byte[]> value) {
    List<Pairs> found = new ArrayList<>();
    valuesBelow(node, value, found);
    return found.stream().reduce(NONE, Pairs::plus);
  }

  Pairs plus(Pairs other) {
    return new Pairs(all + other.all, different + other.different);
  }

  private static int[] valuesBelow(Tree.Node node, ToIntFunction<byte[]> value, List<Pairs> found) {
    int[] sorted =
        IntStream.concat(
                node.pivots.stream().mapToInt(value),
                node.children.stream()
                    .flatMapToInt(child -> IntStream.of(valuesBelow(child, value, found))))
            .toArray();
    if (node.buffer.isEmpty()) {
      return sorted;
    }
    int[] values =
        IntStream.concat(IntStream.of(sorted), node.buffer.stream().mapToInt(value)).toArray();
    Pairs with = among(values);
    Pairs without = among(sorted);
    found.add(new Pairs(with.all - without.all, with.different - without.different));
    return values;
  }

  private static Map<Integer, Long> counts(int[] values) {
    return IntStream.of(values)
        .boxed()
        .collect(Collectors.groupingBy(value -> value, Collectors.counting()));
  }

  private static long within(long items) {
    return items * (items - 1) / 2;
  }
}
