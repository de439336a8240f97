package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.StableRate;
import dev.cipolla.jmeter.report.Table.Entry;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.TargetResults;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The tables of throughput, latency and load. */
public final class ResultTables {
  private ResultTables() {}

  /** The main tables, for the GUI. */
  public static List<Table> overview(Results results) {
    List<Table> tables = new ArrayList<>(List.of(throughput(results), latency(results)));
    results
        .targets()
        .forEach(
            (name, target) ->
                tables.addAll(
                    List.of(MixTables.expected(name, target), MixTables.deviation(name, target))));
    tables.addAll(List.of(MixTables.mixes(results), stableRates(results), openLoads(results)));
    return tables.stream().filter(table -> !table.isEmpty()).toList();
  }

  /** The paper's Table 1, with every target and its share of the baseline. */
  static Table throughput(Results results) {
    Table table =
        Table.of(
            "Throughput in requests per second"
                + (results.compared().isEmpty() ? "" : ", and as a share of " + results.baseline()),
            "Query");
    table.header().addAll(results.targets().keySet());
    results.compared().keySet().forEach(name -> table.header().add(name + " share"));
    for (String query : subjects(results)) {
      List<Entry> row = table.row(query);
      results
          .targets()
          .values()
          .forEach(
              target ->
                  row.add(
                      Entry.of(
                          figure(target, query, Figures::throughputEstimate), Format::number)));
      results
          .compared()
          .values()
          .forEach(
              target -> row.add(Entry.of(figure(target, query, Figures::share), Format::percent)));
    }
    return table;
  }

  /** The same with each query's description, where there is room. */
  static Table describedThroughput(Results results) {
    Table table = throughput(results);
    if (results.queries().values().stream().anyMatch(query -> !query.about().isEmpty())) {
      table.header().add(1, "");
      for (List<Entry> row : table.rows()) {
        Results.QueryText query = results.queries().get(row.get(0).text());
        row.add(
            1, new Entry(query == null ? "The weighted mix" : query.about(), "", "words quiet", 0));
      }
    }
    return table;
  }

  static Table latency(Results results) {
    Table table =
        Table.of(
            "Latency in milliseconds",
            "Query",
            "Target",
            "Threads",
            "Mean",
            "p50",
            "p95",
            "p99",
            "p99.9");
    table.header().addAll(List.of("p50 ÷ " + results.baseline(), "p99 ÷ " + results.baseline()));
    eachFigures(
        results,
        table,
        (row, figures) -> {
          row.add(Entry.of(Integer.toString(figures.threads())));
          addLatency(row, figures);
        });
    return table;
  }

  static Table startUp(Results results) {
    Table table =
        Table.of(
            "Start-up against steady state",
            "Query",
            "Target",
            "Start-up requests",
            "Start-up req/s",
            "Steady req/s",
            "Start-up mean ms",
            "Steady mean ms",
            "Start-up worst ms");
    eachFigures(
        results,
        table,
        (row, figures) -> {
          Figures.Transient early =
              Objects.requireNonNullElse(
                  figures.startUp(), new Figures.Transient(0, Double.NaN, Double.NaN, Double.NaN));
          row.add(Entry.of(Format.count(early.samples())));
          DoubleStream.of(
                  early.throughput(),
                  figures.throughput(),
                  early.meanLatency(),
                  figures.latency().mean().value(),
                  early.maxLatency())
              .forEach(value -> row.add(Entry.of(Format.number(value))));
        });
    return table;
  }

  static Table cpu(Results results) {
    Table table =
        Table.of(
            "CPU time for one request, in microseconds",
            "Query",
            "Target",
            "Client",
            "Server",
            "Processors busy");
    eachFigures(
        results,
        table,
        (row, figures) -> {
          Estimate client = figures.clientCpu();
          Estimate server = figures.serverCpu();
          row.add(Entry.of(client, Format::number));
          row.add(Entry.of(server, Format::number));
          row.add(
              Entry.of(
                  client == null || server == null
                      ? Format.NONE
                      : Format.number(
                          (client.value() + server.value()) * figures.throughput() / 1e6)));
        });
    return table;
  }

  /** The paper's Table 1 proper: the highest stable arrival rates. */
  static Table stableRates(Results results) {
    Table table =
        Table.of(
            "Highest stable arrival rate in requests per second, and the lowest that was not",
            "Query");
    table.header().addAll(results.targets().keySet());
    for (String query :
        results.targets().values().stream()
            .flatMap(t -> t.stableRates().keySet().stream())
            .distinct()
            .sorted(order(results))
            .toList()) {
      List<Entry> row = table.row(query);
      for (TargetResults target : results.targets().values()) {
        StableRate rate = target.stableRates().get(query);
        row.add(
            rate == null
                ? Entry.of(Format.NONE)
                : new Entry(
                    Format.number(rate.stable()),
                    rate.unstable() == null ? "or more" : "to " + Format.number(rate.unstable()),
                    "",
                    0));
      }
    }
    return table;
  }

  static Table trials(Results results) {
    Table table =
        Table.of(
            "Every rate that was tried",
            "Query",
            "Target",
            "Offered req/s",
            "Done req/s",
            "p99 ms",
            "Late",
            "Dropped",
            "Stable");
    results
        .targets()
        .forEach(
            (name, target) ->
                target
                    .stableRates()
                    .forEach(
                        (query, rate) ->
                            rate.trials()
                                .forEach(
                                    trial ->
                                        table.row(
                                            query,
                                            Entry.words(name),
                                            Format.number(trial.rate()),
                                            Format.number(trial.throughput()),
                                            Format.number(trial.p99()),
                                            Format.count(trial.late()),
                                            Format.count(trial.dropped()),
                                            trial.stable() ? "yes" : "no"))));
    return table;
  }

  static Table openLoads(Results results) {
    Table table =
        Table.of(
            "At a fixed rate: latency in milliseconds from the intended start",
            "Query",
            "Target",
            "Offered req/s",
            "Done req/s",
            "Late",
            "Dropped",
            "Mean",
            "p50",
            "p95",
            "p99",
            "p99.9");
    table.header().addAll(List.of("p50 ÷ " + results.baseline(), "p99 ÷ " + results.baseline()));
    results
        .targets()
        .forEach(
            (name, target) ->
                target
                    .openLoads()
                    .forEach(
                        open ->
                            addLatency(
                                table.row(
                                    open.query(),
                                    Entry.words(name),
                                    Format.number(open.rate()),
                                    Entry.of(open.figures().throughputEstimate(), Format::number),
                                    Format.count(open.late()),
                                    Format.count(open.dropped())),
                                open.figures())));
    table.rows().sort(Comparator.comparing(row -> row.get(0).text(), order(results)));
    return table;
  }

  /** The queries in natural order, so that Q9 comes before Q10, and then the mixes. */
  static List<String> subjects(Results results) {
    return results.targets().values().stream()
        .flatMap(t -> t.closedLoops().keySet().stream())
        .distinct()
        .sorted(order(results))
        .toList();
  }

  static Comparator<String> order(Results results) {
    Set<String> known = new HashSet<>(results.queries().keySet());
    known.addAll(results.measuredQueries());
    return Comparator.<String, Boolean>comparing(name -> !known.contains(name))
        .thenComparing(name -> name.replaceFirst("\\d.*", ""))
        .thenComparing(name -> new BigInteger("0" + name.replaceFirst("^\\D*(\\d*).*", "$1")))
        .thenComparing(Comparator.naturalOrder());
  }

  static @Nullable Estimate figure(
      TargetResults target, String query, Function<Figures, @Nullable Estimate> which) {
    Figures figures = target.closedLoops().get(query);
    return figures == null || figures.samples() == 0 ? null : which.apply(figures);
  }

  private static void addLatency(List<Entry> row, Figures figures) {
    Figures.Latency latency = figures.latency();
    row.add(Entry.of(figures.samples() == 0 ? null : latency.mean(), Format::number));
    row.add(percentile(figures, 50, latency.p50(), Format::number));
    row.add(percentile(figures, 95, latency.p95(), Format::number));
    row.add(percentile(figures, 99, latency.p99(), Format::number));
    row.add(percentile(figures, 99.9, latency.p999(), Format::number));
    Figures.Latency relative = figures.relativeLatency();
    row.add(percentile(figures, 50, relative == null ? null : relative.p50(), Format::times));
    row.add(percentile(figures, 99, relative == null ? null : relative.p99(), Format::times));
  }

  static Entry percentile(
      Figures figures, double which, @Nullable Estimate value, DoubleFunction<String> format) {
    return Entry.of(Figures.supports(figures.samples(), which) ? value : null, format);
  }

  private static void eachFigures(
      Results results, Table table, BiConsumer<List<Entry>, Figures> fill) {
    for (String query : subjects(results)) {
      results
          .targets()
          .forEach(
              (name, target) -> {
                Figures figures = target.closedLoops().get(query);
                if (figures != null) {
                  fill.accept(table.row(query, Entry.words(name)), figures);
                }
              });
    }
  }
}
