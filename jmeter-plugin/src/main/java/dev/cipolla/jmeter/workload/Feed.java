package dev.cipolla.jmeter.workload;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * A query with the sources that its parameter values are drawn from. Safe for any number of
 * threads.
 */
public record Feed(Query query, Map<String, Function<SplittableRandom, Object>> sources) {
  public Draw draw(SplittableRandom random) {
    Map<String, Object> values = new HashMap<>();
    sources.forEach((name, source) -> values.put(name, source.apply(random)));
    return new Draw(values, sources, random.split(), new HashMap<>());
  }
}
