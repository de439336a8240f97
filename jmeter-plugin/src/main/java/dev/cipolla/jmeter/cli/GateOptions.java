package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.Results;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The thresholds that bench and report share. */
final class GateOptions {
  @Option(
      names = "--min-share",
      paramLabel = "SHARE",
      description =
          "Fail if a query has less than this share of the baseline's throughput, such as 0.8.")
  @Nullable Double minShare;

  @Option(
      names = "--max-p99",
      paramLabel = "MS",
      description = "Fail if a p99 latency is above this.")
  @Nullable Double maxP99;

  @Option(
      names = "--max-errors",
      paramLabel = "N",
      description = "Fail if a query has more errors than this. Default: 0.")
  @Nullable Long maxErrors;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Fail on a regression against this earlier results.json.")
  @Nullable Path baseline;

  @Option(
      names = "--max-regression",
      paramLabel = "SHARE",
      description = "The fall that counts as a regression. Default: 0.1.")
  double maxRegression = Gate.DEFAULT.maxRegression();

  @Option(
      names = "--compare",
      paramLabel = "FILE",
      description = "Show this earlier results.json beside the run, without judging by it.")
  @Nullable Path compare;

  /** The run to show beside this one. */
  @Nullable Results earlier() {
    Path file = compare == null ? baseline : compare;
    return file == null ? null : Json.readResults(file);
  }

  boolean isGiven() {
    return minShare != null || maxP99 != null || maxErrors != null || baseline != null;
  }

  Gate gate() {
    return new Gate(
        minShare,
        maxP99,
        maxErrors == null ? 0 : maxErrors,
        baseline == null ? null : Json.readResults(baseline),
        maxRegression);
  }
}
