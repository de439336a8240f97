package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.policy.Policy;
import java.nio.file.Path;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "migrate",
    description = "Bring a live database, encrypted or plain, to a policy in place.",
    footer = {
      "",
      ChangeCommand.RESUMES,
      "Example: cipolla migrate --db jdbc:mysql://host/hr --policy hr.yaml"
    })
final class MigrateCommand extends ChangeCommand {
  @Option(
      names = "--policy",
      required = true,
      paramLabel = "FILE",
      description = "The new policy. A protected column becomes plain only if it says so.")
  Path policy = Path.of("");

  @Option(names = "--yes", description = "Agree to changes that let the server learn more.")
  boolean yes;

  @Override
  void run(LiveChange change) throws SQLException {
    change.migrate(
        Policy.read(policy),
        () -> confirm(yes, "The server will learn more", "to let the server learn more"));
  }
}
