package dev.cipolla.studies.pope;

import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.LineChart;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.report.Palette;
import dev.cipolla.jmeter.report.Table;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyReport;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The figures of the POPE study, and their report. */
record PopeResults(int photos, double roundTripMillis, List<Figures> random, List<Figures> fixed)
    implements Study.Outcome {
  /** An insert into plain MySQL took the paper about this long, nearly all of it on the network. */
  private static final int PAPER_ROUND_TRIP = 30;

  /**
   * One store under one kind of queries.
   *
   * @param capacity POPE's L; null for a table
   * @param queryMillisByStage the mean in each tenth of the run
   * @param unordered the share of all pairs whose order the server cannot tell in the end
   * @param unorderedDifferent the same of the pairs whose values differ
   */
  record Figures(
      String name,
      @Nullable Integer capacity,
      Meter.Cost insert,
      Meter.Cost query,
      List<Double> queryMillisByStage,
      double unordered,
      double unorderedDifferent) {}

  @Override
  public void describe(StudyReport report) {
    Figures pope =
        random.stream().filter(figures -> figures.capacity() != null).findFirst().orElseThrow();
    Figures order = table(TableStore.Layout.ORDER);
    Figures buckets = table(TableStore.Layout.BUCKETS);
    report.open(
        List.of(
            new Page.Card(
                "Round trips of a query",
                Format.number(pope.query().roundTrips()),
                pope.name() + "; with order " + Format.number(order.query().roundTrips())),
            new Page.Card(
                "Time of a query",
                StudyReport.times(
                    pope.query().millis() / table(TableStore.Layout.PLAIN).query().millis()),
                "that of plain; paper, with no split: over 55×"),
            new Page.Card(
                "Different values left unordered",
                Format.finePercent(pope.unorderedDifferent()),
                "after random queries; with buckets "
                    + Format.finePercent(buckets.unorderedDifferent()))),
        "Pallas and Grambow, “Three Tales of Disillusion”, section 4 (the scheme's reference code in Python, on Amazon m3.medium instances).");
    report
        .page()
        .section(
            "Does POPE deserve a policy word?",
            "No. Its server must ask the client in the middle of a query, which no SQL database does, so the driver would have to keep the tree in a table and write to it on every read."
                + " What that would buy depends on the queries. After this run's random ones, "
                + pope.name()
                + " leaves "
                + Format.finePercent(pope.unorderedDifferent())
                + " of the pairs of different values unordered, for "
                + Format.number(pope.query().roundTrips())
                + " round trips a query. Buckets leave "
                + Format.finePercent(buckets.unorderedDifferent())
                + " however many queries come, for "
                + Format.number(buckets.query().roundTrips())
                + ". POPE hides much more only of what is seldom searched, and there [] hides all.");
    report
        .page()
        .section(
            "Random queries",
            "After every "
                + Album.INSERTS_PER_QUERY
                + " inserts comes a range query on one or two of five dimensions, and every answer is checked against the true one."
                + " All requests pass a relay that counts them. POPE's server keeps its trees in memory, while the database commits each insert, so their insert times do not compare."
                + " The column for "
                + PAPER_ROUND_TRIP
                + " ms is computed from the round trips, for a network like the paper's.");
    report.headline(
        costs("Random queries, means up to " + Format.count(photos) + " photos", random));
    report
        .page()
        .section(
            "Fixed queries",
            "The same query every time, on year and month. POPE never sorts the other three dimensions.");
    report.headline(costs("Fixed queries, means up to " + Format.count(photos) + " photos", fixed));
    report
        .page()
        .section(
            "Time against size",
            "The paper's queries grew linearly, to 9 s with random ranges and 7 s with fixed ones at 30,000 photos. Its code sets L to 10,000,000, at which the tree never splits,"
                + " and every query sends the client all items, as [] does. With a small L the time still grows here, because the answers do.")
        .charts(List.of(growth("Random queries", random), growth("Fixed queries", fixed)), 2)
        .section(
            "What the server learns",
            "A pair is unordered if the server cannot tell which value is the greater. POPE breaks ties at random, so many of its unordered pairs are equal values, whose order hides nothing;"
                + " the last column leaves those out. For POPE the share is counted in the trees at the end. Its client drops the surplus of the two outer leaves itself, so the server learns no more than the trees show."
                + " A backup shows no order between buckets, but enough queries do, so only pairs within one bucket count. Plain and order also show which values are equal.");
  }

  private Figures table(TableStore.Layout layout) {
    return random.get(layout.ordinal());
  }

  private Table costs(String title, List<Figures> all) {
    Table table =
        Table.of(
            title,
            "Store",
            "Insert, ms",
            "Insert, bytes",
            "Query, ms",
            "Round trips",
            "Query, KiB",
            "At " + PAPER_ROUND_TRIP + " ms, ms",
            "Unordered pairs",
            "Of different values");
    for (Figures figures : all) {
      Meter.Cost query = figures.query();
      table.row(
          figures.name(),
          Format.number(figures.insert().millis()),
          Format.number(figures.insert().bytes()),
          Format.number(query.millis()),
          Format.number(query.roundTrips()),
          Format.number(query.bytes() / 1024),
          Format.number(query.millis() + query.roundTrips() * (PAPER_ROUND_TRIP - roundTripMillis)),
          Format.finePercent(figures.unordered()),
          Format.finePercent(figures.unorderedDifferent()));
    }
    return table;
  }

  private LineChart growth(String title, List<Figures> all) {
    LineChart chart = new LineChart(title, "Photos", "Milliseconds");
    for (Figures figures : all) {
      chart.line(
          figures.name(),
          Palette.series(all.indexOf(figures)),
          IntStream.range(0, PopeStudy.STAGES)
              .mapToObj(
                  i ->
                      LineChart.Point.of(
                          (i + 1.0) * photos / PopeStudy.STAGES,
                          figures.queryMillisByStage().get(i)))
              .toList());
    }
    return chart;
  }
}
