package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.Policy;
import java.io.Console;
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
      description = "The whole new policy. Columns that it leaves out become plain.")
  Path policy = Path.of("");

  @Option(names = "--yes", description = "Agree to changes that let the server learn more.")
  boolean yes;

  @Override
  void run(LiveChange change) throws SQLException {
    change.migrate(Policy.read(policy), this::confirm);
  }

  private void confirm() throws SQLException {
    Console console = System.console();
    if (!yes
        && (console == null
            || !"yes"
                .equalsIgnoreCase(
                    console.readLine(
                        "The server will learn more, for good. Type yes to go on: ")))) {
      throw Errors.refusal(
          "to let the server learn more without confirmation",
          "Nothing was changed. Add --yes to agree.");
    }
  }
}
