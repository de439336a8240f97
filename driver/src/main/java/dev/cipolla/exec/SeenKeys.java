package dev.cipolla.exec;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of the rows that a statement has dealt with. Neighbouring integers take a bit each. */
final class SeenKeys {
  private static final int ENTRY_BYTES = 88;

  private final Holding held;
  private final Map<Long, Long> integers = new HashMap<>();
  private final Set<List<@Nullable Object>> others = new HashSet<>();

  SeenKeys(Holding held) {
    this.held = held;
  }

  /** False if the key has been added before. */
  boolean add(List<@Nullable Object> key) throws SQLException {
    if (key.size() == 1 && key.get(0) instanceof Long number) {
      long bit = 1L << (number & 63);
      long word = integers.getOrDefault(number >> 6, 0L);
      integers.put(number >> 6, word | bit);
      held.grow(word == 0 ? ENTRY_BYTES : 0);
      return (word & bit) == 0;
    }
    List<@Nullable Object> identity = Rows.identity(key);
    boolean added = others.add(identity);
    held.grow(added ? Limits.sizeOf(identity) : 0);
    return added;
  }
}
