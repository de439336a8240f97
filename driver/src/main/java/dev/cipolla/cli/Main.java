package dev.cipolla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.Cipolla;
import dev.cipolla.error.Fault;
import dev.cipolla.error.Log;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The driver's commands. Each exits with 0, with 1 if it fails, or with 2 for bad arguments. */
@Command(
    name = "cipolla",
    version = "cipolla " + Cipolla.VERSION,
    description = "Keeps chosen columns of a database encrypted.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nMeasuring, through the launcher:%n",
    footer = {
      "  bench     Measure what encryption costs; write report.html and results.json.",
      "  serve     Serve a workload's queries as a web application.",
      "  workload  Make a workload for bench from a log of real traffic.",
      "  predict   Give the expected throughput of pairs or a weighted mix of queries.",
      "  report    Rebuild the report from a saved results.json.",
      "  study     Rerun a published experiment on this machine.",
      "  jmeter    Start Apache JMeter with the plugin and the drivers installed.",
      "",
      "A database's password is in its URL, or better in CIPOLLA_DB_PASSWORD.",
      "Every command takes --help. To add a JDBC driver, give the Unix launcher",
      "--driver-jar FILE, or put the jar into the distribution's lib folder."
    },
    subcommands = {
      KeygenCommand.class,
      KeysCommand.class,
      MigrateCommand.class,
      UpgradeCommand.class,
      LayerCommand.Peel.class,
      LayerCommand.Seal.class,
      RotateCommand.class,
      RekeyCommand.class,
      AdoptCommand.class,
      ForgetCommand.class,
      EncryptCommand.class,
      DecryptCommand.class,
      AuditCommand.class,
      GrantCommand.class,
      RevokeCommand.class,
      ExplainCommand.class,
      PrivilegesCommand.class,
      SqlCommand.class,
      TrainCommand.class,
      CheckCommand.class,
      InstallFunctionsCommand.class,
    })
public final class Main {
  /** A command prints its own messages. The field keeps the logger, and so its level, alive. */
  private static final Logger LOG = Logger.getLogger(Log.NAME);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] args) {
    LOG.setLevel(Level.OFF);
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  /** Runs a command, and gives its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    if (String.join("", args).contains("\uFFFD")) {
      // Java puts this character where it cannot decode an argument, and the value is then lost.
      err.println(
          "cipolla: An argument has characters that the locale cannot hold."
              + " Set LC_ALL=C.UTF-8, or put the SQL into a file.");
      err.flush();
      return CommandLine.ExitCode.USAGE;
    }
    int code =
        new CommandLine(new Main())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(Main::badArguments)
            .setExecutionExceptionHandler(Main::failed)
            .execute(args);
    out.flush();
    err.flush();
    return code;
  }

  private static int badArguments(ParameterException error, String[] args) {
    CommandLine command = error.getCommandLine();
    PrintWriter err = command.getErr();
    err.println("cipolla: " + withoutUrls(error));
    UnmatchedArgumentException.printSuggestions(error, err);
    err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return CommandLine.ExitCode.USAGE;
  }

  private static int failed(Exception error, CommandLine command, ParseResult arguments)
      throws Exception {
    if (!(error instanceof SQLException || error instanceof IOException)) {
      throw error;
    }
    command.getErr().println("cipolla: " + withoutUrls(error) + remedy(error));
    return CommandLine.ExitCode.SOFTWARE;
  }

  /** The database's own driver says what went wrong, but not what to do. */
  private static String remedy(Exception error) {
    if (error instanceof SQLException e && Fault.UNKNOWN_DATABASE.hasCode(e.getErrorCode())) {
      return ". Check its name, or create it first.";
    }
    return error instanceof SQLException e && "08S01".equals(e.getSQLState())
        ? "\nCheck that the server is running, and the host and port in the URL."
        : "";
  }

  /** A URL may hold a password, and both picocli and JDBC drivers quote what they reject. */
  private static String withoutUrls(Exception error) {
    return String.valueOf(error.getMessage())
        .replaceAll(
            "(jdbc:\\w+:)(?!//host/database(\\?user=name,|\\.$))[^\\s']*[=@/][^\\s']*", "$1...")
        .replaceAll(
            "(?i)\\b((?:pkcs11|vault|vault-http|aws-kms|file):)[^\\s']*(pin-value=|[?&]token=|password=|@)[^\\s']*",
            "$1...");
  }
}
