package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.bench.Installation;
import dev.cipolla.jmeter.bench.PlanRunner;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.util.List;
import org.apache.jmeter.NewDriver;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Exit codes: 0 for success, 1 for a run that failed or missed a threshold, 2 for a mistake. */
@Command(
    name = "cipolla",
    subcommands = {
      BenchCommand.class,
      PredictCommand.class,
      ReportCommand.class,
      ServeCommand.class,
      WorkloadCommand.class
    })
public final class Main {
  static final int FAILED = 1;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    if (arguments.length > 0 && arguments[0].equals("jmeter")) {
      // JMeter reads its own arguments, and keeps running after its main method returns.
      System.setProperty("jmeter.home", Installation.find().jmeterHome().toString());
      PlanRunner.quietPreferences();
      try {
        NewDriver.main(
            JMeterArguments.withoutSecrets(
                List.of(arguments).subList(1, arguments.length), System.getProperties()));
      } catch (UsageException e) {
        System.err.println("cipolla: " + e.getMessage());
        System.exit(CommandLine.ExitCode.USAGE);
      }
    } else {
      System.exit(commandLine().execute(arguments));
    }
  }

  /** Runs a picocli command of another module as one of these, with the same errors and codes. */
  public static int run(Object command, String... arguments) {
    return configure(new CommandLine(new Main()).addSubcommand(command)).execute(arguments);
  }

  static CommandLine commandLine() {
    return configure(new CommandLine(new Main()));
  }

  private static CommandLine configure(CommandLine commands) {
    return commands
        .setExpandAtFiles(false)
        .registerConverter(Double.class, Main::number)
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler(
            (mistake, arguments) -> {
              CommandLine command = mistake.getCommandLine();
              command.getErr().println("cipolla: " + RunFailure.describe(mistake));
              command
                  .getErr()
                  .println("See " + command.getCommandSpec().qualifiedName() + " --help");
              return CommandLine.ExitCode.USAGE;
            })
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> {
              if (!(problem instanceof UsageException || problem instanceof RunFailure)) {
                throw problem;
              }
              command.getErr().println("cipolla: " + RunFailure.describe(problem));
              return problem instanceof UsageException ? CommandLine.ExitCode.USAGE : FAILED;
            });
  }

  private static Double number(String text) {
    try {
      return Double.valueOf(text);
    } catch (NumberFormatException e) {
      throw new CommandLine.TypeConversionException(
          "'" + text + "' is no number. Write one such as 15 or 0.5, without a unit");
    }
  }
}
