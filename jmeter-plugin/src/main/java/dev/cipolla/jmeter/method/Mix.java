package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Queries with whole-number weights. A single query is a mix of one. */
public record Mix(Map<String, Integer> weights) implements Serializable {
  private static final int LONGEST_SEQUENCE = 1_000_000;

  public Mix {
    if (weights.isEmpty() || weights.values().stream().anyMatch(weight -> weight < 1)) {
      throw new UsageException("A mix needs at least one query with a weight of 1 or more");
    }
    if (weights.values().stream().mapToLong(weight -> weight).sum() > LONGEST_SEQUENCE) {
      throw new UsageException(
          "The weights of a mix may add up to " + LONGEST_SEQUENCE + " at most");
    }
    weights = Collections.unmodifiableMap(new LinkedHashMap<>(weights));
  }

  /** The given queries in equal parts. */
  public static Mix of(String... queries) {
    Map<String, Integer> weights = new LinkedHashMap<>();
    for (String query : queries) {
      weights.put(query, 1);
    }
    return new Mix(weights);
  }

  public List<String> queries() {
    return List.copyOf(weights.keySet());
  }

  public boolean isSingle() {
    return weights.size() == 1;
  }

  /** The query's name, or "mix". */
  public String label() {
    return isSingle() ? queries().get(0) : "mix";
  }

  /** The fraction of requests that are this query. */
  public double share(String query) {
    return (double) weights.getOrDefault(query, 0) / total();
  }

  /** The mean of a per-query quantity over the requests of this mix. */
  public double mean(ToDoubleFunction<String> quantity) {
    return queries().stream().mapToDouble(q -> share(q) * quantity.applyAsDouble(q)).sum();
  }

  /** Throughput if all queries compete for one resource: (n+m) / (n/Ta + m/Tb), for any number. */
  public double expected(ToDoubleFunction<String> throughputAlone) {
    return 1 / mean(query -> 1 / throughputAlone.applyAsDouble(query));
  }

  /**
   * One cycle with exact proportions and each query spread evenly (smooth weighted round robin).
   */
  public List<String> sequence() {
    List<String> queries = queries();
    int[] weight = weights.values().stream().mapToInt(w -> w).toArray();
    int[] credit = new int[weight.length];
    int total = total();
    List<String> sequence = new ArrayList<>(total);
    while (sequence.size() < total) {
      int best = 0;
      for (int i = 0; i < credit.length; i++) {
        credit[i] += weight[i];
        best = credit[i] > credit[best] ? i : best;
      }
      credit[best] -= total;
      sequence.add(queries.get(best));
    }
    return sequence;
  }

  private int total() {
    return weights.values().stream().mapToInt(weight -> weight).sum();
  }
}
