package dev.cipolla.studies.layouts;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.report.BarChart;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.report.Palette;
import dev.cipolla.jmeter.report.Table;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyReport;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The figures of the layouts study, and their report.
 *
 * @param layouts in the order of {@link Layout#all}
 */
record LayoutsResults(int observations, int outliersRunAgain, int outliersLeft, List<Row> layouts)
    implements Study.Outcome {
  /** The read/write ratio is the time of SELECT EQUAL over that of INSERT. */
  record Row(
      int suite,
      String layout,
      List<String> policy,
      List<String> layers,
      String security,
      boolean primaryKey,
      long bytes,
      double storageFactor,
      Estimate readWriteRatio,
      Map<String, Figures> operations) {}

  /** An operation ran on the server if the driver only encrypted and decrypted. */
  record Figures(
      Estimate millis, Estimate relativeTime, boolean onServer, List<String> driverSteps) {}

  @Override
  public void describe(StudyReport report) {
    List<Page.Card> cards = new ArrayList<>();
    cards.add(
        card(
            "Driver, nothing encrypted", layout -> layout.kind() == Layout.Kind.DRIVER_ONLY, true));
    cards.add(card("Encrypted, on the server", Layout::isEncrypted, true));
    cards.add(card("Finished in the driver", Layout::isEncrypted, false));
    report.open(
        cards,
        "a micro-benchmark study of CryptDB (its proxy and MySQL 5.5 on two Amazon m4 instances).");
    report
        .page()
        .section(
            "All layouts",
            "Each time is relative to the same statement on the suite's plain table, over one connection. RND means that the onion is stored, but sealed."
                + " † marks an operation that the driver finished: it rechecks an order on text, and fetches the whole table where the onion is sealed, or for a sum where the server lacks Cipolla's functions."
                + " A primary key needs an open DET onion, so the layouts marked “no key” have a column without any key or index.");
    report.headline(overview());
    report
        .page()
        .paragraph(
            outliersRunAgain
                + " of "
                + Format.count(observations)
                + " observations lay more than three standard deviations from their mean and were run again; "
                + outliersLeft
                + " still do. No layer changed during the run, and every layout gave the answers of the plain table.");
    for (Suite suite : Suite.values()) {
      report
          .page()
          .section(
              "Suite " + suite.number(),
              "With a" + (suite.hasPayload() ? " " : "n ") + suite.about() + ".")
          .charts(List.of(chart(suite)), 1)
          .table(details(suite));
    }
    report
        .page()
        .section(
            "Beside the paper",
            "The read/write ratio is the time of SELECT EQUAL over that of INSERT. Times are the range over the operations that ran on the server, as in the paper."
                + " Its Paillier cells have 256 bytes and Cipolla's have 768.")
        .table(besidePaper());
  }

  private Row row(Layout layout) {
    return layouts.get(Layout.all().indexOf(layout));
  }

  private Page.Card card(String label, Predicate<Layout> chosen, boolean onServer) {
    double[] times =
        Layout.all().stream()
            .filter(chosen)
            .flatMapToDouble(layout -> relativeTimes(row(layout), onServer))
            .toArray();
    return new Page.Card(
        label,
        StudyReport.times(StatUtils.percentile(times, 50)),
        "the time of plain; median of " + times.length + " operations");
  }

  private static DoubleStream relativeTimes(Row row, boolean onServer) {
    return row.operations.values().stream()
        .filter(figures -> figures.onServer == onServer)
        .mapToDouble(figures -> figures.relativeTime.value());
  }

  private static Table.Entry name(Row row) {
    return Table.Entry.words(row.layout + (row.primaryKey ? "" : " (no key)"));
  }

  private Table overview() {
    Table table =
        Table.of(
            "Time and storage, relative to plain († finished in the driver)",
            "Suite",
            "Layout",
            "Security",
            "Storage");
    Stream.of(Operation.values()).forEach(operation -> table.header().add(operation.name()));
    for (Layout layout :
        Layout.all().stream().filter(layout -> !layout.equals(layout.baseline())).toList()) {
      Row row = row(layout);
      List<Table.Entry> cells =
          table.row(
              row.suite,
              name(row),
              Table.Entry.words(row.security),
              Format.number(row.storageFactor));
      for (Operation operation : Operation.values()) {
        Figures figures = row.operations.get(operation.name());
        cells.add(figures == null ? Table.Entry.of(Format.NONE) : relative(figures));
      }
    }
    return table;
  }

  /** A ratio of 100 gets the full colour. */
  private static Table.Entry relative(Figures figures) {
    double time = figures.relativeTime.value();
    Table.Entry entry = Table.Entry.of(figures.relativeTime, StudyReport::ratio);
    return new Table.Entry(
        (figures.onServer ? "" : "† ") + entry.text(),
        entry.note(),
        "",
        time < 2 ? 0 : -Math.log10(time / 2) / Math.log10(50));
  }

  private BarChart chart(Suite suite) {
    BarChart chart =
        new BarChart(
                "Suite " + suite.number() + ": operations that ran on the server",
                "Relative to plain",
                StudyReport::ratio)
            .reference(1);
    for (Layout.Kind kind : Layout.Kind.values()) {
      Row row = row(new Layout(suite, kind));
      row.operations.forEach(
          (operation, figures) -> {
            if (kind != Layout.Kind.PLAIN && figures.onServer) {
              chart.add(
                  operation, row.layout, Palette.series(kind.ordinal() - 1), figures.relativeTime);
            }
          });
    }
    return chart;
  }

  private Table details(Suite suite) {
    Table table = Table.of("Milliseconds per statement", "Layout", "Policy", "KiB");
    suite.operations().forEach(operation -> table.header().add(operation.name()));
    for (Layout.Kind kind : Layout.Kind.values()) {
      Row row = row(new Layout(suite, kind));
      List<Table.Entry> cells =
          table.row(
              name(row).text(),
              Table.Entry.words(String.join(", ", row.policy)),
              Format.count(row.bytes / 1024));
      row.operations
          .values()
          .forEach(figures -> cells.add(Table.Entry.of(figures.millis, Format::number)));
    }
    return table;
  }

  private Table besidePaper() {
    Table table =
        Table.of(
            "The paper's Table III",
            "Suite",
            "Layout",
            "Storage",
            "Paper",
            "Time",
            "Paper",
            "Read/write",
            "Paper");
    for (Layout layout : Layout.all()) {
      Row row = row(layout);
      Published paper = Published.of(layout);
      DoubleSummaryStatistics times = relativeTimes(row, true).summaryStatistics();
      table.row(
          row.suite,
          name(row),
          Format.number(row.storageFactor),
          Format.number(paper.storage()),
          StudyReport.ratio(times.getMin())
              + (times.getMin() < times.getMax() ? "–" + StudyReport.ratio(times.getMax()) : ""),
          paper.time(),
          Table.Entry.of(row.readWriteRatio, StudyReport::ratio),
          paper.readWrite());
    }
    return table;
  }
}
