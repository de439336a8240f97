package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.bench.BenchSelection;
import dev.cipolla.jmeter.bench.Pace;
import dev.cipolla.jmeter.method.Pairing;
import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What bench measures, and for how long. Defaults that are not given here are the plans' own. */
final class MethodOptions {
  private static final double PRECISE_LIMIT = 1800;

  /** Many short slices average the changes in a machine's speed better than a few long ones. */
  private static final double PRECISE_SECONDS = 0.3;

  private static final String HR_QUERIES = "Q7-Q18";
  private static final Pattern RANGE = Pattern.compile("(\\D+)(\\d{1,3})-\\1(\\d{1,3})");

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "NAME",
      description = "Such as Q7,Q15 or Q1-Q18. Default: Q7-Q18, or all of a workload.")
  List<String> queries = new ArrayList<>();

  @Option(
      names = "--pairs",
      paramLabel = "TARGETS",
      description =
          "Where to measure pairs of queries: names, last, all or none. Default: last, or none for orders.")
  @Nullable String pairs;

  @Option(
      names = "--max-pairs",
      paramLabel = "N",
      description = "Of a group with more pairs, draw this many by weight. Default: 36.")
  int mostPairs = Pairing.DEFAULT_MOST;

  @Option(
      names = "--pair-precision",
      paramLabel = "SHARE",
      description =
          "Go on until each pair's deviation is known this closely, such as 0.03, for up to 30 minutes.")
  @Nullable Double precision;

  @Option(names = "--no-mix", description = "Leave out the weighted mix.")
  boolean noMix;

  @Option(
      names = "--find-knee",
      description = "Add threads until throughput levels off, and measure there.")
  boolean findKnee;

  @Option(names = "--open-load", description = "Search for the highest stable arrival rate.")
  boolean openLoad;

  @Option(
      names = "--rate",
      paramLabel = "PER_SECOND",
      description = "Measure latency at this arrival rate.")
  @Nullable Double rate;

  @Option(
      names = "--poisson",
      description = "Let an open load's requests arrive at random moments, not evenly.")
  boolean poisson;

  @Option(
      names = "--start-up",
      description = "Plot the first requests of Q10 and Q10R in new JVMs.")
  boolean startUp;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads without --find-knee. Default: two for each processor, up to 32.")
  int threads = Math.min(32, 2 * Runtime.getRuntime().availableProcessors());

  @Option(
      names = "--max-threads",
      paramLabel = "N",
      description = "The most threads for --find-knee. Default: 32.")
  @Nullable Integer maxThreads;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "The most requests in progress under an open load. Default: 16.")
  @Nullable Integer workers;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description =
          "The least steady time for each query on each target. Default: 0.6, or 2 for orders and 0.3 for --pair-precision, and four times that for the mix.")
  @Nullable Double seconds;

  @Option(
      names = "--warm-up",
      paramLabel = "S",
      description = "The least start-up time of each phase. Default: 3.")
  double warmUp = 3;

  @Option(
      names = "--time-limit",
      paramLabel = "S",
      description =
          "The most that a phase may take. Default: it stops waiting for a steady state after 100.")
  @Nullable Double limit;

  @Option(
      names = "--budget",
      paramLabel = "S",
      description = "The most that all phases may take. Each figure is then measured more briefly.")
  @Nullable Double budget;

  @Option(
      names = "--hold",
      paramLabel = "S",
      description = "How long an arrival rate is held at a time. Default: 0.5.")
  double hold = 0.5;

  /** Checks every option now, before any data is generated. */
  BenchSelection selection(
      Workload workload, @Nullable Path ownFile, boolean orders, List<String> targets) {
    String paired = Objects.requireNonNullElse(pairs, orders ? "none" : "last");
    if (startUp && ownFile != null) {
      throw new UsageException(
          "--start-up runs Q10 and Q10R of the HR workload, so it cannot go with another");
    }
    if (rate != null && openLoad) {
      throw new UsageException(
          "Give --rate for a fixed rate or --open-load for a search, not both");
    }
    if (poisson && rate == null && !openLoad) {
      throw new UsageException("--poisson goes with --rate or --open-load");
    }
    if (precision != null && precision >= 1) {
      throw new UsageException("--pair-precision is a fraction, such as 0.03 for 3%");
    }
    if (!paired.matches("last|all|none") && !targets.containsAll(List.of(paired.split(",", -1)))) {
      throw new UsageException(
          "--pairs takes last, all, none or some of " + String.join(",", targets));
    }
    Properties properties = new Properties();
    properties.setProperty("cipolla.pairTargets", paired);
    properties.setProperty("cipolla.arrivals", poisson ? "poisson" : "even");
    positive(properties, "maxPairs", "--max-pairs", mostPairs);
    positive(properties, "pairPrecision", "--pair-precision", precision);
    positive(properties, "budget", "--budget", budget);
    properties.setProperty("cipolla.findKnee", Boolean.toString(findKnee));
    positive(properties, "threads", "--threads", threads);
    positive(properties, "maxThreads", "--max-threads", maxThreads);
    positive(properties, "workers", "--workers", workers);
    positive(properties, "seconds", "--seconds", seconds);
    positive(
        properties,
        "limit",
        "--time-limit",
        limit != null || precision == null ? limit : (Double) PRECISE_LIMIT);
    positive(properties, "hold", "--hold", hold);
    positive(properties, "rate", "--rate", rate);
    if (!(warmUp >= 0 && Double.isFinite(warmUp))) {
      throw new UsageException("--warm-up must be 0 or more");
    }
    properties.setProperty("cipolla.warmUp", Timing.plain(warmUp));
    double steady =
        seconds != null ? seconds : orders ? 2 : precision != null ? PRECISE_SECONDS : 0.6;
    return new BenchSelection(
        ownFile,
        workload,
        select(workload, ownFile == null),
        paired.equals("none")
            ? 0
            : paired.equals("all") ? targets.size() : paired.split(",").length,
        !noMix,
        openLoad || rate != null,
        startUp,
        new Pace(
            steady,
            seconds == null ? 4 * steady : steady,
            warmUp,
            hold,
            mostPairs,
            findKnee,
            rate != null,
            limit,
            budget),
        properties);
  }

  private List<Query> select(Workload workload, boolean hr) {
    if (queries.isEmpty() && !hr) {
      return List.copyOf(workload.queries().values());
    }
    List<Query> selected =
        (queries.isEmpty() ? List.of(HR_QUERIES) : queries)
            .stream()
                .map(String::strip)
                .flatMap(
                    item ->
                        workload.queries().containsKey(item)
                            ? Stream.of(item)
                            : expand(hr ? item.toUpperCase(Locale.ROOT) : item))
                .distinct()
                .map(workload::query)
                .toList();
    if (hr && selected.stream().anyMatch(query -> query.group().equals("start-up"))) {
      throw new UsageException("Q10F and Q10R are measured by --start-up, not by --queries");
    }
    return selected;
  }

  private static Stream<String> expand(String item) {
    Matcher range = RANGE.matcher(item);
    if (!range.matches() || Integer.parseInt(range.group(2)) > Integer.parseInt(range.group(3))) {
      return Stream.of(item);
    }
    return IntStream.rangeClosed(Integer.parseInt(range.group(2)), Integer.parseInt(range.group(3)))
        .mapToObj(number -> range.group(1) + number);
  }

  private static void positive(
      Properties properties, String name, String option, @Nullable Number value) {
    if (value != null) {
      if (!(value.doubleValue() > 0 && Double.isFinite(value.doubleValue()))) {
        throw new UsageException(option + " must be more than 0");
      }
      properties.setProperty("cipolla." + name, Timing.plain(value.doubleValue()));
    }
  }
}
