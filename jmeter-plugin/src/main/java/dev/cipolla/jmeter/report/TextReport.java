package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.results.Results;
import java.util.stream.Stream;

/** The few lines about a run that go to a terminal. */
public final class TextReport {
  private TextReport() {}

  public static String summary(Results results) {
    StringBuilder text = new StringBuilder("\n").append(new Headline(results).text());
    Stream.of(
            ResultTables.throughput(results),
            WebTables.overhead(results),
            ResultTables.stableRates(results),
            ResultTables.openLoads(results),
            MixTables.predictors(results),
            SetUpTables.randomValues(results))
        .filter(table -> !table.isEmpty())
        .forEach(table -> text.append(table.text()).append('\n'));
    results.warnings().forEach(warning -> text.append("Warning: ").append(warning).append('\n'));
    results.problems().forEach(problem -> text.append("FAILED: ").append(problem).append('\n'));
    return text.append(results.passed() ? status(results) : "The run did not pass.").toString();
  }

  /** One line on where a run stands. */
  public static String status(Results results) {
    if (results.passed()) {
      return "Passed all "
          + results.checks().size()
          + " checks in "
          + Format.duration(results.seconds())
          + (results.settled()
              ? "."
              : ", but not every phase settled, so the figures are uncertain.");
    }
    if (!results.problems().isEmpty()) {
      return "Failed: " + results.problems().get(0);
    }
    return "Running for "
        + Format.duration(results.seconds())
        + ". Figures are provisional until their phase has settled.";
  }
}
