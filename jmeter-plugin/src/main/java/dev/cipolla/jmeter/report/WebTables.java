package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.report.Table.Entry;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Results;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The table of a run over HTTP. */
final class WebTables {
  private WebTables() {}

  /** What each page costs more than the baseline's, and beside it what its query does over JDBC. */
  static Table overhead(Results results) {
    Map<String, Map<String, Figures>> overJdbc = results.overJdbc();
    Table table =
        Table.of(
            "What encryption adds to each page",
            "Page",
            "Target",
            results.baseline() + " ms",
            "Added ms",
            "Share");
    if (overJdbc != null) {
      table
          .header()
          .addAll(List.of("JDBC: " + results.baseline() + " ms", "JDBC: added ms", "JDBC: share"));
    }
    for (String query : results.overHttp() ? ResultTables.subjects(results) : List.<String>of()) {
      for (String target : results.compared().keySet()) {
        List<Entry> row = table.row(query, Entry.words(target));
        row.addAll(cost(results.closedLoops(), results.baseline(), target, query));
        if (overJdbc != null) {
          row.addAll(cost(overJdbc, results.baseline(), target, query));
        }
      }
    }
    return table;
  }

  private static List<Entry> cost(
      Map<String, Map<String, Figures>> all, String baseline, String target, String query) {
    Figures base = all.getOrDefault(baseline, Map.of()).get(query);
    Figures own = all.getOrDefault(target, Map.of()).get(query);
    if (base == null || own == null || base.samples() == 0 || own.samples() == 0) {
      return Collections.nCopies(3, Entry.of(Format.NONE));
    }
    return List.of(
        Entry.of(Format.number(base.latency().mean().value())),
        Entry.of(own.addedLatency(), Format::millis),
        Entry.of(own.share(), Format::percent));
  }
}
