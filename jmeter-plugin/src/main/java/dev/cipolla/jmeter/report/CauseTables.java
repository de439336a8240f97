package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.report.Table.Entry;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.TargetResults;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables that say why a query is slow, what was measured, and what has changed since. */
final class CauseTables {
  private CauseTables() {}

  /** The statements of each slow query that have a plan, or else the one that fetches the most. */
  static Table slowQueries(String name, TargetResults target) {
    Table table =
        Table.of(
            "Slow queries on " + name,
            "Query",
            "Share",
            "Statement",
            "Rows fetched",
            "Rows returned",
            "Left to the driver",
            "What would help");
    for (String query : target.slowQueries()) {
      Entry share = Entry.of(ResultTables.figure(target, query, Figures::share), Format::percent);
      List<TargetResults.Explanation> statements =
          target.explanations().getOrDefault(query, List.of());
      for (TargetResults.Explanation statement : statements) {
        TargetResults.Placement plan = statement.plan();
        if (plan != null || statement == statements.get(0)) {
          table.row(
              query,
              share,
              Entry.code(statement.sql()),
              Format.number(statement.rowsFetched()),
              Format.number(statement.rowsReturned()),
              Entry.words(
                  plan == null
                      ? Format.NONE
                      : plan.driver().isEmpty()
                          ? "Only encrypting and decrypting"
                          : String.join("; ", plan.driver())),
              Entry.words(advice(plan)));
        }
      }
    }
    return table;
  }

  private static String advice(TargetResults.@Nullable Placement plan) {
    if (plan == null) {
      return "cipolla explain gives the plan and hints";
    }
    List<String> hints = plan.hints();
    if (hints != null && !hints.isEmpty()) {
      return String.join("; ", hints);
    }
    return plan.sumsOnServer()
        ? "Paillier sums are slow to decrypt; compare with cipolla.serverSums=never"
        : "No policy word moves more to the server; fewer protected columns would cost less";
  }

  static Table serverSql(String name, TargetResults target) {
    Table table = Table.of("What the server of " + name + " was sent for them", "Query", "SQL");
    target
        .explanations()
        .forEach(
            (query, statements) ->
                statements.stream()
                    .map(TargetResults.Explanation::plan)
                    .filter(Objects::nonNull)
                    .forEach(
                        plan -> table.row(query, Entry.code(String.join(";\n", plan.server())))));
    return table;
  }

  static Table databases(Results results) {
    Table table = Table.of("The targets", "Target", "URL", "Rows before the load");
    results
        .targets()
        .forEach(
            (name, target) -> {
              TargetResults.Database database = target.database();
              if (database != null) {
                table.row(
                    name,
                    Entry.code(database.url()),
                    Entry.words(
                        database.rows().entrySet().stream()
                            .map(rows -> rows.getKey() + " " + Format.count(rows.getValue()))
                            .collect(Collectors.joining("; "))));
              }
            });
    return table;
  }

  static Table policies(Results results) {
    Table table = Table.of("The policies", "Target", "Policy");
    results
        .targets()
        .forEach(
            (name, target) -> {
              if (target.database() != null && target.database().policy() != null) {
                table.row(name, Entry.code(target.database().policy()));
              }
            });
    return table;
  }

  /** Shares carry over between machines, so the change is theirs wherever both runs have one. */
  static Table beside(Results results, Results.Earlier earlier) {
    Table table =
        Table.of(
            "This run against the earlier one; a change in brackets is within the noise",
            "Query",
            "Target",
            "Req/s then",
            "Req/s now",
            "Share then",
            "Share now",
            "Change");
    for (String query : ResultTables.subjects(results)) {
      results
          .targets()
          .forEach(
              (name, target) -> {
                Figures now = target.closedLoops().get(query);
                Figures then = earlier.targets().getOrDefault(name, Map.of()).get(query);
                if (now != null && then != null) {
                  Estimate change =
                      now.share() != null && then.share() != null
                          ? now.share().over(then.share())
                          : now.throughputEstimate().over(then.throughputEstimate());
                  table.row(
                      query,
                      Entry.words(name),
                      Entry.of(then.throughputEstimate(), Format::number),
                      Entry.of(now.throughputEstimate(), Format::number),
                      Entry.of(then.share(), Format::percent),
                      Entry.of(now.share(), Format::percent),
                      MixTables.deviation(change.minusOne()));
                }
              });
    }
    return table;
  }
}
