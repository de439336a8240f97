package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.Grants;
import dev.cipolla.policy.ColumnName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What granting and revoking share. */
abstract class PrincipalCommand extends Printing implements Callable<Integer> {
  @Mixin DatabaseOption db = new DatabaseOption();
  @Mixin KeyOptions keys = new KeyOptions();

  @Option(names = "--principal", required = true, paramLabel = "NAME", description = "Whose keys.")
  String principal = "";

  @Option(
      names = "--column",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "TABLE.COLUMN",
      converter = ColumnArgument.class,
      description = "A protected column, or TABLE.* for all of a table's. Repeatable.")
  List<ColumnName> columns = new ArrayList<>();

  @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
  boolean dryRun;

  abstract void run(Grants grants) throws SQLException;

  @Override
  public Integer call() throws SQLException {
    try (Grants grants = Grants.open(new Database(db.url), keys.source(), dryRun)) {
      run(grants);
    }
    if (dryRun) {
      out().println("This was a dry run: nothing has changed.");
    }
    return 0;
  }

  void print(String heading, List<List<String>> groups) {
    out().println(heading);
    for (List<String> group : groups) {
      out()
          .println(
              "  " + String.join(", ", group) + (group.size() > 1 ? " (they share a key)" : ""));
    }
  }
}
