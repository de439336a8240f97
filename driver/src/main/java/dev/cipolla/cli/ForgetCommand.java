package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "forget",
    description = "Erase the earlier definitions of tables, and the keys that only they use.",
    footer = {
      "",
      "Earlier dumps of single tables can then no longer be read.",
      "Example: cipolla forget --db jdbc:mysql://host/hr --table applicants --yes"
    })
final class ForgetCommand extends ChangeCommand {
  @Option(names = "--table", paramLabel = "NAME", description = "Only this table's (default: all).")
  @Nullable String table;

  @Option(names = "--yes", description = "Agree to erase them for good.")
  boolean yes;

  @Override
  void run(LiveChange change) throws SQLException {
    change.forget(
        table,
        () -> confirm(yes, "Earlier dumps of these tables become unreadable", "to erase keys"));
  }
}
