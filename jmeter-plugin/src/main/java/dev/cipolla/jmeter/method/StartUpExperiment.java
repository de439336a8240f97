package dev.cipolla.jmeter.method;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The first requests, one by one: a query with fixed values against the same query with random
 * ones.
 *
 * @param orders sequential runs the fixed query first; interleaved alternates, as often in all
 */
public record StartUpExperiment(
    String name,
    List<String> targets,
    String fixed,
    String random,
    List<String> orders,
    int fixedRuns,
    int randomRuns)
    implements Experiment {
  public static final String SEQUENTIAL = "sequential";
  public static final String INTERLEAVED = "interleaved";

  public StartUpExperiment {
    if (orders.isEmpty() || !List.of(SEQUENTIAL, INTERLEAVED).containsAll(orders)) {
      throw new UsageException(
          name + ": the order must be sequential, interleaved or both, not " + orders);
    }
  }

  @Override
  public String describe() {
    return "one thread; "
        + fixedRuns
        + " × "
        + fixed
        + " and "
        + randomRuns
        + " × "
        + random
        + "; "
        + String.join(" and ", orders);
  }

  @Override
  public Optional<Experiment> without(Set<String> queries) {
    return queries.contains(fixed) || queries.contains(random)
        ? Optional.empty()
        : Optional.of(this);
  }

  @Override
  public void run(LoadGenerator generator, Findings findings) {
    for (String order : orders) {
      List<String> script =
          IntStream.range(0, fixedRuns + randomRuns)
              .mapToObj(
                  i -> (order.equals(SEQUENTIAL) ? i < fixedRuns : i % 2 == 0) ? fixed : random)
              .toList();
      for (String target : targets) {
        findings.progress(name + ": " + order + " on " + target);
        Slice slice = generator.run(Load.scripted(target, script));
        findings.countErrors(target, slice);
        if (slice.trace().size() != script.size()) {
          throw new RunFailure(name + " failed on " + target + ": " + slice.all().firstError());
        }
        findings.record(target, StartUpRun.of(order, script, slice.trace()));
      }
    }
  }
}
