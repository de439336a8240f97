package dev.cipolla.cli;

import dev.cipolla.admin.check.Finding;
import dev.cipolla.admin.check.Report;
import dev.cipolla.admin.check.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A check's report for a terminal, and for programs. */
final class CheckText {
  private CheckText() {}

  /** What the server does alone is only counted. */
  static String of(Report report) {
    StringBuilder text = new StringBuilder();
    List<Report.Item> all =
        Stream.concat(report.objects().stream(), report.statements().stream()).toList();
    for (Verdict verdict : List.of(Verdict.REFUSED, Verdict.WHOLE_TABLE, Verdict.DRIVER)) {
      all.stream()
          .filter(item -> item.finding().verdict() == verdict)
          .forEach(item -> add(item, text));
    }
    if (!report.advice().isEmpty()) {
      text.append("To fetch fewer whole tables, add to the policy:\n");
      report
          .advice()
          .forEach(
              advice ->
                  text.append(line("  " + advice.change() + " (helps " + advice.helps() + ")")));
      text.append('\n');
    }
    report.notes().forEach(note -> text.append(line(note)));
    text.append(
        Stream.of(Verdict.values())
            .map(verdict -> verdict.word() + " " + Report.count(all, verdict))
            .collect(Collectors.joining(", ", "Verdicts: ", ".\n")));
    return text.append(report.summary()).append('\n').toString();
  }

  private static void add(Report.Item item, StringBuilder text) {
    Finding finding = item.finding();
    text.append(
        line(
            finding.verdict().word()
                + ": "
                + (item.line() == 0 ? item.text() + " " : "")
                + item.name()
                + (item.count() > 1 ? ", " + item.count() + " times" : "")));
    text.append(item.line() == 0 ? "" : line("  " + item.text()))
        .append(line("  " + finding.reason()));
    if (item.rows() != null) {
      text.append(String.format(Locale.ROOT, "  Rows fetched: about %,d\n", item.rows()));
    }
    text.append(
            finding.hints().isEmpty()
                ? ""
                : line("  Would help: " + String.join("; ", finding.hints())))
        .append('\n');
  }

  /** A name must not send the terminal a command. */
  private static String line(String text) {
    return text.replaceAll("\\R|\\p{Cntrl}", " ") + "\n";
  }

  static String json(Report report) {
    return new Json()
        .with(
            "objects",
            report.objects().stream()
                .map(
                    item ->
                        fields(
                            new Json().with("name", item.name()).with("kind", item.text()), item))
                .toList())
        .with(
            "statements",
            report.statements().stream()
                .map(
                    item ->
                        fields(
                            new Json()
                                .with("line", item.line())
                                .with("place", item.name())
                                .with("statement", item.text())
                                .with("count", item.count())
                                .with("fails", item.finding().fails()),
                            item))
                .toList())
        .with("notes", report.notes())
        .indented();
  }

  private static Map<String, @Nullable Object> fields(Json start, Report.Item item) {
    Finding finding = item.finding();
    return start
        .with("verdict", finding.verdict().word())
        .with("reason", finding.reason())
        .with("rows", item.rows())
        .with("hints", finding.hints())
        .fields();
  }
}
