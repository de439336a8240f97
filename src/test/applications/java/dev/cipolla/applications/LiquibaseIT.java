package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import liquibase.command.CommandScope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Liquibase's commands, which get a URL and no driver class. */
class LiquibaseIT {
  @Test
  void updatesRollsBackAndDescribesTheDatabase(@TempDir Path folder) throws Exception {
    List<String> seen =
        Deployment.compare(
            (deployment, log) -> {
              command("update", deployment)
                  .addArgumentValue("changelogFile", "changelog.yaml")
                  .execute();
              command("rollbackCount", deployment)
                  .addArgumentValue("changelogFile", "changelog.yaml")
                  .addArgumentValue("count", 1)
                  .execute();
              JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(deployment.url()));
              log.add(
                  jdbc.queryForList(
                      "SELECT exectype FROM DATABASECHANGELOG ORDER BY orderexecuted",
                      String.class));
              log.add(jdbc.queryForList("SELECT * FROM customer ORDER BY id"));
              log.add(jdbc.queryForList("SELECT * FROM spending"));
              Path generated = folder.resolve(deployment.driver() + ".yaml");
              command("generateChangelog", deployment)
                  .addArgumentValue("changelogFile", generated.toString())
                  .execute();
              // The server respells a view's query, and the driver keeps it as written.
              log.add(
                  Files.readString(generated)
                      .replaceAll("id: \\d+-|(?s)selectQuery: .*?(?=viewName)", ""));
            });
    assertThat(seen.get(0)).isEqualTo("[EXECUTED, EXECUTED, MARK_RAN, EXECUTED]");
    assertThat(seen.get(3))
        .contains("DECIMAL(10, 2)", "customer_born", "purchase_customer", "spending");
  }

  private static CommandScope command(String name, Deployment deployment) throws Exception {
    return new CommandScope(name)
        .addArgumentValue("url", deployment.url())
        .setOutput(OutputStream.nullOutputStream());
  }
}
