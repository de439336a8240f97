package dev.cipolla.studies.layouts;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.studies.DriverParts;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Tables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times five operations on sixteen layouts and two controls. */
@Command(
    name = "layouts",
    description = {
      "What each combination of open and sealed onions costs in time and space. Without --db it runs on a temporary H2.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  cipolla study layouts --db 'jdbc:mysql://localhost/?user=root' --rows 10000"
    })
public final class LayoutsStudy extends Study {
  private static final int MOST_ROWS = 1_000_000;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "In each table. Default: 2000; full: 20000.")
  @Nullable Integer rowsOption;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description =
          "Observations of each operation; finding outliers takes 11. Default: 20; full: 50.")
  @Nullable Integer roundsOption;

  public LayoutsStudy() {
    super("layouts", "Onion layouts, one operation at a time");
  }

  @Override
  protected Outcome measure(StudyContext context) throws SQLException {
    int rows = atLeast("--rows", Rounds.RANGE_ROWS, choose(rowsOption, 2000, 20_000));
    int count = atLeast("--rounds", 2, choose(roundsOption, 20, 50));
    require(rows <= MOST_ROWS, "--rows must be at most " + MOST_ROWS);
    context.note("Size", Format.count(rows) + " rows, " + count + " rounds");
    Map<Layout, Long> bytes = createTables(context, rows);
    List<DriverParts.AuditedColumn> layers = DriverParts.audit(context);
    Rounds rounds =
        new Rounds(rows, count, requests -> context.play("layouts.jmx", requests, false));
    rounds.run();
    if (!DriverParts.audit(context).equals(layers)) {
      throw new RunFailure("A layer changed during the run, so its figures do not count");
    }
    context.compareAnswers(
        rounds.examples().entrySet().stream()
            .filter(
                example ->
                    example.getKey().layout().isEncrypted()
                        && example.getKey().operation() != Operation.INSERT)
            .map(Map.Entry::getValue)
            .toList());
    List<LayoutsResults.Row> results = new ArrayList<>();
    for (Layout layout : Layout.all()) {
      context.progress("Asking where each operation ran");
      Map<String, LayoutsResults.Figures> operations = new LinkedHashMap<>();
      layout
          .suite()
          .operations()
          .forEach(
              operation ->
                  operations.put(
                      operation.name(),
                      figures(context, rounds, new Rounds.Cell(layout, operation))));
      long size = Objects.requireNonNull(bytes.get(layout));
      results.add(
          new LayoutsResults.Row(
              layout.suite().number(),
              layout.label(),
              layout.policy(),
              layersOf(layout, layers),
              layout.security(),
              layout.isKeyed(),
              size,
              (double) size / Objects.requireNonNull(bytes.get(layout.baseline())),
              mean(rounds, layout, Operation.EQUAL).over(mean(rounds, layout, Operation.INSERT)),
              operations));
    }
    return new LayoutsResults(
        rounds.observations(), rounds.repeated(), rounds.outliers().size(), results);
  }

  /** Returns the size of each. */
  private static Map<Layout, Long> createTables(StudyContext context, int rows)
      throws SQLException {
    List<Layout> encrypted = Layout.all().stream().filter(Layout::isEncrypted).toList();
    context.addPlainTarget(StudyContext.PLAIN);
    context.addEncryptedTarget(
        encrypted.stream()
            .map(
                layout ->
                    "  "
                        + layout.table()
                        + ": {"
                        + layout.column()
                        + ": "
                        + layout.policy()
                        + "}\n")
            .collect(Collectors.joining("", "tables:\n", "")));
    context.progress("Creating the tables and their keys");
    for (String target : context.targets()) {
      context.execute(
          target,
          Layout.all().stream()
              .filter(layout -> layout.target().equals(target))
              .map(Layout::definition)
              .toList());
    }
    // Under these names the plain database answers each layout's own statements, for comparison.
    context.execute(
        StudyContext.PLAIN,
        encrypted.stream()
            .map(
                layout ->
                    "CREATE VIEW "
                        + layout.table()
                        + " AS SELECT * FROM "
                        + layout.baseline().table())
            .toList());
    Map<Layout, Long> bytes = new HashMap<>();
    for (Layout layout : Layout.all()) {
      Tables.fill(context, layout.target(), layout.table(), rows, layout.suite()::row);
      bytes.put(layout, Tables.bytes(context, layout.target(), layout.table()));
    }
    return bytes;
  }

  /** Fails unless the catalog holds the column just as the layout asks. */
  private static List<String> layersOf(Layout layout, List<DriverParts.AuditedColumn> columns) {
    if (!layout.isEncrypted()) {
      return List.of();
    }
    return columns.stream()
        .filter(
            column ->
                column.name().equalsIgnoreCase(layout.table() + "." + layout.column())
                    && Set.copyOf(column.policy()).equals(Set.copyOf(layout.policy())))
        .findFirst()
        .orElseThrow(() -> new RunFailure(layout.table() + " is not stored as its policy says"))
        .layers();
  }

  private static LayoutsResults.Figures figures(
      StudyContext context, Rounds rounds, Rounds.Cell cell) {
    Layout layout = cell.layout();
    String sql = Objects.requireNonNull(rounds.examples().get(cell)).sql();
    List<String> steps =
        layout.isEncrypted() ? DriverParts.explain(context, sql).driver() : List.of();
    Estimate millis = mean(rounds, layout, cell.operation());
    Estimate relative =
        layout.equals(layout.baseline())
            ? new Estimate(1, 1, 1)
            : millis.over(mean(rounds, layout.baseline(), cell.operation()));
    return new LayoutsResults.Figures(millis, relative, steps.isEmpty(), steps);
  }

  private static Estimate mean(Rounds rounds, Layout layout, Operation operation) {
    return Estimate.ofMean(rounds.millis(new Rounds.Cell(layout, operation)));
  }
}
