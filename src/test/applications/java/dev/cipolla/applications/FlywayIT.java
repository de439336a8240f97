package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class FlywayIT {
  @Test
  void migratesAnEmptyDatabaseInStepsAndCleansIt() throws Exception {
    List<String> seen =
        Deployment.compare(
            (deployment, log) -> {
              log.add(configure(deployment).target("1").load().migrate().migrationsExecuted);
              Flyway flyway = configure(deployment).cleanDisabled(false).load();
              log.add(flyway.migrate().migrationsExecuted);
              flyway.validate();
              flyway.clean();
              log.add(flyway.migrate().migrationsExecuted);
              log.add(flyway.migrate().migrationsExecuted);
              JdbcTemplate jdbc = new JdbcTemplate(flyway.getConfiguration().getDataSource());
              log.add(jdbc.queryForList("SELECT * FROM customer"));
              log.add(jdbc.queryForList("SELECT * FROM spending"));
            });
    assertThat(seen).startsWith("1", "1", "2", "0").endsWith("[{name=Zoë Marker, total=2.50}]");
  }

  static FluentConfiguration configure(Deployment deployment) {
    return Flyway.configure().driver(deployment.driver()).dataSource(deployment.url(), null, null);
  }
}
