package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.results.Results;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out the report of a run. A part that was not measured is left out. */
public final class ResultPage {
  private final Results results;
  private final ResultCharts charts;
  private final Page page;

  private ResultPage(Results results) {
    this.results = results;
    this.charts = new ResultCharts(results);
    String subtitle =
        Stream.of(
                results.machine().get("Database"),
                results.settings().get("Data"),
                results.started().replaceFirst("T(\\d\\d:\\d\\d).*", " $1 UTC"),
                Format.duration(results.seconds()))
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" · "));
    this.page = new Page(results.title(), subtitle);
  }

  public static Page of(Results results) {
    ResultPage layout = new ResultPage(results);
    layout.headline();
    layout.pages();
    layout.throughput();
    layout.causes();
    layout.earlier();
    layout.knees();
    layout.openLoad();
    layout.combinations();
    layout.cpu();
    layout.startUp();
    layout.setUp();
    return layout.page;
  }

  private void headline() {
    if (results.passed()) {
      page.badge(
          !results.settled()
              ? "passed, but not settled"
              : results.warnings().isEmpty() ? "passed" : "passed with warnings",
          results.warnings().isEmpty() ? Page.Mood.GOOD : Page.Mood.WARN);
    } else {
      page.badge(results.problems().isEmpty() ? "unfinished" : "failed", Page.Mood.BAD);
    }
    page.notices(results.problems(), true);
    results
        .compared()
        .forEach((name, target) -> page.cards(new Headline(results).cards(name, target)));
    page.notices(results.warnings(), false);
  }

  private void pages() {
    Table overhead = WebTables.overhead(results);
    if (!overhead.isEmpty()) {
      page.section(
              "Pages",
              "Every request went through a web application. Times are means under load, and a share is of "
                  + results.baseline()
                  + "'s throughput."
                  + (results.overJdbc() == null
                      ? ""
                      : " The JDBC columns are the same queries without the application, from phases of their own; all other figures are over HTTP."))
          .table(overhead);
    }
  }

  private void causes() {
    if (results.compared().entrySet().stream()
        .anyMatch(
            target -> !CauseTables.slowQueries(target.getKey(), target.getValue()).isEmpty())) {
      page.section(
          "Why slow",
          "The queries below 80% of "
              + results.baseline()
              + "'s throughput. Rows are for one execution, counted while the answers were compared. Each policy word that helps also tells the server more.");
      results
          .compared()
          .forEach(
              (name, target) ->
                  page.table(CauseTables.slowQueries(name, target))
                      .folded(CauseTables.serverSql(name, target)));
    }
  }

  private void earlier() {
    Results.Earlier earlier = results.earlier();
    if (earlier != null) {
      Table table = CauseTables.beside(results, earlier);
      page.section(
              "Earlier run",
              earlier.title()
                  + ", started "
                  + earlier.started()
                  + (table.isEmpty()
                      ? ", has no query and target in common with this run."
                      : ". The change is that of the share, or of throughput where there is none."))
          .table(table);
    }
  }

  private void throughput() {
    if (ResultTables.subjects(results).isEmpty()) {
      return;
    }
    page.section(
        "Throughput", "Steady state only. Every ± and every whisker is a 95% confidence interval.");
    BarChart shares = charts.shares();
    if (!shares.isEmpty()) {
      page.charts(List.of(shares), 1);
    }
    page.table(ResultTables.describedThroughput(results));
    List<String> onlyInMix =
        results.queries().entrySet().stream()
            .filter(query -> query.getValue().onlyInMix())
            .map(Map.Entry::getKey)
            .toList();
    page.paragraph(
        onlyInMix.isEmpty()
            ? ""
            : "Measured within the mix, and not alone: " + String.join(", ", onlyInMix) + ".");
    page.charts(charts.overTime(), 2);
    page.section(
        "Latency",
        (results.overHttp()
                ? "From sending the request to the last byte of the page."
                : "From binding the parameters to reading the last cell.")
            + " With every processor busy, it includes waiting for one. A percentile is left out unless five samples lie beyond it.");
    page.table(ResultTables.latency(results));
  }

  private void knees() {
    List<LineChart> curves = charts.curves();
    if (!curves.isEmpty()) {
      page.section(
          "Knee",
          "Threads were added until throughput levelled off. The ring marks the knee; beyond it, requests only queue. The figures above were measured at the highest of a query's knees.");
      String last = List.copyOf(results.targets().keySet()).get(results.targets().size() - 1);
      page.charts(List.of(charts.curvesOn(last)), 1).charts(curves, 3);
    }
  }

  private void openLoad() {
    Table rates = ResultTables.stableRates(results);
    Table fixed = ResultTables.openLoads(results);
    if (!rates.isEmpty() || !fixed.isEmpty()) {
      page.section(
          "Open load",
          "Requests arrive on a fixed schedule, whether or not the server keeps up. A late request started more than 1 ms behind it. A rate is stable if it leaves no backlog and drops nothing.");
      page.table(rates).table(fixed).folded(ResultTables.trials(results));
    }
  }

  private void combinations() {
    Table predictors = MixTables.predictors(results);
    if (!predictors.isEmpty()) {
      page.section(
          "Pairs",
          "Two queries in equal parts. The formula expects (n + m) / (n/Ta + m/Tb), as if both needed one resource; the diagonal has each query alone."
              + " Green pairs did better than that, red ones worse. By chance alone, about 1 pair in 20 falls outside its interval.");
      results
          .targets()
          .forEach(
              (name, target) ->
                  page.table(MixTables.expected(name, target))
                      .table(MixTables.deviation(name, target)));
      page.paragraph(
          "The second prediction comes from each query's CPU time in the client and the server, and from the resource that the pair fills first.");
      page.table(predictors);
      results
          .targets()
          .forEach(
              (name, target) ->
                  page.folded(MixTables.actual(name, target))
                      .folded(MixTables.bottleneckDeviation(name, target)));
    }
    Table mixes = MixTables.mixes(results);
    if (!mixes.isEmpty()) {
      page.section(
              "Mix",
              "The same predictions for a weighted mix. A deviation in brackets is within the noise.")
          .table(mixes)
          .folded(MixTables.withinMixes(results));
    }
  }

  private void cpu() {
    List<BarChart> bars = charts.cpu();
    Table sums = SetUpTables.sums(results);
    if (!bars.isEmpty() || !sums.isEmpty()) {
      page.section(
          "Where the time goes",
          (results.overHttp()
                  ? "The client is JMeter's HTTP sampler. The server is the application with its database, so it holds all encryption and decryption."
                  : "The client is JMeter with the JDBC driver, so it holds all encryption and decryption.")
              + " The server's part is shown where it can be read.");
      page.charts(bars, 1)
          .folded(ResultTables.cpu(results))
          .table(sums)
          .folded(SetUpTables.serverSql(results));
    }
  }

  private void startUp() {
    List<LineChart> first = charts.startUps();
    if (!first.isEmpty()) {
      page.section(
          "First requests",
          "One thread; fixed values against random ones. The first 10 points are single requests, then means of 10, and from 100 on means of 100.");
      page.charts(first, 3).table(SetUpTables.randomValues(results));
    }
    if (!results.phases().isEmpty()) {
      page.section(
          "Steady state",
          "In each round of a phase, every query runs briefly on every target, so that a drift of the machine reaches all alike. The shaded start-up was found from the data and left out.");
      page.charts(charts.phases(), 3)
          .table(SetUpTables.phases(results))
          .folded(ResultTables.startUp(results));
    }
  }

  private void setUp() {
    Table storage = SetUpTables.storage(results);
    page.section(
        "Set-up",
        storage.isEmpty()
            ? ""
            : "Encryption time is the whole encrypt command, with its verification. Storage is as loaded, without a rebuild.");
    page.table(CauseTables.databases(results)).folded(CauseTables.policies(results));
    page.table(storage).facts("Machine", results.machine()).facts("Settings", results.settings());
    page.folded(SetUpTables.queries(results)).folded(SetUpTables.checks(results));
  }
}
