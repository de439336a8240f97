package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.DatabaseCopy;
import dev.cipolla.policy.Policy;
import java.nio.file.Path;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "encrypt",
    description = "Copy a plain database into an encrypted one.",
    footer = {
      "",
      "If it is stopped, run it again to go on. Example:",
      "  cipolla encrypt --policy hr.yaml --from 'jdbc:mysql://host/hr?user=ann' \\",
      "    --to 'jdbc:mysql://host/hr_enc?user=ann'"
    })
final class EncryptCommand extends CopyCommand {
  @Option(
      names = "--policy",
      required = true,
      defaultValue = "${env:CIPOLLA_POLICY}",
      paramLabel = "FILE",
      description = "What the server may learn (default: CIPOLLA_POLICY).")
  Path policy = Path.of("");

  @Option(
      names = "--skip-unsupported",
      description = "Leave out what cannot be carried over, instead of stopping.")
  boolean skipUnsupported;

  @Override
  DatabaseCopy.Summary copy(Database source, Database target) throws SQLException {
    return DatabaseCopy.encrypt(
        source, target, Policy.read(policy), keys.source(), options(skipUnsupported));
  }
}
