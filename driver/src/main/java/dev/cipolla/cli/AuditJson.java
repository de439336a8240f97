package dev.cipolla.cli;

import dev.cipolla.admin.AuditReport;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An audit for programs to read. Fields may be added, but never change their meaning. */
final class AuditJson {
  private AuditJson() {}

  static String of(AuditReport report) {
    return format(
        """
        {
          "version": 1,
          "columns": %s,
          "warnings": %s,
          "faults": %s,
          "verifiedCells": %s,
          "damage": %s
        }
        """,
        lines(report.columns(), AuditJson::column),
        lines(report.warnings(), AuditJson::string),
        lines(report.faults(), AuditJson::string),
        report.verifiedCells(),
        lines(report.damage(), AuditJson::damage));
  }

  private static String column(AuditReport.Entry column) {
    return format(
        "{\"name\": %s, \"plain\": %s, \"policy\": %s, \"layers\": %s, \"reveals\": %s, \"sharesKeyWith\": %s, \"grantedTo\": %s, \"exposure\": %s}",
        string(column.name()),
        column.rule().isPlain(),
        strings(column.rule().words()),
        strings(column.layers()),
        strings(column.reveals()),
        strings(column.sharesKeyWith()),
        strings(column.readers()),
        exposure(column.exposure()));
  }

  private static String exposure(AuditReport.@Nullable Exposure exposure) {
    if (exposure == null) {
      return "null";
    }
    return format(
        "{\"values\": %s, \"distinct\": %s, \"frequency\": %s, \"sorting\": %s, \"high\": %s}",
        exposure.values(),
        exposure.distinct(),
        exposure.frequency(),
        exposure.sorting(),
        exposure.isHigh());
  }

  private static String damage(AuditReport.Damage damage) {
    return format(
        "{\"column\": %s, \"cell\": %s, \"problem\": %s, \"cells\": %s, \"examples\": %s}",
        string(damage.column()),
        string(damage.cell()),
        string(damage.problem()),
        damage.cells(),
        strings(damage.examples()));
  }

  private static <T> String lines(List<T> items, Function<T, String> json) {
    return items.isEmpty()
        ? "[]"
        : items.stream().map(json).collect(Collectors.joining(",\n    ", "[\n    ", "\n  ]"));
  }

  private static String strings(List<String> texts) {
    return texts.stream().map(AuditJson::string).toList().toString();
  }

  private static String string(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      json.append(
          c < ' ' || c == '"' || c == '\\' ? format("\\u%04x", (int) c) : String.valueOf(c));
    }
    return json.append('"').toString();
  }

  private static String format(String template, @Nullable Object... arguments) {
    return String.format(Locale.ROOT, template, arguments);
  }
}
