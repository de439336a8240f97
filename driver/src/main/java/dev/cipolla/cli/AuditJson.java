package dev.cipolla.cli;

import dev.cipolla.admin.AuditReport;

/** An audit for programs to read. Fields may be added, but never change their meaning. */
final class AuditJson {
  private AuditJson() {}

  static String of(AuditReport report) {
    return new Json()
        .with("version", 1)
        .with("columns", report.columns().stream().map(c -> column(c).fields()).toList())
        .with("warnings", report.warnings())
        .with("faults", report.faults())
        .with("verifiedCells", report.verifiedCells())
        .with("damage", report.damage().stream().map(d -> damage(d).fields()).toList())
        .indented();
  }

  private static Json column(AuditReport.Entry column) {
    AuditReport.Exposure exposure = column.exposure();
    return new Json()
        .with("name", column.name())
        .with("plain", column.rule().isPlain())
        .with("policy", column.rule().words())
        .with("bound", column.rule().bound())
        .with("layers", column.layers())
        .with("reveals", column.reveals())
        .with("sharesKeyWith", column.sharesKeyWith())
        .with("grantedTo", column.readers())
        .with("exposure", exposure == null ? null : exposure(exposure).fields());
  }

  private static Json exposure(AuditReport.Exposure exposure) {
    AuditReport.Bits bits = exposure.bits();
    return new Json()
        .with("values", exposure.values())
        .with("distinct", exposure.distinct())
        .with("frequency", exposure.frequency())
        .with("sorting", exposure.sorting())
        .with("revealedBits", bits == null ? null : bits.revealed())
        .with("varyingBits", bits == null ? null : bits.varying())
        .with("high", exposure.isHigh());
  }

  private static Json damage(AuditReport.Damage damage) {
    return new Json()
        .with("column", damage.column())
        .with("cell", damage.cell())
        .with("problem", damage.problem())
        .with("cells", damage.cells())
        .with("examples", damage.examples());
  }
}
