package dev.cipolla.jmeter.method;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/**
 * Predicts a mix's throughput from the resource that it fills first (the utilisation law).
 *
 * <p>Client and server CPU are two resources, or one if they share processors. A resource's
 * capacity is the most of it that any query used alone. No query runs faster in a mix than alone,
 * which covers the limits that CPU time does not show, such as a lock or the disk.
 *
 * @param alone every query that was measured alone, not only those of the mix
 */
public record Bottleneck(Map<String, Demand> alone, boolean sharedProcessors) {
  /** A query's requests per second, and the CPU time of one request in any one unit. */
  public record Demand(double throughput, double client, double server) {}

  public double expected(Mix mix) {
    double limit =
        mix.queries().stream()
            .mapToDouble(q -> demand(q).throughput() / mix.share(q))
            .min()
            .orElseThrow();
    List<ToDoubleFunction<Demand>> resources =
        sharedProcessors
            ? List.of(demand -> demand.client() + demand.server())
            : List.of(Demand::client, Demand::server);
    for (ToDoubleFunction<Demand> resource : resources) {
      double capacity =
          alone.values().stream()
              .mapToDouble(d -> d.throughput() * resource.applyAsDouble(d))
              .max()
              .orElseThrow();
      double perRequest = mix.mean(query -> resource.applyAsDouble(demand(query)));
      if (perRequest > 0) {
        limit = Math.min(limit, capacity / perRequest);
      }
    }
    return limit;
  }

  private Demand demand(String query) {
    return Objects.requireNonNull(alone.get(query), query);
  }
}
