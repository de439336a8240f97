package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.LiveChange;
import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.WrappedDriver;
import dev.cipolla.keys.KeySource;
import java.io.Console;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that change a live database share. */
abstract class ChangeCommand extends Printing implements Callable<Integer> {
  static final String RESUMES =
      "Applications keep running meanwhile. If it is interrupted, run it again.";

  @Mixin DatabaseOption database = new DatabaseOption();
  @Mixin KeyOptions keys = new KeyOptions();

  @Option(names = "--dry-run", description = "Say what would change, and change nothing.")
  boolean dryRun;

  abstract void run(LiveChange change) throws SQLException;

  @Override
  public final Integer call() throws SQLException {
    KeySource source = keys.source();
    String url = database.url;
    for (WrappedDriver driver : WrappedDriver.INSTALLED) {
      url = driver.withFastBatches(url);
    }
    try (Connection raw = new Database(url).connect()) {
      run(new LiveChange(raw, source, out(), dryRun));
    }
    return 0;
  }

  /** Asks at the terminal, unless {@code yes} is given. {@code act} completes "refuses". */
  static void confirm(boolean yes, String consequence, String act) throws SQLException {
    Console console = System.console();
    if (!yes
        && (console == null
            || !"yes"
                .equalsIgnoreCase(
                    console.readLine(consequence + ", for good. Type yes to go on: ")))) {
      throw Errors.refusal(
          act + " without confirmation", "Nothing was changed. Add --yes to agree.");
    }
  }
}
