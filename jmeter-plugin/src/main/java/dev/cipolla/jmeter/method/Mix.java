package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Queries with whole-number weights. A single query is a mix of one. */
public record Mix(Map<String, Integer> weights) implements Serializable {
  private static final int LONGEST_SEQUENCE = 1_000_000;
  private static final int FINEST_SEQUENCE = 10_000;

  public Mix {
    if (weights.isEmpty() || weights.values().stream().anyMatch(weight -> weight < 1)) {
      throw new UsageException("A mix needs at least one query with a weight above 0");
    }
    if (weights.values().stream().mapToLong(weight -> weight).sum() > LONGEST_SEQUENCE) {
      throw new UsageException(
          "The weights of a mix may add up to " + LONGEST_SEQUENCE + " at most");
    }
    weights = Collections.unmodifiableMap(new LinkedHashMap<>(weights));
  }

  /** Whole weights in the proportions of any that are above 0. A rare query keeps a weight of 1. */
  public static Mix weighted(Map<String, Double> given) {
    double total = given.values().stream().mapToDouble(weight -> weight).sum();
    double scale = 1;
    while (total * scale <= FINEST_SEQUENCE && !areWhole(given.values(), scale)) {
      scale *= 10;
    }
    double factor = total * scale <= FINEST_SEQUENCE ? scale : FINEST_SEQUENCE / total;
    Map<String, Integer> weights = new LinkedHashMap<>();
    given.forEach(
        (query, weight) -> {
          if (weight > 0) {
            weights.put(query, (int) Math.max(1, Math.round(weight * factor)));
          }
        });
    return new Mix(weights);
  }

  private static boolean areWhole(Collection<Double> weights, double scale) {
    return weights.stream()
        .allMatch(w -> Math.abs(w * scale - Math.rint(w * scale)) <= 1e-9 * w * scale);
  }

  /** The mix of the other queries, if there are any. */
  Optional<Mix> without(Set<String> queries) {
    Map<String, Integer> kept = new LinkedHashMap<>(weights);
    kept.keySet().removeAll(queries);
    return kept.isEmpty() ? Optional.empty() : Optional.of(new Mix(kept));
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

  /** The same from what each query did alone, in the order of {@link #queries}. */
  public double expectedFrom(List<Slice> alone) {
    return expected(query -> alone.get(queries().indexOf(query)).throughput());
  }

  /** How far this mix's throughput is from the expected one: 0.05 for +5%. */
  public Estimate deviation(List<Series> alone, Series together) {
    List<Series> inputs = new ArrayList<>(alone);
    inputs.add(together);
    return Series.joint(inputs, parts -> parts.get(alone.size()).throughput() / expectedFrom(parts))
        .minusOne();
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
