package dev.cipolla.cli;

import dev.cipolla.admin.Audit;
import dev.cipolla.admin.AuditReport;
import dev.cipolla.admin.Database;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "Show what the server can learn, and check the stored cells.",
    footer = {
      "",
      "Exits with 1 for a fault or damage, and under --strict with 3 for a finding.",
      "Example: cipolla audit --db 'jdbc:mysql://host/hr_enc?user=ann' --verify"
    })
final class AuditCommand extends Printing implements Callable<Integer> {
  private static final int FINDING = 3;

  @Mixin DatabaseOption db = new DatabaseOption();
  @Mixin KeyOptions keys = new KeyOptions();

  @Option(
      names = "--verify",
      description =
          "Check that every value authenticates, that its onions agree, and that no row lacks its parent.")
  boolean verify;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--strict", description = "Fail for any warning or highly exposed column.")
  boolean strict;

  @Option(names = "--dry-run", description = "Changes nothing: an audit only ever reads.")
  boolean dryRun;

  @Override
  public Integer call() throws SQLException {
    AuditReport report = Audit.run(new Database(db.url), keys.source(), verify, err());
    out().print(json ? AuditJson.of(report) : AuditText.of(report));
    if (!report.damage().isEmpty() || !report.faults().isEmpty()) {
      return 1;
    }
    boolean exposed =
        report.columns().stream()
            .anyMatch(column -> column.exposure() != null && column.exposure().isHigh());
    return strict && (exposed || !report.warnings().isEmpty()) ? FINDING : 0;
  }
}
