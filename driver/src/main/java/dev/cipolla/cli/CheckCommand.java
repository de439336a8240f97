package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.check.Check;
import dev.cipolla.admin.check.Report;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Say what a policy would refuse or make slow, before anything is encrypted.",
    footer = {
      "",
      "It only reads, and needs no key. A verdict is server, driver, whole-table or refused.",
      "The exit code is 1 if anything is refused.",
      "Example: cipolla check --db \"$PLAIN_URL\" --policy policy.yaml recorded.sql"
    })
final class CheckCommand extends Printing implements Callable<Integer> {
  @Option(
      names = "--db",
      required = true,
      paramLabel = "URL",
      description = "The plain database, as an ordinary JDBC URL.")
  String url = "";

  @Option(
      names = "--policy",
      required = true,
      paramLabel = "FILE",
      description = "The policy to try.")
  Path policy = Path.of("");

  @Option(names = "--json", description = "Print all objects and statements as JSON.")
  boolean json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the findings as a web page.")
  @Nullable Path html;

  @Option(
      names = "--skip-values",
      description = "Do not try whether every stored value can be encrypted.")
  boolean skipValues;

  @Parameters(
      paramLabel = "FILE",
      description = "An SQL script, a recording, a general or slow log, or a .yaml workload.")
  List<Path> files = new ArrayList<>();

  @Override
  public Integer call() throws SQLException {
    Report report = Check.run(new Database(url), Policy.read(policy), files, !skipValues);
    out().print(json ? CheckText.json(report) : CheckText.of(report));
    if (html != null) {
      try {
        Files.writeString(html, CheckPage.of(report));
      } catch (IOException | XMLStreamException e) {
        throw Errors.setup(
            "Cannot write " + html, "Check that its folder exists and can be written to.");
      }
    }
    return report.refusesAnything() ? 1 : 0;
  }
}
