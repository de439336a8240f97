package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.bench.ApplicationProcess;
import dev.cipolla.jmeter.bench.Bench;
import dev.cipolla.jmeter.bench.BenchSelection;
import dev.cipolla.jmeter.bench.Installation;
import dev.cipolla.jmeter.bench.Interruption;
import dev.cipolla.jmeter.bench.Pinning;
import dev.cipolla.jmeter.bench.PlanRunner;
import dev.cipolla.jmeter.bench.ScratchResources;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.report.Progress;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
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
      "Generates or copies data, encrypts it, compares the answers, and runs the JMeter plans in test-plans/.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  cipolla bench",
      "  cipolla bench --db 'jdbc:mysql://localhost/?user=root' --find-knee --min-share 0.8",
      "  cipolla bench --via http --open-load",
      "  cipolla bench --suite orders --db 'jdbc:mysql://localhost/?user=root'",
      "  cipolla bench --db 'jdbc:mysql://db/shop?user=me' --policy policy.yaml --workload shop.yaml",
      "  cipolla bench --workload shop.yaml --target plain=jdbc:mysql://db/shop?user=me \\",
      "      --target encrypted=jdbc:cipolla:mysql://db/shop_enc?user=me",
      "  cipolla bench --requests pages.txt --target plain=http://localhost:8080 \\",
      "      --target encrypted=http://localhost:8081",
      "",
      "Exit code: 0 if the run passed, 1 if it failed or missed a threshold, 2 for a mistake in the command."
    })
final class BenchCommand implements Callable<Integer> {
  @Mixin DataOptions data = new DataOptions();

  @Option(names = "--out", paramLabel = "DIR", description = "Default: cipolla-results.")
  Path out = Path.of("cipolla-results");

  @Option(
      names = "--via",
      paramLabel = "WAY",
      description =
          "jdbc, the default, or http: through cipolla serve on each target, with the JDBC figures beside.")
  @Nullable String via;

  @Option(
      names = "--serve",
      description =
          "Only set up the databases, with --via http their applications too, and keep them until Ctrl-C, for running plans in JMeter.")
  boolean serve;

  @Option(
      names = "--pin",
      description =
          "Give the temporary H2 and the load separate processors. Needs Linux's taskset.")
  boolean pin;

  @Mixin MethodOptions method = new MethodOptions();

  @Mixin GateOptions thresholds = new GateOptions();

  @Override
  public Integer call() {
    List<String> names = data.check();
    Map<String, Site> applications = data.applications();
    DataOptions.require(via == null || via.matches("jdbc|http"), "--via takes jdbc or http");
    DataOptions.require(
        applications.isEmpty() || !"jdbc".equals(via),
        "An application as --target cannot go with --via jdbc");
    DataOptions.require(
        !serve || data.ownTargets.isEmpty(),
        "--serve sets databases up, so it cannot go with --target");
    DataOptions.require(
        !pin || (data.scratchServer() == null && data.ownTargets.isEmpty()),
        "--pin moves only the server that bench starts. Start your own server and bench under taskset");
    DataOptions.require(
        data.policyFiles.size() < 2 || !(serve || method.startUp),
        "--serve and --start-up take one --policy at most");
    Pinning pinning = pin ? new Pinning() : null;
    Installation installation = Installation.find();
    PlanRunner.logTo(out.resolve("jmeter.log"));
    Path file = data.workload(installation);
    Workload workload =
        Workload.read(file == null ? installation.testPlans("workloads/hr.yaml") : file);
    DataOptions.require(
        !workload.hasRequests() || !applications.isEmpty(),
        "These are requests to an application, so give its base URLs as --target plain=http://... --target encrypted=http://...");
    BenchSelection selection = method.selection(workload, file, data.isOrders(), names);
    Gate gate = thresholds.gate();
    ResultFolder folder = new ResultFolder(out);
    folder.create();
    Run run = new Run(workload.title(), gate, Progress.to(System.err), folder::save);
    Optional.ofNullable(thresholds.earlier()).ifPresent(run::compareWith);
    try (Interruption interruption = new Interruption()) {

      PlanRunner runner = new PlanRunner(installation, interruption, out.resolve("jmeter.log"));
      try (ScratchResources scratch =
          new ScratchResources(installation, interruption, data.scratchServer())) {
        Map<String, String> targets = data.targets(scratch, workload, run);
        if (pinning != null) {
          pinning.apply(scratch.databases().pid().orElseThrow(), run);
        }
        if (serve) {
          return serve(scratch, targets, selection);
        }
        Bench bench = new Bench(scratch, runner, targets, selection, run);
        if (!applications.isEmpty()) {
          bench.runOn(applications);
        } else if ("http".equals(via)) {
          bench.runThroughServe();
        } else {
          bench.run();
        }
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

  private int serve(
      ScratchResources scratch, Map<String, String> targets, BenchSelection selection) {
    Path workload = selection.file();
    Properties settings = scratch.planProperties(targets);
    if (workload != null) {
      settings.setProperty("cipolla.workload", workload.toAbsolutePath().toString());
    }
    String plan = workload == null ? "pairs.jmx" : data.isOrders() ? "orders.jmx" : "workload.jmx";
    if ("http".equals(via)) {
      plan = "http.jmx";
      settings.setProperty(
          "cipolla.queries",
          selection.queries().stream().map(Query::name).collect(Collectors.joining(",")));
      targets.forEach(
          (name, url) -> {
            ApplicationProcess application =
                scratch.serve(name, targets, selection.file(scratch.installation()));
            settings.putAll(application.planProperties(name));
            System.out.println("The application of " + name + " is at " + application.url() + "/");
          });
    }
    Path properties = scratch.store(settings);
    System.out.println("The databases are ready, until Ctrl-C. Open a plan with:");
    System.out.println(
        "  cipolla jmeter -q " + properties + " -t " + scratch.installation().testPlans(plan));
    scratch.interruption().await();
    return CommandLine.ExitCode.OK;
  }
}
