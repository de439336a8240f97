package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description =
        "Take back a table that was restored from a dump, or that another client changed.",
    footer = {
      "",
      ChangeCommand.RESUMES,
      "Example: cipolla adopt --db jdbc:mysql://host/hr --table employees"
    })
final class AdoptCommand extends ChangeCommand {
  @Option(
      names = "--table",
      required = true,
      paramLabel = "NAME",
      description = "The table. Name all that were restored together.")
  List<String> tables = new ArrayList<>();

  @Override
  void run(LiveChange change) throws SQLException {
    change.adopt(tables);
  }
}
