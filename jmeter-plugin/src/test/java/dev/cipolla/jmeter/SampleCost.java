package dev.cipolla.jmeter;

import dev.cipolla.jmeter.bench.Installation;
import dev.cipolla.jmeter.bench.Interruption;
import dev.cipolla.jmeter.bench.Plan;
import dev.cipolla.jmeter.bench.PlanRunner;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.results.TargetResults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/**
 * A benchmark, not a test: the plugin's cost for each sample, and how well it paces an open load.
 * It runs the real plans on a driver that does nothing; docs/jmeter.md has the command.
 */
public final class SampleCost {
  private SampleCost() {}

  public static void main(String[] arguments) throws Exception {
    NullDriver.register();
    Path folder = Files.createTempDirectory("cipolla-cost");
    Path workload =
        Files.writeString(
            folder.resolve("w.yaml"),
            "parameters: {a: {range: [1, 1000]}, b: {values: [x, y]}, c: {range: [1.00, 9.99]}}\nqueries: {Q: 'SELECT :a, :b, :c'}\n");
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "cipolla.workload",
            workload.toString(),
            Plan.urlProperty("null"),
            NullDriver.URL,
            "cipolla.findKnee",
            "false",
            "cipolla.threads",
            "1",
            "cipolla.seconds",
            "5",
            "cipolla.warmUp",
            "5"));
    try (Interruption interruption = new Interruption()) {
      PlanRunner runner =
          new PlanRunner(Installation.find(), interruption, folder.resolve("jmeter.log"));
      Figures closed = measure(runner, "pairs.jmx", properties).queries().get("Q");
      System.out.printf(
          Locale.ROOT,
          "One sample, JMeter's own loop included: %.2f us (%.2f to %.2f)%n",
          1e6 / closed.throughput(),
          1e6 / closed.high(),
          1e6 / closed.low());
      properties.setProperty("cipolla.warmUp", "0");
      properties.setProperty("cipolla.limit", "10");
      for (int rate : new int[] {5, 1000, 10_000}) {
        properties.setProperty("cipolla.rate", Integer.toString(rate));
        TargetResults.OpenLoad open =
            measure(runner, "open-load.jmx", properties).openLoads().get(0);
        Figures figures = open.figures();
        System.out.printf(
            Locale.ROOT,
            "Open load of %d/s: %.1f/s done, start delay p50 %.3f ms, p99 %.3f ms, %d of %d late, %d dropped%n",
            rate,
            figures.throughput(),
            figures.latency().p50().value(),
            figures.latency().p99().value(),
            open.late(),
            figures.samples(),
            open.dropped());
      }
    }
    System.exit(0);
  }

  private static TargetResults measure(PlanRunner runner, String name, Properties properties) {
    Run run = new Run(name, Gate.DEFAULT, message -> {}, results -> {});
    Plan plan =
        runner
            .load(Installation.find().testPlans(name))
            .onTargets(List.of("null"))
            .instead(name, List.of("Q"));
    if (!runner.run(plan, properties, run)) {
      throw new IllegalStateException(run.findings().failures().toString());
    }
    return run.finish().targets().get("null");
  }
}
