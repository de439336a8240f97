package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.engine.Prepared;
import dev.cipolla.engine.Session;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.plan.Plan;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Show what the server runs for a statement, and what is left to the driver.",
    footer = {
      "",
      "Nothing is run. Placeholders may stay in the statement.",
      "Example: cipolla explain --db \"$URL\" 'SELECT id FROM staff WHERE pay > ?'"
    })
final class ExplainCommand extends Printing implements Callable<Integer> {
  @Mixin DatabaseOption database = new DatabaseOption();
  @Mixin KeyOptions keys = new KeyOptions();

  @Option(names = "--json", description = "Print sumsOnServer, server, driver and hints as JSON.")
  boolean json;

  @Parameters(paramLabel = "SQL", description = "A query or a write.")
  String sql = "";

  @Override
  public Integer call() throws SQLException {
    Settings settings = new Database(database.url).settings();
    try (Connection connection = Connections.open(settings, keys.source(), settings.policy())) {
      Session session = Connections.session(connection);
      Prepared prepared = session.prepare(sql);
      Plan.Explanation plan =
          session
              .describe(prepared, Collections.nCopies(prepared.placeholders(), Value.NULL))
              .plan();
      if (json) {
        printJson(plan);
      } else {
        section("Server", plan.server());
        section("Driver", plan.driver().isEmpty() ? List.of("nothing") : plan.driver());
        section("Hints", plan.hints());
      }
    }
    return 0;
  }

  private void section(String title, List<String> lines) {
    if (!lines.isEmpty()) {
      out().println(title + ":");
      lines.forEach(line -> out().println("  " + line));
    }
  }

  private void printJson(Plan.Explanation plan) {
    Json fields =
        new Json()
            .with("sumsOnServer", plan.sumsOnServer())
            .with("server", plan.server())
            .with("driver", plan.driver())
            .with("hints", plan.hints());
    out().print(fields.oneLine());
  }
}
