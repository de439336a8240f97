package dev.cipolla.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.keys.QuickKeystore;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A second session writes between every two steps of a live change. */
class StepwiseChangeTest {
  @TempDir Path directory;
  private final List<String> faults = new ArrayList<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private Connection writer;
  private int rows = 1;

  @ParameterizedTest
  @ValueSource(strings = {";MODE=Oracle", ""})
  void keysHoldAndValidRowsPass(String mode) throws Exception {
    Path keystore = directory.resolve("keys.p12");
    QuickKeystore.create(keystore, OracleSuite.PASSWORD.toCharArray());
    String url = "jdbc:h2:mem:" + UUID.randomUUID() + mode;
    Properties settings = new Properties();
    settings.setProperty("cipolla.keystore", keystore.toString());
    settings.setProperty("cipolla.keystorePassword", OracleSuite.PASSWORD);
    settings.setProperty(
        "cipolla.policy",
        Files.writeString(directory.resolve("first.yaml"), "tables: {t: {code: [eq]}}").toString());
    try (Connection first = Connections.open(url, settings);
        Relay relay = new Relay(this::between)) {
      Sql.execute(
          first,
          "CREATE TABLE t (code VARCHAR(9) CONSTRAINT t_pk PRIMARY KEY, site INT NOT NULL, mail VARCHAR(9) NOT NULL, CONSTRAINT t_uk UNIQUE (site, mail))");
      Sql.execute(first, "INSERT INTO t VALUES ('c0', 1, 'm0')");
      Sql.execute(first, "INSERT INTO t VALUES ('c1', 1, 'm1')");
      settings.remove("cipolla.policy");
      try (Connection second = Connections.open(url, settings)) {
        writer = second;
        Commands.run(keystore, 0, "rotate", "--db", relay.url(url), "--column", "t.code");
        Path next =
            Files.writeString(
                directory.resolve("next.yaml"), "tables: {t: {code: [eq], mail: [eq]}}");
        Commands.run(
            keystore, 0, "migrate", "--db", relay.url(url), "--policy", next.toString(), "--yes");
        thread.submit(() -> write("the end")).get();
        thread.shutdown();
        assertThat(faults).isEmpty();
        assertThat(rows).isGreaterThan(15);
        assertThat(Sql.column(second, "SELECT COUNT(DISTINCT mail) FROM t"))
            .containsExactly(Integer.toString(rows + 1));
      }
    }
  }

  private Object between(Object target, Method method, Object[] arguments) throws Throwable {
    Object result = Relay.pass(target, method, arguments);
    if (Relay.takesSql(method, arguments)
        && ((String) arguments[0]).matches("(?s)(ALTER|CREATE|DROP) .*")) {
      try {
        thread.submit(() -> write((String) arguments[0])).get(200, TimeUnit.MILLISECONDS);
      } catch (TimeoutException waitsForTheChange) {
        // A writer that meets a renamed column goes on once the change is complete.
      }
    }
    return result;
  }

  private void write(String step) {
    rows++;
    insert("c0", "x" + rows, "23505", step);
    insert("x" + rows, "m0", "23505", step);
    insert("c" + rows, "m" + rows, "done", step);
  }

  private void insert(String code, String mail, String expected, String step) {
    String outcome = "done";
    try {
      Sql.execute(writer, "INSERT INTO t VALUES ('" + code + "', 1, '" + mail + "')");
    } catch (SQLException e) {
      outcome = e.getSQLState() + " " + e.getMessage();
    }
    if (!outcome.startsWith(expected)) {
      faults.add(code + ", " + mail + " after " + step + ": " + outcome);
    }
  }
}
