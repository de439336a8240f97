package dev.cipolla.studies.order;

import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.LineChart;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.report.Palette;
import dev.cipolla.jmeter.report.Table;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.StudyReport;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The figures of the order study, and their report. */
record OrderResults(
    Company.Figures company,
    Photos.Figures photos,
    List<Payroll.Figures> payroll,
    Schemes.Cost boldyreva,
    Schemes.Cost cipolla)
    implements Study.Outcome {
  /** The paper's times for 24-bit integers under FHEW, in the order of the payroll's steps. */
  private static final List<String> FHEW =
      List.of("66 s", "65 s", "17.6 min", "55 min", "almost 4.5 h");

  @Override
  public void describe(StudyReport report) {
    report.open(
        List.of(
            card("Company: filling", company.fill(), "5.0×"),
            card("Company: selecting", company.select(), "482×"),
            card("Photos: range queries", photos.queries(), "over 55×")),
        "Pallas and Grambow, “Three Tales of Disillusion” (Python services on Amazon m3.medium instances, MySQL 5.6).");
    report
        .page()
        .section(
            "Overview",
            "One thread sends each request to both databases in turn. Row counts were compared for every request, and whole answers for each kind of query."
                + " The paper used Boldyreva's scheme for the company and POPE for the photos, and gives neither schema in full; ours have the same size and kinds of queries.");
    report.headline(overview());
    report
        .page()
        .section(
            "Two schemes alone",
            "For one 32-bit value. Cipolla stores an order onion that is never decrypted, and an AES cell to read from; both count here."
                + " Boldyreva's scheme is one smaller cell, but has to be decrypted. It reveals about the upper half of a value's bits,"
                + " and Cipolla's reveals the first bit in which two values differ. With either, a dense column is close to readable.");
    report.headline(schemes());
    report
        .page()
        .section(
            "Company",
            Format.count(company.valuesIn())
                + " values go in, a row at a time, and seven selections bring "
                + Format.count(company.valuesOut())
                + " out. The tables take "
                + Format.bytes(company.plainBytes())
                + " plain and "
                + Format.bytes(company.cipollaBytes())
                + " encrypted.")
        .table(selections())
        .paragraph(
            "The company also ran on an ordinary database under Boldyreva's scheme, with a service that encrypts and decrypts in the client, as in the paper. Every decrypted cell was compared with the plain one.");
    report.headline(throughTheDatabase());
    report
        .page()
        .section(
            "Photos",
            "After every "
                + Photos.INSERTS_PER_QUERY
                + " inserts comes a random range query on one or two of five indexed columns. The "
                + Format.count(photos.queries().requests())
                + " queries returned "
                + Format.count(photos.queries().rows())
                + " items. With POPE, the paper's queries took up to 9 s at 30,000 items, and its inserts 200 to 300 ms.")
        .charts(
            List.of(
                growth("Time of an insert", Photos.Stage::inserts),
                growth("Time of a range query", Photos.Stage::queries)),
            2)
        .section(
            "Payroll",
            "Three additions, a subtraction, four multiplications and four divisions on one employee's row."
                + " This is not fully homomorphic encryption: the driver fetches the row, decrypts it and computes. The paper's server computed on ciphertexts, as that of cipolla study fhe does.");
    report.headline(arithmetic());
  }

  private static Page.Card card(String label, Comparison times, String paper) {
    return new Page.Card(
        label,
        StudyReport.times(times.relativeTime().value()),
        "the time of plain; paper: " + paper);
  }

  private Table overview() {
    Table table =
        Table.of(
            "Total time", "Workload", "Plain, ms", "Cipolla, ms", "Relative", "Paper, relative");
    row(
        table,
        "Company: " + Format.count(company.valuesIn()) + " values in",
        company.fill(),
        1,
        "5.0×");
    row(
        table,
        "Company: " + Format.count(company.valuesOut()) + " values out",
        company.select(),
        company.rounds(),
        "482×");
    table.row("Company: storage", "", "", StudyReport.times(company.storageFactor()), "over 1.75×");
    row(
        table,
        "Photos: " + Format.count(photos.inserts().requests()) + " inserts",
        photos.inserts(),
        1,
        "about 4×");
    row(
        table,
        "Photos: " + Format.count(photos.queries().requests()) + " range queries",
        photos.queries(),
        1,
        "over 55×");
    return table;
  }

  /** The paper's Table 1. */
  private Table throughTheDatabase() {
    BoldyrevaTables.Figures own = company.boldyreva();
    double fill = company.fill().plainMillis();
    double select = company.select().plainMillis() / company.rounds();
    Table table =
        Table.of(
            "The company under Boldyreva's scheme",
            "Part",
            "Plain, ms",
            "Database, ms",
            "Cipher, ms",
            "Relative",
            "Paper, relative");
    table.row(
        "Filling",
        Format.number(fill),
        Format.number(own.fillMillis()),
        Format.number(own.encryptMillis()),
        StudyReport.times((own.fillMillis() + own.encryptMillis()) / fill),
        "5.0×");
    table.row(
        "Selecting",
        Format.number(select),
        Format.number(own.selectMillis()),
        Format.number(own.decryptMillis()),
        StudyReport.times((own.selectMillis() + own.decryptMillis()) / select),
        "482×");
    table.row(
        "Storage",
        "",
        "",
        "",
        StudyReport.times((double) own.bytes() / company.plainBytes()),
        "over 1.75×");
    return table;
  }

  private Table schemes() {
    Table table =
        Table.of(
            "Cost of one value",
            "Scheme",
            "Encrypt, microseconds",
            "Read back, microseconds",
            "Bytes");
    for (Map.Entry<String, Schemes.Cost> scheme :
        List.of(Map.entry("Cipolla", cipolla), Map.entry("Boldyreva, in Java", boldyreva))) {
      Schemes.Cost cost = scheme.getValue();
      table.row(
          scheme.getKey(),
          Table.Entry.of(cost.encryptMicros(), Format::number),
          Table.Entry.of(cost.decryptMicros(), Format::number),
          cost.bytes());
    }
    table.row("Paper: Boldyreva in pyope, numbers and text", "127,660", "449,830", Format.NONE);
    return table;
  }

  private Table selections() {
    Table table =
        Table.of(
            "The seven selections",
            "Selection",
            "Plain, ms",
            "Cipolla, ms",
            "Relative",
            "Values",
            "Left to the driver");
    company
        .selections()
        .forEach(
            selection ->
                row(
                        table,
                        selection.name(),
                        selection.times(),
                        company.rounds(),
                        Format.count(selection.values()))
                    .add(
                        Table.Entry.words(
                            selection.driverSteps().isEmpty()
                                ? "nothing"
                                : String.join("; ", selection.driverSteps()))));
    return table;
  }

  private Table arithmetic() {
    Table table =
        Table.of(
            "One calculation, done in the driver",
            "Calculation",
            "Plain, ms",
            "Cipolla, ms",
            "Relative",
            "Paper, homomorphic");
    payroll.forEach(
        step ->
            row(
                table,
                step.name(),
                step.times(),
                step.times().requests(),
                FHEW.get(Payroll.STEPS.indexOf(step.name()))));
    return table;
  }

  private static List<Table.Entry> row(
      Table table, String name, Comparison times, int repeats, String last) {
    return table.row(
        name,
        Format.number(times.plainMillis() / repeats),
        Format.number(times.cipollaMillis() / repeats),
        Table.Entry.of(times.relativeTime(), StudyReport::times),
        last);
  }

  private LineChart growth(String title, Function<Photos.Stage, Comparison> requests) {
    Function<ToDoubleFunction<Comparison>, List<LineChart.Point>> points =
        millis ->
            photos.stages().stream()
                .map(
                    stage ->
                        LineChart.Point.of(
                            stage.items(),
                            millis.applyAsDouble(requests.apply(stage))
                                / requests.apply(stage).requests()))
                .toList();
    return new LineChart(title, "Items", "Milliseconds")
        .line(StudyContext.PLAIN, Palette.series(0), points.apply(Comparison::plainMillis))
        .line(StudyContext.CIPOLLA, Palette.series(1), points.apply(Comparison::cipollaMillis));
  }
}
