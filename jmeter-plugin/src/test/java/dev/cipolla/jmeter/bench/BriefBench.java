package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A whole bench of a workload file, with slices as short as they can be. */
final class BriefBench {
  private static final Installation PROJECT = new Installation(Path.of("..").toAbsolutePath());

  private BriefBench() {}

  /** On the applications if there are any, and otherwise on the databases. */
  static Results run(
      Path file, Map<String, String> databases, Map<String, Site> applications, String pairTargets)
      throws SQLException {
    Workload workload = Workload.read(file);
    Properties properties = new Properties();
    Map.of(
            "findKnee",
            "false",
            "threads",
            "2",
            "warmUp",
            "0",
            "limit",
            "0.1",
            "pairTargets",
            pairTargets)
        .forEach((name, value) -> properties.setProperty("cipolla." + name, value));
    Pace pace = new Pace(0.02, 0.02, 0, 0.02, 36, false, false, null, null);
    BenchSelection all =
        new BenchSelection(
            file,
            workload,
            List.copyOf(workload.queries().values()),
            0,
            true,
            false,
            false,
            pace,
            properties);
    Run run = new Run("test", Gate.DEFAULT, message -> {}, results -> {});
    try (Interruption interruption = new Interruption();
        ScratchResources scratch = new ScratchResources(PROJECT, interruption, null)) {
      Bench bench =
          new Bench(
              scratch,
              new PlanRunner(PROJECT, interruption, Path.of("target/jmeter.log")),
              databases,
              all,
              run);
      if (applications.isEmpty()) {
        bench.run();
      } else {
        bench.runOn(applications);
      }
    }
    return run.finish();
  }
}
