package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import java.sql.SQLException;
import picocli.CommandLine.Command;

@Command(
    name = "upgrade",
    description = "Bring a live database to the latest stored format, which is smaller and faster.",
    footer = {
      "",
      ChangeCommand.RESUMES,
      "Give every application this release's driver first: an older one refuses the new format.",
      "Example: cipolla upgrade --db jdbc:mysql://host/hr"
    })
final class UpgradeCommand extends ChangeCommand {
  @Override
  void run(LiveChange change) throws SQLException {
    change.upgrade();
  }
}
