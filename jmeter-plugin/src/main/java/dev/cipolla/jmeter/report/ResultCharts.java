package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.method.Curve;
import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.StartUpRun;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report's charts. A target has the same colour in all of them. */
final class ResultCharts {
  private static final String THROUGHPUT = "requests per second";
  private static final String LATENCY = "mean latency, ms";

  private final Results results;

  ResultCharts(Results results) {
    this.results = results;
  }

  BarChart shares() {
    BarChart chart =
        new BarChart("Throughput as a share of " + results.baseline(), "", Format::percent)
            .reference(1);
    for (String query : ResultTables.subjects(results)) {
      results
          .compared()
          .forEach(
              (name, target) -> {
                Estimate share = ResultTables.figure(target, query, Figures::share);
                if (share != null) {
                  chart.add(query, name, colour(name), share);
                }
              });
    }
    return chart;
  }

  /**
   * Queries that cost ten times the median get a chart of their own, or they would hide the rest.
   */
  List<BarChart> cpu() {
    BarChart light =
        new BarChart(
            "CPU time for one request: client solid, server pale", "microseconds", Format::number);
    BarChart heavy = new BarChart("The same for the heavy queries", "microseconds", Format::number);
    List<String> queries = ResultTables.subjects(results);
    double[] costs = queries.stream().mapToDouble(this::cost).sorted().toArray();
    for (String query : queries) {
      BarChart chart = cost(query) > 10 * costs[(costs.length - 1) / 2] ? heavy : light;
      results
          .targets()
          .forEach(
              (name, target) -> {
                Estimate client = ResultTables.figure(target, query, Figures::clientCpu);
                Estimate server = ResultTables.figure(target, query, Figures::serverCpu);
                if (client != null) {
                  chart.addStacked(
                      query,
                      name,
                      colour(name),
                      client.value(),
                      server == null ? 0 : server.value());
                }
              });
    }
    return Stream.of(light, heavy).filter(chart -> !chart.isEmpty()).toList();
  }

  /** The paper's Figure 2: every query on one target. */
  LineChart curvesOn(String target) {
    LineChart chart =
        new LineChart("Latency against throughput on " + target, THROUGHPUT, LATENCY)
            .logarithmic(true, true);
    Map<String, Curve> curves = Objects.requireNonNull(results.targets().get(target)).curves();
    List<String> queries = curves.keySet().stream().sorted(ResultTables.order(results)).toList();
    queries.forEach(
        query ->
            chart.line(
                query,
                Palette.series(queries.indexOf(query) + 1),
                points(Objects.requireNonNull(curves.get(query)))));
    return chart;
  }

  /** A chart for each query, with every target. */
  List<LineChart> curves() {
    Map<String, LineChart> charts = new TreeMap<>(ResultTables.order(results));
    results
        .targets()
        .forEach(
            (name, target) ->
                target
                    .curves()
                    .forEach(
                        (query, curve) ->
                            charts
                                .computeIfAbsent(
                                    query, title -> new LineChart(title, THROUGHPUT, LATENCY))
                                .line(name, colour(name), points(curve))));
    return List.copyOf(charts.values());
  }

  /** The paper's Figure 6, for each target. */
  List<LineChart> startUps() {
    List<LineChart> charts = new ArrayList<>();
    results
        .targets()
        .forEach(
            (name, target) -> {
              LineChart chart =
                  new LineChart("First requests on " + name, "request number", "latency, ms")
                      .logarithmic(true, true);
              int colour = 1;
              for (StartUpRun run : target.startUp()) {
                for (Map.Entry<String, List<StartUpRun.Point>> line : run.points().entrySet()) {
                  chart.line(
                      line.getKey() + " " + run.order(),
                      Palette.series(colour++),
                      line.getValue().stream()
                          .map(p -> LineChart.Point.of(p.iteration(), p.millis()))
                          .toList());
                }
              }
              if (!target.startUp().isEmpty()) {
                charts.add(chart);
              }
            });
    return charts;
  }

  /** Each phase's throughput by round, over all that a target ran in it. */
  List<LineChart> overTime() {
    List<LineChart> charts = new ArrayList<>();
    for (Results.PhaseSummary phase : results.phases()) {
      List<Double> times = phase.times();
      if (times != null && phase.throughput() != null) {
        LineChart chart =
            new LineChart("Throughput over time: " + phase.name(), "seconds of load", THROUGHPUT)
                .shade(phase.startUpSeconds());
        phase
            .throughput()
            .forEach(
                (name, rates) ->
                    chart.line(
                        name,
                        colour(name),
                        IntStream.range(0, rates.size())
                            .mapToObj(i -> LineChart.Point.of(times.get(i), rates.get(i)))
                            .toList()));
        charts.add(chart);
      }
    }
    return charts;
  }

  List<LineChart> phases() {
    List<LineChart> charts = new ArrayList<>();
    for (Results.PhaseSummary phase : results.phases()) {
      LineChart chart =
          new LineChart(phase.name(), "round", "speed ÷ steady speed")
              .shade(phase.startUpRounds() + 0.5);
      phase
          .speed()
          .forEach(
              (name, speeds) ->
                  chart.line(
                      name,
                      colour(name),
                      IntStream.range(0, speeds.size())
                          .mapToObj(i -> LineChart.Point.of(i + 1, speeds.get(i)))
                          .toList()));
      charts.add(chart);
    }
    return charts;
  }

  private double cost(String query) {
    return results.targets().values().stream()
        .map(target -> ResultTables.figure(target, query, Figures::throughputEstimate))
        .filter(Objects::nonNull)
        .mapToDouble(throughput -> 1 / throughput.value())
        .max()
        .orElse(0);
  }

  private static List<LineChart.Point> points(Curve curve) {
    return curve.points().stream()
        .map(
            point ->
                new LineChart.Point(
                    point.throughput().value(),
                    point.latency().value(),
                    point.threads() == curve.kneeThreads(),
                    point.threads()
                        + " threads, "
                        + Table.Entry.of(point.throughput(), Format::number).plain()
                        + " requests/s, "
                        + Table.Entry.of(point.latency(), Format::number).plain()
                        + " ms"))
        .toList();
  }

  private String colour(String target) {
    return Palette.series(List.copyOf(results.targets().keySet()).indexOf(target));
  }
}
