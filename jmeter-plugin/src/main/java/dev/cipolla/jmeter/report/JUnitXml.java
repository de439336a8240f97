package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.results.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A run's checks in the XML that CI servers read. */
final class JUnitXml {
  private JUnitXml() {}

  static String of(Results results) {
    List<Results.Check> checks = new ArrayList<>(results.checks());
    String why =
        results.failures().isEmpty()
            ? "the run has not finished"
            : String.join("; ", results.failures());
    checks.add(
        0,
        new Results.Check("run", "completed", results.complete(), results.complete() ? "" : why));
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.append(
        String.format(
            Locale.ROOT,
            "<testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"0\" time=\"%.3f\">\n",
            Format.escape(results.title()),
            checks.size(),
            checks.stream().filter(check -> !check.passed()).count(),
            results.seconds()));
    for (Results.Check check : checks) {
      String detail = Format.escape(check.detail());
      xml.append("  <testcase classname=\"cipolla.")
          .append(Format.escape(check.target()))
          .append("\" name=\"")
          .append(Format.escape(check.name()))
          .append("\">")
          .append(
              check.passed()
                  ? "<system-out>" + detail + "</system-out>"
                  : "<failure message=\"" + detail + "\"/>")
          .append("</testcase>\n");
    }
    return xml.append("</testsuite>\n").toString();
  }
}
