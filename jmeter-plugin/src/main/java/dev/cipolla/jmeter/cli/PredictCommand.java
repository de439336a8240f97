package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.Table;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.TargetResults;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Gives the expected throughput of pairs and mixes from the throughput of each query alone. */
@Command(
    name = "predict",
    sortOptions = false,
    description = {
      "Give the expected throughput of each pair of queries, and of a weighted mix:",
      "(n + m) / (n/Ta + m/Tb), for any number of queries.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  cipolla predict Q7=600 Q8=308 Q15=18",
      "  cipolla predict Q7=600 Q15=18 --mix Q7=9,Q15=1 --json",
      "  cipolla predict --results cipolla-results --target encrypted --mix Q7=70,Q16=30"
    })
final class PredictCommand implements Callable<Integer> {
  @Parameters(paramLabel = "QUERY=PER_SECOND", description = "A query's throughput alone.")
  List<String> given = new ArrayList<>();

  @Option(
      names = "--results",
      paramLabel = "FILE",
      description = "Take the throughputs from a results.json.")
  @Nullable Path results;

  @Option(
      names = "--target",
      paramLabel = "NAME",
      description = "The target in those results. Default: the last.")
  @Nullable String target;

  @Option(
      names = "--mix",
      split = ",",
      paramLabel = "QUERY=WEIGHT",
      description = "Also predict this mix.")
  List<String> mix = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON instead of a table.")
  boolean json;

  @Spec @Nullable CommandSpec spec;

  record Pair(String a, String b, double expected) {}

  record Weighted(Map<String, Double> weights, double expected) {}

  record Prediction(List<Pair> pairs, @Nullable Weighted mix) {}

  @Override
  public Integer call() {
    Map<String, Double> alone = saved();
    alone.putAll(numbers(given, "QUERY=PER_SECOND, such as Q7=600"));
    if (alone.size() < 2) {
      throw new UsageException(
          "Give the throughput of two or more queries, such as: cipolla predict Q7=600 Q8=308");
    }
    List<String> names = List.copyOf(alone.keySet());
    List<Pair> pairs = new ArrayList<>();
    Table table = Table.of("Expected throughput of each pair, in requests per second", "");
    table.header().addAll(names);
    for (String a : names) {
      List<Table.Entry> row = table.row(a);
      for (String b : names) {
        double expected = Mix.of(a, b).expected(alone::get);
        row.add(Table.Entry.of(Format.number(expected)));
        if (names.indexOf(a) < names.indexOf(b)) {
          pairs.add(new Pair(a, b, rounded(expected)));
        }
      }
    }
    Weighted weighted = mix.isEmpty() ? null : weighted(alone);
    PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
    out.print(json ? Json.write(new Prediction(pairs, weighted)) : table.text());
    if (!json && weighted != null) {
      out.println(
          "\nThe mix "
              + String.join(",", mix)
              + ": "
              + Format.number(weighted.expected())
              + " requests per second");
    }
    out.flush();
    return CommandLine.ExitCode.OK;
  }

  /** Weights may be fractions here, since no sequence is made of them. */
  private Weighted weighted(Map<String, Double> alone) {
    Map<String, Double> weights = numbers(mix, "QUERY=WEIGHT, such as Q7=3");
    double requests = 0;
    double seconds = 0;
    for (Map.Entry<String, Double> weight : weights.entrySet()) {
      Double throughput = alone.get(weight.getKey());
      if (throughput == null) {
        throw new UsageException(
            "The mix names " + weight.getKey() + ", whose throughput is not given");
      }
      requests += weight.getValue();
      seconds += weight.getValue() / throughput;
    }
    return new Weighted(weights, rounded(requests / seconds));
  }

  private Map<String, Double> saved() {
    Map<String, Double> alone = new LinkedHashMap<>();
    if (results == null && target != null) {
      throw new UsageException("--target goes with --results");
    }
    if (results != null) {
      Results run = Json.readResults(results);
      Map<String, TargetResults> targets = run.targets();
      TargetResults chosen =
          targets.get(
              target != null
                  ? target
                  : targets.keySet().stream().reduce("", (first, last) -> last));
      if (chosen == null) {
        throw new UsageException("The results have no such target; they have " + targets.keySet());
      }
      chosen.queries().forEach((query, figures) -> alone.put(query, figures.throughput()));
      run.queries()
          .forEach(
              (query, text) -> {
                if (text.onlyInMix()) {
                  alone.remove(query);
                }
              });
    }
    return alone;
  }

  private static Map<String, Double> numbers(List<String> arguments, String form) {
    Map<String, Double> numbers = new LinkedHashMap<>();
    for (String argument : arguments) {
      Matcher parts =
          Pattern.compile("(.+)=((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE]-?\\d)?)").matcher(argument);
      if (!parts.matches() || Double.parseDouble(parts.group(2)) == 0) {
        throw new UsageException("Expected " + form + ", with a number above 0, not " + argument);
      }
      if (numbers.put(parts.group(1), Double.valueOf(parts.group(2))) != null) {
        throw new UsageException(parts.group(1) + " is given twice");
      }
    }
    return numbers;
  }

  /** Two decimals, or more where that would leave under three digits. */
  private static double rounded(double value) {
    BigDecimal exact = BigDecimal.valueOf(value);
    return (value < 1 ? exact.round(new MathContext(3)) : exact.setScale(2, RoundingMode.HALF_UP))
        .doubleValue();
  }
}
