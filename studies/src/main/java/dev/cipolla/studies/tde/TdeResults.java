package dev.cipolla.studies.tde;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.LineChart;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.report.Palette;
import dev.cipolla.jmeter.report.Table;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.StudyReport;
import dev.cipolla.studies.Timed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The figures of the TDE study, and their report. */
record TdeResults(
    double bytesPerRow,
    List<Integer> sizes,
    Map<String, Target> targets,
    List<Ciphers.Speed> ciphers)
    implements Study.Outcome {
  /**
   * The thesis's MySQL for one million rows (Appendix II): elapsed and CPU seconds, plain and with
   * TDE.
   */
  private record Published(
      String operation, double plain, double tde, double plainCpu, double tdeCpu) {}

  private static final List<Published> THESIS =
      List.of(
          new Published("SELECT", 7.948, 8.227, 5.025, 5.209),
          new Published("INSERT", 83.815, 125.599, 61.628, 100.889),
          new Published("DELETE", 55.483, 67.685, 40.775, 47.438));

  /**
   * One database.
   *
   * @param tablespaceEncrypted as InnoDB reports it; null for the user's own targets
   * @param baseline the target that its times and size are relative to
   * @param bytes null if there is no way to ask
   * @param operations each with figures for every size
   */
  record Target(
      @Nullable Boolean tablespaceEncrypted,
      String baseline,
      @Nullable Long bytes,
      @Nullable Double storageFactor,
      Map<String, List<Figures>> operations) {
    String storage() {
      return StudyReport.quoted(storageFactor, StudyReport::times).text();
    }

    Figures largest(String operation) {
      List<Figures> all = Objects.requireNonNull(operations.get(operation));
      return all.get(all.size() - 1);
    }
  }

  /** The server's CPU time is null where it cannot be read. */
  record Figures(
      int rows,
      Estimate millis,
      Estimate relativeTime,
      double megabytesPerSecond,
      @Nullable Estimate clientCpuMillis,
      @Nullable Estimate serverCpuMillis) {}

  static TdeResults of(
      Map<String, String> baselines,
      List<Integer> sizes,
      List<Timed> timings,
      Map<String, Long> bytes,
      Map<String, Boolean> encrypted,
      List<Ciphers.Speed> ciphers) {
    Map<String, Target> targets = new LinkedHashMap<>();
    for (String name : baselines.keySet()) {
      String baseline = Objects.requireNonNull(baselines.get(name));
      Map<String, List<Figures>> operations = new LinkedHashMap<>();
      for (String operation : TdeStudy.OPERATIONS) {
        operations.put(
            operation,
            sizes.stream()
                .map(
                    size ->
                        figures(
                            name,
                            baseline,
                            size,
                            timings.stream()
                                .filter(
                                    timed ->
                                        timed.step().startsWith(operation) && timed.rows() == size)
                                .toList()))
                .toList());
      }
      Long size = bytes.get(name);
      Long base = bytes.get(baseline);
      targets.put(
          name,
          new Target(
              encrypted.get(name),
              baseline,
              size,
              size == null || base == null ? null : (double) size / base,
              operations));
    }
    return new TdeResults(People.bytesPerRow(), sizes, targets, ciphers);
  }

  private static Figures figures(String target, String baseline, int rows, List<Timed> timings) {
    List<Timed> own = Timed.on(target, timings);
    Estimate millis = Objects.requireNonNull(mean(own, Timed::millis));
    Estimate plain = Objects.requireNonNull(mean(Timed.on(baseline, timings), Timed::millis));
    return new Figures(
        rows,
        millis,
        target.equals(baseline) ? new Estimate(1, 1, 1) : millis.over(plain),
        rows * People.bytesPerRow() / (1 << 20) / (millis.value() / 1000),
        mean(own, Timed::clientCpuMillis),
        mean(own, Timed::serverCpuMillis));
  }

  private static @Nullable Estimate mean(List<Timed> timings, ToDoubleFunction<Timed> figure) {
    double[] observations = timings.stream().mapToDouble(figure).toArray();
    return Arrays.stream(observations).allMatch(Double::isFinite)
        ? Estimate.ofMean(observations)
        : null;
  }

  @Override
  public void describe(StudyReport report) {
    Target cipolla = target(StudyContext.CIPOLLA);
    Target tde = target(TdeStudy.TDE);
    List<Page.Card> cards = new ArrayList<>();
    TdeStudy.OPERATIONS.forEach(
        operation ->
            cards.add(
                new Page.Card(
                    operation + " with Cipolla",
                    StudyReport.times(cipolla.largest(operation).relativeTime.value()),
                    "the time of plain; with TDE "
                        + StudyReport.times(tde.largest(operation).relativeTime.value()))));
    cards.add(
        new Page.Card(
            "Disk with Cipolla",
            cipolla.storage(),
            "the space of plain; with TDE " + tde.storage()));
    report.open(
        cards,
        "Moulianitakis and Asimakopoulos, “Benchmarking Framework for Transparent Data Encryption Systems”"
            + " (MySQL 8.0 and SQL Server in virtual machines on a Xeon E5-2690).");
    report
        .page()
        .section(
            "Three ways to store a table",
            "TDE is InnoDB's tablespace encryption. It protects the files, while the running server and its administrators see every value."
                + " Cipolla encrypts all eight columns with the policy [], and the server sees none. INSERT copies rows from a second table, as in the thesis:"
                + " the server does that alone, but Cipolla has to fetch, decrypt, encrypt and send back every row, since each column has its own key.");
    report.headline(largest());
    report.headline(disk());
    report
        .page()
        .section(
            "Growing sizes",
            "Throughput counts "
                + Format.number(bytesPerRow)
                + " bytes for a row, its length as text, and a MB is 2^20 bytes. CPU time is that of the whole process, in ticks"
                + " of about 10 ms, and is shown for the server only where it can be read. A short pause before each statement lets most background work finish.")
        .charts(TdeStudy.OPERATIONS.stream().map(this::chart).toList(), 3);
    TdeStudy.OPERATIONS.forEach(operation -> report.page().table(bySize(operation)));
    report
        .page()
        .table(thesis())
        .section(
            "Ciphers alone",
            "InnoDB always uses AES-256. The block_encryption_mode that the thesis varied affects only functions such as AES_ENCRYPT, so its three key lengths"
                + " on MySQL were the same cipher. These figures are for Java's ciphers in CBC mode on 16 KiB pages."
                + " On SQL Server, the thesis found statements 1.4 to 3.9 times as slow with 3DES as with AES-128.");
    report.headline(cipherSpeeds());
  }

  private Target target(String name) {
    return Objects.requireNonNull(targets.get(name));
  }

  private Table largest() {
    Table table =
        timesTable(
            "Statements of " + Format.count(sizes.get(sizes.size() - 1)) + " rows", "Statement");
    table.header().add("Paper, relative");
    for (Published paper : THESIS) {
      targets.forEach(
          (name, target) ->
              row(table, paper.operation, name, target.largest(paper.operation))
                  .add(
                      Table.Entry.of(
                          name.equals(TdeStudy.TDE)
                              ? StudyReport.times(paper.tde / paper.plain)
                              : "")));
    }
    return table;
  }

  private Table bySize(String operation) {
    Table table = timesTable(operation, "Rows");
    for (int i = 0; i < sizes.size(); i++) {
      for (String name : targets.keySet()) {
        row(
            table,
            Format.count(sizes.get(i)),
            name,
            Objects.requireNonNull(target(name).operations.get(operation)).get(i));
      }
    }
    return table;
  }

  private static Table timesTable(String title, String first) {
    return Table.of(
        title,
        first,
        "Target",
        "Elapsed, ms",
        "Relative",
        "MB/s",
        "Server CPU, ms",
        "Client CPU, ms");
  }

  private List<Table.Entry> row(Table table, String first, String target, Figures figures) {
    String baseline = target(target).baseline;
    DoubleFunction<String> whole = millis -> Format.count(Math.round(millis));
    return table.row(
        first,
        Table.Entry.words(
            baseline.equals(StudyContext.PLAIN) || baseline.equals(target)
                ? target
                : target + ", against " + baseline),
        Table.Entry.of(figures.millis, Format::number),
        target.equals(baseline)
            ? Table.Entry.of("")
            : Table.Entry.of(figures.relativeTime, StudyReport::times),
        Format.number(figures.megabytesPerSecond),
        Table.Entry.of(figures.serverCpuMillis, whole),
        Table.Entry.of(figures.clientCpuMillis, whole));
  }

  private Table disk() {
    Table table =
        Table.of(
            "Disk space",
            "Target",
            "Tablespace encrypted, says the server",
            "Size",
            "Relative",
            "Paper, relative");
    targets.forEach(
        (name, target) ->
            table.row(
                name,
                Table.Entry.words(
                    target.tablespaceEncrypted == null
                        ? "not asked"
                        : target.tablespaceEncrypted ? "yes" : "no"),
                target.bytes == null ? Format.NONE : Format.bytes(target.bytes),
                target.storage(),
                name.equals(TdeStudy.TDE) ? "1.00×" : ""));
    return table;
  }

  private static Table thesis() {
    Table table =
        Table.of(
            "Paper: MySQL, one million rows of ten million",
            "Statement",
            "Plain, s",
            "TDE, s",
            "Plain CPU, s",
            "TDE CPU, s");
    THESIS.forEach(
        paper ->
            table.row(
                paper.operation,
                Format.number(paper.plain),
                Format.number(paper.tde),
                Format.number(paper.plainCpu),
                Format.number(paper.tdeCpu)));
    return table;
  }

  private Table cipherSpeeds() {
    Table table = Table.of("Ciphers on 16 KiB pages", "Cipher", "Encrypt, MB/s", "Decrypt, MB/s");
    ciphers.forEach(
        speed ->
            table.row(
                speed.cipher(),
                Table.Entry.of(speed.encryptMegabytesPerSecond(), Format::number),
                Table.Entry.of(speed.decryptMegabytesPerSecond(), Format::number)));
    return table;
  }

  private LineChart chart(String operation) {
    LineChart chart = new LineChart(operation, "Rows", "Milliseconds");
    List<String> names = List.copyOf(targets.keySet());
    names.forEach(
        name ->
            chart.line(
                name,
                Palette.series(names.indexOf(name)),
                Objects.requireNonNull(target(name).operations.get(operation)).stream()
                    .map(figures -> LineChart.Point.of(figures.rows, figures.millis.value()))
                    .toList()));
    return chart;
  }
}
