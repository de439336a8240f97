package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.report.Progress;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.report.TextReport;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Rebuilds the report from saved results. */
@Command(
    name = "report",
    sortOptions = false,
    description = {
      "Rebuild the report from a saved results.json, also that of an interrupted run.",
      "With thresholds, judge the results by those instead of the saved ones.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  cipolla report cipolla-results --min-share 0.8",
      "",
      "Exit code: 1 if thresholds were given and the run does not pass them."
    })
final class ReportCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "RESULTS",
      description = "A results.json or its folder. Default: cipolla-results.")
  Path source = Path.of("cipolla-results");

  @Option(names = "--out", paramLabel = "DIR", description = "Default: the folder of the results.")
  @Nullable Path out;

  @Mixin GateOptions thresholds = new GateOptions();

  @Override
  public Integer call() {
    Results saved = Json.readResults(source).beside(thresholds.earlier());
    ResultFolder folder =
        new ResultFolder(
            out != null ? out : Files.isDirectory(source) ? source : source.resolveSibling(""));
    Results results =
        thresholds.isGiven() ? saved.withChecks(thresholds.gate().check(saved)) : saved;
    show(results, folder.report(results));
    return thresholds.isGiven() && !results.passed() ? Main.FAILED : CommandLine.ExitCode.OK;
  }

  /** Writes and shows a finished run, and returns its exit code. */
  static int publish(Results results, ResultFolder folder) {
    show(results, folder.publish(results));
    return results.passed() ? CommandLine.ExitCode.OK : Main.FAILED;
  }

  private static void show(Results results, Path report) {
    Progress.to(System.out).print(TextReport.summary(results) + "\nReport: " + report);
  }
}
