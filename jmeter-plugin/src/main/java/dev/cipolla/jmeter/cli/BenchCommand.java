package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.bench.Bench;
import dev.cipolla.jmeter.bench.BenchSelection;
import dev.cipolla.jmeter.bench.HrTargets;
import dev.cipolla.jmeter.bench.Installation;
import dev.cipolla.jmeter.bench.Interruption;
import dev.cipolla.jmeter.bench.PlanRunner;
import dev.cipolla.jmeter.bench.ScratchResources;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Progress;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.workload.HrData;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures what encryption costs, on generated HR data or on a user's own databases. */
@Command(
    name = "bench",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Measure what encryption costs, and write report.html and results.json.",
      "Generates HR data, encrypts it, compares the answers, and runs the JMeter plans in test-plans/.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  cipolla bench",
      "  cipolla bench --db 'jdbc:mysql://localhost/?user=root' --find-knee --min-share 0.8",
      "  cipolla bench --workload shop.yaml --target plain=jdbc:mysql://db/shop?user=me \\",
      "      --target encrypted=jdbc:cipolla:mysql://db/shop_enc?user=me",
      "",
      "Exit code: 0 if the run passed, 1 if it failed or missed a threshold, 2 for a mistake in the command."
    })
final class BenchCommand implements Callable<Integer> {
  @Option(
      names = "--db",
      paramLabel = "URL",
      description =
          "A MySQL or Oracle server, on which bench creates and removes its own databases. Default: a temporary H2.")
  @Nullable String server;

  @Option(names = "--out", paramLabel = "DIR", description = "Default: cipolla-results.")
  Path out = Path.of("cipolla-results");

  @Option(
      names = "--employees",
      paramLabel = "N",
      description = "Default: 10000 on H2, 100000 with --db.")
  @Nullable Integer employees;

  @Option(names = "--seed", paramLabel = "N", description = "For the generated data. Default: 1.")
  long seed = 1;

  @Option(
      names = "--targets",
      split = ",",
      paramLabel = "NAME",
      description = "Some of plain, encrypted and homomorphic. Plain is always measured.")
  List<String> hrTargets = new ArrayList<>();

  @Option(
      names = "--serve",
      description =
          "Only set up the HR databases, and keep them until Ctrl-C, for running plans in JMeter.")
  boolean serve;

  @Option(
      names = "--workload",
      paramLabel = "FILE",
      description = "Your own queries, to run on your own databases.")
  @Nullable Path workloadFile;

  @Option(
      names = "--target",
      paramLabel = "NAME=URL",
      description = "A database for --workload; repeat it. The first is the baseline.")
  List<String> ownTargets = new ArrayList<>();

  @Mixin MethodOptions method = new MethodOptions();

  @Mixin GateOptions thresholds = new GateOptions();

  @Override
  public Integer call() {
    Map<String, String> own = ownTargets();
    List<String> names = own.isEmpty() ? hrTargets() : List.copyOf(own.keySet());
    Installation installation = Installation.find();
    Workload workload =
        Workload.read(
            workloadFile == null ? installation.testPlans("workloads/hr.yaml") : workloadFile);
    BenchSelection selection = method.selection(workload, workloadFile, names);
    Gate gate = thresholds.gate();
    ResultFolder folder = new ResultFolder(out);
    folder.create();
    Run run = new Run(workload.title(), gate, Progress.to(System.err), folder::save);
    try (Interruption interruption = new Interruption()) {
      // JMeter's logging must be set up before anything else touches it.
      PlanRunner runner = new PlanRunner(installation, interruption, out.resolve("jmeter.log"));
      try (ScratchResources scratch = new ScratchResources(installation, interruption, server)) {
        Map<String, String> targets =
            own.isEmpty() ? HrTargets.create(scratch, names, size(), seed, run) : own;
        if (serve) {
          return serve(scratch, targets);
        }
        new Bench(scratch, runner, targets, selection, run).run();
      } catch (SQLException e) {
        run.findings().fail("The database refused: " + RunFailure.describe(e));
      } catch (RunFailure e) {
        run.findings().fail(RunFailure.describe(e));
      } catch (CancellationException e) {
        run.findings().fail("The run was stopped before its end");
      }
      return ReportCommand.publish(run.finish(), folder);
    }
  }

  private static int serve(ScratchResources scratch, Map<String, String> targets) {
    Path properties = scratch.store(scratch.planProperties(targets));
    System.out.println("The databases are ready, until Ctrl-C. Open a plan with:");
    System.out.println(
        "  cipolla jmeter -q "
            + properties
            + " -t "
            + scratch.installation().testPlans("pairs.jmx"));
    scratch.interruption().await();
    return CommandLine.ExitCode.OK;
  }

  private int size() {
    return employees != null ? employees : server == null ? 10_000 : 100_000;
  }

  private List<String> hrTargets() {
    if (!HrTargets.ALL.containsAll(hrTargets)) {
      throw new UsageException("--targets takes some of " + String.join(",", HrTargets.ALL));
    }
    HrData.checkSize(size());
    return HrTargets.ALL.stream()
        .filter(
            name -> hrTargets.isEmpty() || name.equals(HrTargets.PLAIN) || hrTargets.contains(name))
        .toList();
  }

  private Map<String, String> ownTargets() {
    if ((workloadFile == null) != ownTargets.isEmpty()) {
      throw new UsageException("--workload and --target NAME=URL go together");
    }
    if (workloadFile != null
        && (server != null || employees != null || serve || !hrTargets.isEmpty())) {
      throw new UsageException(
          "--db, --employees, --targets and --serve are for the HR data, so they cannot go with --workload");
    }
    Map<String, String> urls = new LinkedHashMap<>();
    for (String target : ownTargets) {
      String[] parts = target.split("=", 2);
      if (!target.matches("[\\w-]+=jdbc:.*") || urls.put(parts[0], parts[1]) != null) {
        throw new UsageException(
            "Each --target is NAME=jdbc:..., with its own name of letters, digits, _ and -");
      }
    }
    return urls;
  }
}
