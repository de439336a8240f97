package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.ddl.Privileges;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "privileges",
    description = "Print the server's grants that a GRANT on a protected table or view stands for.",
    footer = {
      "",
      "Nothing is run. Print grants on columns again after the table has changed.",
      "Example: cipolla privileges --db \"$URL\" 'GRANT SELECT (id, pay) ON staff TO clerk'"
    })
final class PrivilegesCommand extends Printing implements Callable<Integer> {
  @Mixin DatabaseOption database = new DatabaseOption();
  @Mixin KeyOptions keys = new KeyOptions();

  @Parameters(paramLabel = "GRANT", description = "A GRANT as for the plain database.")
  String grant = "";

  @Override
  public Integer call() throws SQLException {
    Settings settings = new Database(database.url).settings();
    try (Connection connection = Connections.open(settings, keys.source(), settings.policy())) {
      for (String statement : Privileges.physical(Connections.session(connection), grant)) {
        out().println(statement + (statement.startsWith("--") ? "" : ";"));
      }
    }
    return 0;
  }
}
