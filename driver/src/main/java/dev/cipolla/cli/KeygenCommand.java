package dev.cipolla.cli;

import dev.cipolla.error.Errors;
import dev.cipolla.keys.Keystore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "keygen",
    description = "Make a keystore with a new master key.",
    footer = {
      "",
      "A password of your own is in CIPOLLA_KEYSTORE_PASSWORD, or is asked for. It",
      "needs 12 characters, and makes each process that opens the keystore wait.",
      "Example: cipolla keygen --keystore keys.p12 --generate-password"
    })
final class KeygenCommand extends Printing implements Callable<Integer> {
  @Option(
      names = "--keystore",
      required = true,
      paramLabel = "FILE",
      description = "The file to create. An existing one is never overwritten.")
  Path file = Path.of("");

  @Option(
      names = "--generate-password",
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "Make a random password. It goes into this new file, or else alone to standard output.")
  @Nullable String generated;

  @Override
  public Integer call() throws SQLException {
    Optional<String> chosen = generated == null ? chosenPassword() : Optional.empty();
    String done = "Wrote " + file + ". Back it up: without it and its password the data is lost.";
    if (chosen.isPresent()) {
      Keystore.create(file, chosen.get().toCharArray());
      out().println(done);
    } else if (generated != null && !generated.isEmpty()) {
      Keystore.generate(file, Path.of(generated));
      out().println(done + " The password is in " + generated + ".");
    } else {
      out().println(Keystore.generate(file));
      err().println(done + " The password is shown only this once.");
    }
    return 0;
  }

  private static Optional<String> chosenPassword() throws SQLException {
    Optional<String> chosen =
        KeyOptions.given(
            "keystorePassword", "new password, or nothing to have one generated", true);
    if (chosen.isEmpty() && System.console() == null) {
      throw Errors.setup(
          "There is no password for the new keystore",
          "Add --generate-password, or set CIPOLLA_KEYSTORE_PASSWORD.");
    }
    return chosen;
  }
}
