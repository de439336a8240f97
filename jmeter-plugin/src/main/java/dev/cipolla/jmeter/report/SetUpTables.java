package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.report.Table.Entry;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.TargetResults;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;

/** The tables about how a run was set up and how it went. */
final class SetUpTables {
  private SetUpTables() {}

  static Table storage(Results results) {
    Table table =
        Table.of(
            "Bulk encryption and storage",
            "Target",
            "Rows",
            "Encryption time",
            "Rows/s",
            "Tables and indexes",
            "÷ " + results.baseline());
    results
        .targets()
        .forEach(
            (name, target) -> {
              TargetResults.SetUp setUp = target.setUp();
              if (setUp != null) {
                Double seconds = setUp.encryptSeconds();
                table.row(
                    name,
                    Format.count(setUp.rows()),
                    seconds == null ? Format.NONE : Format.duration(seconds),
                    seconds == null ? Format.NONE : Format.number(setUp.rows() / seconds),
                    Format.bytes(setUp.storageBytes()),
                    storageFactor(results, setUp));
              }
            });
    return table;
  }

  static String storageFactor(Results results, TargetResults.SetUp setUp) {
    TargetResults.SetUp base =
        Objects.requireNonNull(results.targets().get(results.baseline())).setUp();
    return base == null || base.storageBytes() == 0
        ? Format.NONE
        : Format.times((double) setUp.storageBytes() / base.storageBytes());
  }

  static Table sums(Results results) {
    Table table = Table.of("Where the sums ran", "Query", "Target", "Sums", "Steps in the driver");
    results
        .targets()
        .forEach(
            (name, target) ->
                target
                    .placements()
                    .forEach(
                        (query, placement) ->
                            table.row(
                                query,
                                Entry.words(name),
                                Entry.words(
                                    placement.sumsOnServer() ? "on the server" : "in the driver"),
                                Entry.words(String.join("; ", placement.driver())))));
    return table;
  }

  static Table serverSql(Results results) {
    Table table = Table.of("What the server was sent for them", "Query", "Target", "SQL");
    results
        .targets()
        .forEach(
            (name, target) ->
                target
                    .placements()
                    .forEach(
                        (query, placement) ->
                            table.row(
                                query,
                                Entry.words(name),
                                Entry.code(String.join(";\n", placement.server())))));
    return table;
  }

  static Table phases(Results results) {
    Table table =
        Table.of(
            "Phases",
            "Phase",
            "State",
            "Start-up rounds",
            "Steady rounds",
            "Start-up",
            "Steady",
            "Resets");
    for (Results.PhaseSummary phase : results.phases()) {
      table.row(
          phase.name(),
          Entry.words(phase.state().name().toLowerCase(Locale.ROOT).replace('_', ' ')),
          phase.startUpRounds(),
          phase.rounds() - phase.startUpRounds(),
          Format.duration(phase.startUpSeconds()),
          Format.duration(phase.seconds() - phase.startUpSeconds()),
          phase.restarts());
    }
    return table;
  }

  static Table randomValues(Results results) {
    Table table =
        Table.of(
            "What random values cost, in the interleaved run",
            "Target",
            "Random ÷ fixed latency",
            "Penalty net of " + results.baseline() + "'s");
    results
        .targets()
        .forEach(
            (name, target) ->
                target.startUp().stream()
                    .filter(run -> run.randomOverFixed() != null)
                    .forEach(
                        run ->
                            table.row(
                                name,
                                Entry.of(run.randomOverFixed(), Format::times),
                                Entry.of(target.randomPenalty(), Format::change))));
    return table;
  }

  static Table checks(Results results) {
    long passed = results.checks().stream().filter(Results.Check::passed).count();
    Table table =
        Table.of(
            "Checks: " + passed + " of " + results.checks().size() + " passed",
            "Check",
            "Target",
            "Result",
            "");
    results
        .checks()
        .forEach(
            check ->
                table.row(
                    check.name(),
                    Entry.words(check.target()),
                    new Entry(
                        check.passed() ? "passed" : "failed",
                        "",
                        "words",
                        check.passed() ? 0 : -0.5),
                    Entry.words(check.detail())));
    return table;
  }

  static Table queries(Results results) {
    Table table = Table.of("The queries", "Query", "SQL");
    results.queries().forEach((name, query) -> table.row(name, Entry.code(query.sql())));
    table.rows().sort(Comparator.comparing(row -> row.get(0).text(), ResultTables.order(results)));
    return table;
  }
}
