package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.DatabaseCopy;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What encrypting and decrypting a database share. */
abstract class CopyCommand extends Printing implements Callable<Integer> {
  private static final int MAX_THREADS = 256;

  @Option(
      names = "--from",
      required = true,
      paramLabel = "URL",
      description = "The database to read, as an ordinary JDBC URL.")
  String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "URL",
      description = "An empty database, or one that holds an unfinished copy.")
  String to = "";

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads write (default: one for each core).")
  int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());

  @Option(names = "--dry-run", description = "Say what would be copied, and write nothing.")
  boolean dryRun;

  @Mixin KeyOptions keys = new KeyOptions();

  abstract DatabaseCopy.Summary copy(Database source, Database target) throws SQLException;

  DatabaseCopy.Options options(boolean skipUnsupported) {
    return new DatabaseCopy.Options(skipUnsupported, dryRun, threads, err());
  }

  @Override
  public Integer call() throws SQLException {
    if (threads < 1 || threads > MAX_THREADS) {
      throw badArguments("--threads must be from 1 to " + MAX_THREADS);
    }
    DatabaseCopy.Summary summary = copy(new Database(from), new Database(to));
    out()
        .printf(
            Locale.ROOT,
            "%s: tables %d, rows %,d, other objects %d, skipped %d.%s%n",
            dryRun ? "Would copy" : "Copied",
            summary.tables(),
            summary.rows(),
            summary.objects(),
            summary.skipped(),
            dryRun ? "" : " Row counts and checksums match.");
    return 0;
  }
}
