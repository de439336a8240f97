package dev.cipolla.cli;

import dev.cipolla.admin.AuditReport;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;

/** An audit for people to read. */
final class AuditText {
  private final Formatter out = new Formatter(new StringBuilder(), Locale.ROOT);

  private AuditText() {}

  static String of(AuditReport report) {
    AuditText text = new AuditText();
    report.columns().forEach(text::column);
    if (report.faults().isEmpty() || !report.columns().isEmpty()) {
      text.out.format("Tables that are not listed are plain.%n");
    }
    report.faults().forEach(fault -> text.out.format("FAULT: %s%n", fault));
    report.warnings().forEach(warning -> text.out.format("Warning: %s.%n", warning));
    report.damage().forEach(text::damage);
    if (report.verifiedCells() != null) {
      long damaged = report.damage().stream().mapToLong(AuditReport.Damage::cells).sum();
      text.out.format("Verified %,d cells: %,d damaged.%n", report.verifiedCells(), damaged);
    }
    return text.out.toString();
  }

  private void column(AuditReport.Entry column) {
    out.format("%s: %s%n", column.name(), column.rule());
    if (column.rule().isPlain()) {
      return;
    }
    list("layers", column.layers(), ", ");
    list("reveals", column.reveals().isEmpty() ? List.of("nothing") : column.reveals(), "; ");
    list("key shared", column.sharesKeyWith(), ", ");
    list("granted to", column.readers(), ", ");
    AuditReport.Exposure exposure = column.exposure();
    if (exposure != null) {
      share(
          "frequency",
          exposure.frequency(),
          String.format(
              Locale.ROOT,
              "of %,d values (%,d distinct) can be told by their counts",
              exposure.values(),
              exposure.distinct()));
      if (exposure.sorting() != null) {
        share("sorting", exposure.sorting(), "of the possible values in its range occur");
      }
      AuditReport.Bits bits = exposure.bits();
      if (bits != null) {
        out.format(
            "  %-11s %.1f of a value's %d varying bits can be read from the order cells%s%n",
            "bits", bits.revealed(), bits.varying(), bits.isHigh() ? ": HIGH" : "");
      }
    }
  }

  private void list(String label, List<String> items, String separator) {
    if (!items.isEmpty()) {
      out.format("  %-11s %s%n", label, String.join(separator, items));
    }
  }

  private void share(String label, double share, String meaning) {
    out.format(
        "  %-11s %.0f%% %s%s%n",
        label, 100 * share, meaning, share >= AuditReport.HIGH ? ": HIGH" : "");
  }

  private void damage(AuditReport.Damage damage) {
    out.format(
        "DAMAGED: %s: %s %s in %,d %s%n",
        damage.column(),
        damage.cell(),
        damage.problem(),
        damage.cells(),
        damage.cells() == 1 ? "row" : "rows");
    damage.examples().forEach(where -> out.format("  WHERE %s%n", where));
  }
}
