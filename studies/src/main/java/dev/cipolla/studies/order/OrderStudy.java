package dev.cipolla.studies.order;

import dev.cipolla.jmeter.report.Format;
import dev.cipolla.studies.Stopwatch;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs three applications on a plain and an encrypted database, the first also under Boldyreva's
 * scheme, and times two schemes alone.
 */
@Command(
    name = "order",
    description = {
      "What ordering encrypted values costs: a company, a photo index and a payroll. Without --db it runs on a temporary H2.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  cipolla study order --db 'jdbc:mysql://localhost/?user=root' --full"
    })
public final class OrderStudy extends Study {
  private static final int WARM_UP_SHARE = 5;

  @Option(
      names = "--values",
      paramLabel = "N",
      description = "In the company's tables; a multiple of 100. Default: 50000, as in the paper.")
  int values = 50_000;

  @Option(
      names = "--photos",
      paramLabel = "N",
      description = "A multiple of 100. Default: 10000; full: 30000.")
  @Nullable Integer photos;

  @Option(
      names = "--payrolls",
      paramLabel = "N",
      description = "How many calculations. Default: 500; full: 5000.")
  @Nullable Integer payrolls;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "For each figure of a scheme alone. Default: 0.5; full: 3.")
  @Nullable Double seconds;

  public OrderStudy() {
    super("order", "Order-preserving encryption in three applications");
  }

  @Override
  protected Outcome measure(StudyContext context) throws SQLException {
    int items = choose(photos, 10_000, 30_000);
    int calculations = atLeast("--payrolls", 2, choose(payrolls, 500, 5000));
    require(
        values > 0 && values % 100 == 0 && items > 0 && items % 100 == 0,
        "--values and --photos take a positive multiple of 100");
    Schemes schemes = new Schemes(new Stopwatch(choose(seconds, 0.5, 3.0)));
    context.note("Size", Format.count(values) + " values, " + Format.count(items) + " photos");
    context.note(
        "Policy",
        "Company: [eq, order] on every column. Photos: [order] on each dimension. Payroll: [] on every amount.");

    context.progress("Creating the tables");
    context.addPlainTarget(StudyContext.PLAIN);
    context.addEncryptedTarget(
        Company.TABLES.stream()
                .map(table -> "  " + table + ": {'*': [eq, order]}\n")
                .collect(Collectors.joining("", "tables:\n", ""))
            + "  photos: {id: [eq], '*': [order]}\n  payroll: {id: [eq], '*': []}\n");
    List<String> schema =
        Stream.of(Company.SCHEMA, Photos.SCHEMA, List.of(Payroll.SCHEMA))
            .flatMap(List::stream)
            .toList();
    for (String target : Script.TARGETS) {
      context.execute(target, schema);
    }
    context.addPlainTarget(BoldyrevaTables.TARGET);
    context.execute(BoldyrevaTables.TARGET, BoldyrevaTables.schema());
    context.progress("Warming up");
    Company.play(context, Math.max(100, values / WARM_UP_SHARE), new BoldyrevaTables());
    Photos.play(context, items / WARM_UP_SHARE);
    for (String target : context.targets()) {
      context.execute(
          target,
          Stream.concat(
                  Company.TABLES.stream(),
                  Stream.of("photos").filter(table -> Script.TARGETS.contains(target)))
              .map(table -> "DELETE FROM " + table)
              .toList());
    }
    Company.Figures company = Company.measure(context, values);
    Photos.Figures index = Photos.measure(context, items);
    List<Payroll.Figures> payroll = Payroll.measure(context, calculations);
    context.progress("Timing the two schemes alone");
    return new OrderResults(company, index, payroll, schemes.boldyreva(), schemes.cipolla());
  }
}
