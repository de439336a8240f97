package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcCall;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.rowset.SqlRowSet;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring's JDBC helpers, with those that build their SQL from metadata, and its transactions. */
class JdbcTemplateIT {
  private static final String BUY =
      "INSERT INTO purchase (customer_id, item, amount) VALUES (?, ?, ?)";

  @Test
  void runsUnchanged() throws Exception {
    assertThat(Deployment.compare(JdbcTemplateIT::shop)).contains("DuplicateKeyException", "30.25");
  }

  private static void shop(Deployment deployment, List<Object> log) {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(deployment.url() + "&nullDatabaseMeansCurrent=true");
      pool.setDriverClassName(deployment.driver());
      pool.setMaximumPoolSize(3);
      Flyway.configure().dataSource(pool).load().migrate();
      JdbcTemplate jdbc = new JdbcTemplate(pool);
      Number id =
          new SimpleJdbcInsert(jdbc)
              .withTableName("customer")
              .usingGeneratedKeyColumns("id")
              .executeAndReturnKey(
                  Map.of(
                      "name",
                      "Ada Marker",
                      "email",
                      "ada@marker.example",
                      "born",
                      LocalDate.of(1985, 12, 10),
                      "active",
                      true,
                      "version",
                      0));
      log.add(
          Arrays.toString(
              jdbc.batchUpdate(
                  BUY, List.of(new Object[] {id, "Ink", 10.25}, new Object[] {id, "Nib", 20}))));
      log.add(
          new SimpleJdbcCall(jdbc)
              .withProcedureName("total_of")
              .execute(Map.of("who", "Ada@Marker.example"))
              .get("total"));
      transactions(new JdbcTransactionManager(pool), jdbc, log);
      for (String failing :
          List.of(
              "INSERT INTO customer (name, email) VALUES ('Copy', 'ZOE@marker.example')",
              "INSERT INTO customer (name) VALUES (REPEAT('x', 41))",
              "UPDATE purchase SET amount = amount - 15",
              "UPDATE purchase SET price = 1")) {
        log.add(
            catchThrowableOfType(DataAccessException.class, () -> jdbc.update(failing))
                .getClass()
                .getSimpleName());
      }
      log.add(
          new NamedParameterJdbcTemplate(jdbc)
              .queryForList(
                  "SELECT * FROM spending WHERE name IN (:names) ORDER BY total",
                  Map.of("names", List.of("zoe marker", "Ada Marker"))));
      SqlRowSet cached = jdbc.queryForRowSet("SELECT item, amount FROM purchase ORDER BY amount");
      log.add(cached.last() + cached.getString("item") + cached.getBigDecimal("amount"));
    }
  }

  private static void transactions(
      JdbcTransactionManager manager, JdbcTemplate jdbc, List<Object> log) {
    TransactionTemplate outer = new TransactionTemplate(manager);
    outer.setTimeout(60);
    outer.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
    TransactionTemplate nested = new TransactionTemplate(manager);
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    outer.executeWithoutResult(
        status -> {
          jdbc.update("UPDATE purchase SET amount = amount * ? WHERE amount > ?", 2, 15);
          nested.executeWithoutResult(
              inner -> {
                jdbc.update("DELETE FROM purchase WHERE item LIKE ?", "%ink%");
                inner.setRollbackOnly();
              });
        });
    outer.executeWithoutResult(
        status -> {
          jdbc.update(BUY, 1, "Never bought", 1);
          status.setRollbackOnly();
        });
    outer.setReadOnly(true);
    log.add(outer.execute(status -> jdbc.queryForList("SELECT * FROM purchase ORDER BY id")));
    log.add(
        catchThrowableOfType(
                DataAccessException.class,
                () -> outer.execute(status -> jdbc.update(BUY, 1, "Read only", 1)))
            .getClass()
            .getSimpleName());
  }
}
