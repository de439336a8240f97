package dev.cipolla.jmeter.element;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.jorphan.collections.HashTree;

/** Searches JMeter's test trees. */
public final class Trees {
  private Trees() {}

  /** Every element of a type, in the order of the plan. */
  public static <T> List<T> find(HashTree tree, Class<T> type) {
    List<T> found = new ArrayList<>();
    for (Object element : tree.list()) {
      if (type.isInstance(element)) {
        found.add(type.cast(element));
      }
      found.addAll(find(tree.getTree(element), type));
    }
    return found;
  }

  /** Removes the matching elements with everything below them. */
  public static void prune(HashTree tree, Predicate<Object> unwanted) {
    for (Object element : List.copyOf(tree.list())) {
      if (unwanted.test(element)) {
        tree.remove(element);
      } else {
        prune(tree.getTree(element), unwanted);
      }
    }
  }
}
