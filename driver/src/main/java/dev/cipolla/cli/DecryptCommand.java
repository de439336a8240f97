package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.DatabaseCopy;
import java.sql.SQLException;
import picocli.CommandLine.Command;

@Command(
    name = "decrypt",
    description = "Copy an encrypted database into an ordinary one.",
    footer = {
      "",
      "If it is stopped, run it again to go on. Example:",
      "  cipolla decrypt --from 'jdbc:mysql://host/hr_enc?user=ann' \\",
      "    --to 'jdbc:mysql://host/hr?user=ann'"
    })
final class DecryptCommand extends CopyCommand {
  @Override
  DatabaseCopy.Summary copy(Database source, Database target) throws SQLException {
    return DatabaseCopy.decrypt(source, target, keys.source(), options(false));
  }
}
