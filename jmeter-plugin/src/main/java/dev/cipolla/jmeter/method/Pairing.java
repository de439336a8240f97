package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * Which pairs of queries are measured, and how closely.
 *
 * @param targets where they are measured
 * @param weights of the queries, which count as 1 if they are not listed
 * @param most the number of pairs beyond which a sample is taken
 * @param precision the widest interval that a deviation may have, 0.03 for ±3%; 0 for any
 */
public record Pairing(List<String> targets, Map<String, Double> weights, int most, double precision)
    implements Serializable {
  /** As many as the paper's nine queries have. */
  public static final int DEFAULT_MOST = 36;

  public static final Pairing NONE = on(List.of());

  public static Pairing on(List<String> targets) {
    return new Pairing(targets, Map.of(), DEFAULT_MOST, 0);
  }

  /**
   * All pairs, or a sample in which a pair's chance follows the product of its weights (Efraimidis
   * and Spirakis). The seed is fixed, so that two runs measure the same pairs.
   */
  List<Mix> pairs(List<String> queries) {
    SplittableRandom random = new SplittableRandom(1);
    Map<Mix, Double> keys = new LinkedHashMap<>();
    for (int i = 0; i < queries.size(); i++) {
      for (String b : queries.subList(i + 1, queries.size())) {
        String a = queries.get(i);
        keys.put(
            Mix.of(a, b),
            random.nextExponential()
                / (weights.getOrDefault(a, 1.0) * weights.getOrDefault(b, 1.0)));
      }
    }
    Set<Mix> chosen =
        keys.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .limit(most)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    return keys.keySet().stream().filter(chosen::contains).toList();
  }

  /** Whether the deviations of the phase's pairs are known as closely as was asked. */
  boolean isPrecise(Phase phase) {
    return precision == 0 || widestMargin(phase) <= precision;
  }

  /** Over the pairs whose queries ran alone in the same phase. */
  double widestMargin(Phase phase) {
    Map<Subject, Series> steady = new HashMap<>();
    phase.measured().forEach(measured -> steady.put(measured.cell().subject(), measured.steady()));
    double widest = 0;
    for (Map.Entry<Subject, Series> entry : steady.entrySet()) {
      Mix mix = entry.getKey().mix();
      String target = entry.getKey().target();
      List<Series> alone =
          mix.queries().stream()
              .map(query -> steady.get(Subject.of(target, query)))
              .filter(Objects::nonNull)
              .toList();
      if (mix.queries().size() == 2 && alone.size() == 2 && targets.contains(target)) {
        widest = Math.max(widest, mix.deviation(alone, entry.getValue()).margin());
      }
    }
    return widest;
  }
}
