package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.report.Table.Entry;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.TargetResults;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that set combined queries against their prediction. */
final class MixTables {
  /** A deviation of this size gets the full colour. */
  private static final double FULL_TINT = 0.3;

  private MixTables() {}

  /** The paper's Table 2. */
  static Table expected(String name, TargetResults target) {
    return matrix(
        "Expected throughput of each pair on " + name + ", in requests per second",
        target,
        figures -> Format.number(figures.throughput()),
        pair -> Entry.of(Format.number(pair.expected())));
  }

  static Table actual(String name, TargetResults target) {
    return matrix(
        "Measured throughput of each pair on " + name + ", in requests per second",
        target,
        figures -> Format.number(figures.throughput()),
        pair -> Entry.of(new Estimate(pair.actual(), pair.low(), pair.high()), Format::number));
  }

  /** The paper's Table 3. */
  static Table deviation(String name, TargetResults target) {
    return matrix(
        "Deviation from the expected throughput on " + name + "; in brackets if within the noise",
        target,
        figures -> "",
        pair ->
            deviation(new Estimate(pair.deviation(), pair.deviationLow(), pair.deviationHigh())));
  }

  static Table bottleneckDeviation(String name, TargetResults target) {
    return matrix(
        "Deviation from the bottleneck prediction on " + name,
        target,
        figures -> "",
        pair ->
            pair.bottleneckExpected() == null
                ? Entry.of(Format.NONE)
                : Entry.of(Format.change(pair.actual() / pair.bottleneckExpected() - 1)));
  }

  static Table predictors(Results results) {
    Table table =
        Table.of(
            "How far each predictor was off",
            "Target",
            "Pairs",
            "Within the noise",
            "Formula, mean",
            "Formula, worst",
            "Bottleneck, mean",
            "Bottleneck, worst");
    results
        .targets()
        .forEach(
            (name, target) -> {
              TargetResults.PredictorErrors errors = target.predictors();
              if (errors != null) {
                table.row(
                    name,
                    target.pairs().size(),
                    target.pairs().stream().filter(TargetResults.Pair::withinNoise).count(),
                    percent(errors.mean()),
                    percent(errors.worst()),
                    percent(errors.bottleneckMean()),
                    percent(errors.bottleneckWorst()));
              }
            });
    return table;
  }

  static Table mixes(Results results) {
    Table table =
        Table.of(
            "Weighted mixes, in requests per second",
            "Target",
            "Weights",
            "Expected",
            "Bottleneck prediction",
            "Measured",
            "Deviation");
    results
        .targets()
        .forEach(
            (name, target) ->
                target
                    .mixes()
                    .forEach(
                        mix ->
                            table.row(
                                name,
                                Entry.words(weights(mix)),
                                Entry.of(mix.expected(), Format::number),
                                mix.bottleneckExpected() == null
                                    ? Format.NONE
                                    : Format.number(mix.bottleneckExpected()),
                                Entry.of(mix.actual().throughputEstimate(), Format::number),
                                deviation(mix.deviation()))));
    return table;
  }

  static Table withinMixes(Results results) {
    Table table =
        Table.of(
            "Each query within its mix",
            "Target",
            "Query",
            "Requests/s",
            "Mean ms",
            "p99 ms",
            "Added ms",
            "Retries",
            "Rollbacks");
    results
        .targets()
        .forEach(
            (name, target) ->
                target
                    .mixes()
                    .forEach(
                        mix ->
                            mix.queries()
                                .forEach(
                                    (query, figures) ->
                                        table.row(withinMix(name, query, figures)))));
    return table;
  }

  private static Object[] withinMix(String target, String query, Figures figures) {
    boolean ran = figures.samples() > 0;
    return new Object[] {
      target,
      Entry.words(query),
      ran ? Entry.of(figures.throughputEstimate(), Format::number) : "never ran",
      Entry.of(ran ? figures.latency().mean() : null, Format::number),
      ResultTables.percentile(figures, 99, figures.latency().p99(), Format::number),
      Entry.of(ran ? figures.addedLatency() : null, Format::millis),
      Format.count(figures.retries()),
      Format.count(figures.rollbacks())
    };
  }

  private static String weights(TargetResults.MixResult mix) {
    return mix.weights().entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
  }

  static Entry deviation(@Nullable Estimate deviation) {
    if (deviation == null) {
      return Entry.of(Format.NONE);
    }
    Entry entry = Entry.of(deviation, Format::change);
    return deviation.covers(0)
        ? new Entry("(" + entry.text() + ")", entry.note(), "quiet", 0)
        : new Entry(entry.text(), entry.note(), "", deviation.value() / FULL_TINT);
  }

  private static String percent(@Nullable Double fraction) {
    return fraction == null ? Format.NONE : Format.finePercent(fraction);
  }

  private static Table matrix(
      String title,
      TargetResults target,
      Function<Figures, String> diagonal,
      Function<TargetResults.Pair, Entry> cell) {
    List<String> queries =
        target.pairs().stream().flatMap(pair -> Stream.of(pair.a(), pair.b())).distinct().toList();
    Table table = Table.of(title, "");
    table.header().addAll(queries);
    for (String a : queries) {
      List<Entry> row = table.row(a);
      for (String b : queries) {
        row.add(
            a.equals(b)
                ? new Entry(
                    diagonal.apply(Objects.requireNonNull(target.queries().get(a))),
                    "",
                    "diagonal",
                    0)
                : target.pairs().stream()
                    .filter(pair -> List.of(pair.a(), pair.b()).containsAll(List.of(a, b)))
                    .findFirst()
                    .map(cell)
                    .orElse(Entry.of(Format.NONE)));
      }
    }
    return table;
  }
}
