package dev.cipolla.cli;

import dev.cipolla.keys.Keystore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "keygen",
    description = "Make a keystore with a new master key.",
    footer = {
      "",
      "The password is in CIPOLLA_KEYSTORE_PASSWORD, or is asked for.",
      "Example: cipolla keygen --keystore keys.p12"
    })
final class KeygenCommand extends Printing implements Callable<Integer> {
  @Option(
      names = "--keystore",
      required = true,
      paramLabel = "FILE",
      description = "The file to create. An existing one is never overwritten.")
  Path file = Path.of("");

  @Override
  public Integer call() throws SQLException {
    Keystore.create(file, KeyOptions.password("keystorePassword", "the new keystore", true));
    out().println("Wrote " + file + ". Back it up: without it and its password the data is lost.");
    return 0;
  }
}
