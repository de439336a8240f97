package dev.cipolla.cli;

import dev.cipolla.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "install-functions",
    description = "Let a MySQL or MariaDB server add the values of sum columns.",
    footer = {
      "",
      "First copy cipolla.so (make -C functions) to the server's plugin_dir. No key is needed.",
      "Example: cipolla install-functions --db 'jdbc:mysql://localhost/?user=root'"
    })
final class InstallFunctionsCommand extends Printing implements Callable<Integer> {
  @Mixin DatabaseOption database = new DatabaseOption();

  @Option(names = "--remove", description = "Remove the functions; the driver then adds again.")
  boolean remove;

  @Override
  public Integer call() throws SQLException {
    try (Connection raw = database.connect()) {
      Dialect.of(raw).installFunctions(raw, !remove);
    }
    out()
        .println(
            remove
                ? "Removed the functions."
                : "Installed the functions. Applications use them from their next start.");
    return 0;
  }
}
