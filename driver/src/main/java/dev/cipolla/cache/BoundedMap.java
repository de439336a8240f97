package dev.cipolla.cache;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache that starts over when it is full, which costs less than keeping track of use. Any thread
 * may use it, and reading takes no lock. It must hold only what can be worked out again.
 */
public final class BoundedMap<K, V> {
  /** One key may weigh this share of the whole, so that it cannot push out all the others. */
  private static final int SHARE_OF_ONE = 64;

  private final int maxEntries;
  private final long maxWeight;
  private final ToIntFunction<K> weigher;
  private final Map<K, V> entries = new ConcurrentHashMap<>();
  private final AtomicLong weight = new AtomicLong();

  public BoundedMap(int maxEntries) {
    this(maxEntries, Long.MAX_VALUE, key -> 0);
  }

  /** Also bounds the keys' weight, such as the characters of SQL texts. */
  public BoundedMap(int maxEntries, long maxWeight, ToIntFunction<K> weigher) {
    this.maxEntries = maxEntries;
    this.maxWeight = maxWeight;
    this.weigher = weigher;
  }

  public @Nullable V get(K key) {
    return entries.get(key);
  }

  /** Does nothing for a key that is too heavy. */
  public void put(K key, V value) {
    int own = weigher.applyAsInt(key);
    if (own > maxWeight / SHARE_OF_ONE) {
      return;
    }
    if ((entries.size() >= maxEntries || weight.get() > maxWeight) && !entries.containsKey(key)) {
      clear();
    }
    if (entries.put(key, value) == null) {
      weight.addAndGet(own);
    }
  }

  public void remove(K key) {
    if (entries.remove(key) != null) {
      weight.addAndGet(-weigher.applyAsInt(key));
    }
  }

  /** False if it was empty. */
  public boolean clear() {
    boolean any = !entries.isEmpty();
    entries.clear();
    weight.set(0);
    return any;
  }
}
