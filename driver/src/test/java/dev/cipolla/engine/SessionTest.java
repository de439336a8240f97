package dev.cipolla.engine;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.mysql.cj.jdbc.JdbcConnection;
import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a statement takes from its session, and leaves in it: hints, warnings and definitions. */
@Tag(OnMariaDb.OWN_DRIVER)
class SessionTest {
  private static Twins open(String options) throws SQLException {
    Twins twins = new Twins("tables: {t: {name: [eq], pay: []}}", options, List.of("Quillon"));
    twins.run(
        "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), pay DECIMAL(8,2), tag VARCHAR(2))",
        "INSERT INTO t VALUES (1, 'Quillon', 100, 'a'), (2, 'Marlowe', 200, 'b')");
    return twins;
  }

  @Test
  void hintsSetVariablesForTheirStatementAlone() throws SQLException {
    try (Twins twins = open("")) {
      twins.run(
          "CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
          "INSERT INTO child VALUES (1), (2)",
          "SELECT /*+ SET_VAR(div_precision_increment = 1) */ pay / 7 FROM t",
          "SELECT (SELECT /*+ SET_VAR(div_precision_increment = 2) */ 1), pay / 7 FROM t",
          "SELECT /*+ SET_VAR(autocommit = 0) SET_VAR(nothing = 1) NO_ICP(t) */ pay / 7 FROM t",
          "DELETE /*+ SET_VAR(foreign_key_checks = OFF) */ FROM t WHERE pay = 100",
          "SELECT * FROM child",
          "SELECT pay / 7, @@sql_mode, @@foreign_key_checks FROM t");
      String lenient = "UPDATE /*+ SET_VAR(sql_mode = 'NO_ZERO_DATE') */ t SET pay = 1e9";
      if (MySqlServer.isMariaDb()) {
        twins.sameError(lenient);
      } else {
        twins.run(lenient, "SELECT * FROM t");
      }
      twins.sameError("UPDATE t SET pay = 1e9");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT IGNORE INTO t (id, name) VALUES (3, 'short'), (4, REPEAT('w', 50))",
        "INSERT IGNORE INTO t (id, tag) VALUES (3, 'long')",
        "UPDATE IGNORE t SET pay = pay * 1e6",
        "UPDATE t SET pay = pay + 1",
        "UPDATE t SET pay = pay + 0.001",
        "UPDATE t SET pay = 1.234",
        "UPDATE IGNORE t SET pay = 1e9 WHERE id = 9",
        "SELECT id FROM t WHERE pay / 0 IS NULL",
        "SELECT id FROM t WHERE pay > 0",
        "SET sql_mode = 'NO_ZERO_DATE'",
        "DROP TABLE IF EXISTS nothing; SELECT name FROM t"
      })
  void warningsAreThoseOfTheLastStatement(String statements) throws SQLException {
    try (Twins twins = open("")) {
      twins.run(statements.split("; "));
      twins.run(
          "SHOW WARNINGS",
          "SHOW WARNINGS LIMIT 1, 1",
          "SHOW ERRORS",
          "SHOW COUNT(*) ERRORS",
          "SHOW COUNT(*) WARNINGS");
      twins.run(statements.replace("(3,", "(5,").replace("(4,", "(6,").split("; "));
      twins.run("SELECT @@warning_count + 0, @@error_count + 0");
    }
  }

  @Test
  void anErrorIsShownAfterwards() throws SQLException {
    try (Twins twins = open("")) {
      twins.sameError("INSERT INTO t (id, name) VALUES (3, 'short'), (4, REPEAT('w', 50))");
      twins.run("SHOW ERRORS");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reconnect", "changeUser", "reset"})
  void aNewSessionHasItsOwnMode(String how) throws Exception {
    assumeFalse(MySqlServer.isMariaDbConnector(), "Connector/J's alone");
    try (Twins twins = open("&autoReconnect=true")) {
      twins.run("SET sql_mode = ''", "UPDATE t SET pay = 1e9");
      for (Connection connection : List.of(twins.plain(), twins.encrypted())) {
        switch (how) {
          case "changeUser" -> {
            JdbcConnection own = connection.unwrap(JdbcConnection.class);
            own.changeUser(
                own.getUser(), own.getPropertySet().getStringProperty("password").getValue());
          }
          case "reset" -> connection.unwrap(JdbcConnection.class).resetServerState();
          default -> {
            Outcome.of(connection, Probe.of("KILL CONNECTION_ID()"));
            Outcome.of(connection, Probe.of("DO 0"));
          }
        }
      }
      twins.sameError("UPDATE t SET pay = 1e9");
    }
  }

  @Test
  void aWriteSeesAPlainColumnThatHasJustChanged() throws SQLException {
    try (Twins twins = open("")) {
      String update = "UPDATE t JOIN rate USING (id) SET pay = pay * r";
      twins.run(
          "CREATE TABLE rate (id INT PRIMARY KEY, r INT)",
          "INSERT INTO rate VALUES (1, 2)",
          update);
      // These go round the driver, as another client's statements do.
      for (Connection connection :
          List.of(twins.plain(), Connections.session(twins.encrypted()).raw())) {
        Sql.execute(connection, "ALTER TABLE rate MODIFY r DECIMAL(5,2)");
        Sql.execute(connection, "UPDATE rate SET r = 1.75");
      }
      twins.run(update, "SELECT * FROM t");
      for (Connection connection :
          List.of(twins.plain(), Connections.session(twins.encrypted()).raw())) {
        Sql.execute(connection, "ALTER TABLE rate ADD bonus INT DEFAULT 7");
      }
      twins.run("INSERT INTO t (id, pay) SELECT id + 10, bonus FROM rate", "SELECT * FROM t");
    }
  }

  @Test
  void aWriteMayReadTemporaryTablesAndSystemViews() throws SQLException {
    try (Twins twins = open("")) {
      twins.run(
          "CREATE TEMPORARY TABLE extra (n INT)",
          "INSERT INTO extra VALUES (5)",
          "UPDATE t SET pay = pay + (SELECT n FROM extra)",
          "INSERT INTO t (id, name) SELECT 10 + ordinal_position, column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 't'",
          "SELECT * FROM t");
    }
  }

  @Test
  void whatCannotFollowHintsOrWarningsIsRefused() throws SQLException {
    try (Twins twins = open("")) {
      twins.run("SELECT name, @@warning_count FROM t");
      if (!MySqlServer.isMariaDb()) {
        twins.refused("UPDATE /*+ SET_VAR(timestamp = 5) */ t SET pay = 1");
        twins.refused(
            "CREATE PROCEDURE p() DELETE /*+ SET_VAR(foreign_key_checks = OFF) */ FROM t");
      }
    }
  }

  @Test
  void theTimeLimitEndsAnEndlessQuery() throws SQLException {
    assumeFalse(MySqlServer.isMariaDb(), "MySQL's alone");
    try (Twins twins = open("")) {
      String tables =
          IntStream.range(0, 40).mapToObj(i -> "t t" + i).collect(Collectors.joining(", "));
      twins.sameError("SELECT /*+ MAX_EXECUTION_TIME(50) */ SUM(t0.pay + t39.pay) FROM " + tables);
      twins.run("SELECT * FROM t");
    }
  }

  @Test
  void aValueThatACheckReadsWarnsOnce() throws SQLException {
    try (Twins twins = new Twins("tables: {c: {pay: []}}", "", List.of("73918460"))) {
      twins.run(
          "CREATE TABLE c (id INT PRIMARY KEY, pay DECIMAL(4,2), CHECK (id <= pay))",
          "INSERT INTO c VALUES (1, 10), (2, 20)",
          "UPDATE IGNORE c SET pay = 73918460 WHERE id = 1",
          "SHOW COUNT(*) WARNINGS",
          "UPDATE IGNORE c SET pay = pay * 1000",
          "SHOW COUNT(*) WARNINGS");
    }
  }
}
