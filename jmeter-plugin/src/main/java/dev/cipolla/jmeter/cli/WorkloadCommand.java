package dev.cipolla.jmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.traffic.Traffic;
import dev.cipolla.jmeter.workload.Login;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Turns a log of real traffic into a workload file. */
@Command(
    name = "workload",
    sortOptions = false,
    description = {
      "Print a workload with the statements, transactions and weights of a log.",
      "Parameters are drawn from the columns that they meet, so no logged value is in it.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  cipolla workload --from-log general.log --db 'jdbc:mysql://db/shop?user=me' > shop.yaml",
      "",
      "Statements that cannot be used are listed on standard error."
    })
final class WorkloadCommand implements Callable<Integer> {
  @Option(
      names = "--from-log",
      required = true,
      paramLabel = "FILE",
      description = "MySQL's or MariaDB's general or slow log, a recording, or an SQL script.")
  Path log = Path.of("");

  @Option(
      names = "--db",
      required = true,
      paramLabel = "URL",
      description = "The database that the log belongs to, or a copy. It is only read.")
  String url = "";

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "Keep this many of the most frequent queries. Default: 100.")
  int most = 100;

  @Override
  public Integer call() {
    DataOptions.require(most > 0, "--top must be more than 0");
    try (Connection database = DriverManager.getConnection(url, Login.of(url))) {
      Traffic traffic = Traffic.read(log, database);
      traffic.omissions().forEach(System.err::println);
      // A workload file is UTF-8, whatever the terminal is.
      System.out.writeBytes(traffic.workload(log.toString(), most).getBytes(UTF_8));
      System.out.flush();
      System.err.println(traffic.summary(most));
      return CommandLine.ExitCode.OK;
    } catch (SQLException e) {
      throw new RunFailure("Cannot read the database", e);
    }
  }
}
