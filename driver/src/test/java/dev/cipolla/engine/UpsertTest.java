package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upserts leave the rows, ids, counts and trigger runs that the plain database does. */
@Tag(OnMariaDb.OWN_DRIVER)
class UpsertTest {
  private static final String POLICY = "tables: {t: {mail: [eq], name: [], pay: [order]}}";
  private static final String[] STATE = {
    "SELECT LAST_INSERT_ID()",
    "INSERT INTO t (name) VALUES ('next')",
    "SELECT * FROM t",
    "SELECT * FROM fired"
  };

  static Stream<String> assignments() {
    return Stream.of(
        "pay = 5",
        "pay = pay + VALUES(pay)",
        "pay = GREATEST(pay, VALUES(pay)), name = VALUES(name)",
        "name = VALUES(name)",
        "hours = hours + 1, pay = pay + hours",
        "pay = pay + hours, hours = hours + 1",
        "mail = CONCAT(mail, id), pay = pay + 1",
        "id = LAST_INSERT_ID(id), pay = pay + 1");
  }

  private static Twins open(String options) throws SQLException {
    Twins twins = new Twins(POLICY, options, List.of("Quillon"));
    twins.run(
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, mail VARCHAR(20) UNIQUE, name VARCHAR(9), pay INT, hours INT DEFAULT 1)",
        "CREATE TABLE fired (what CHAR(1), id INT)",
        "CREATE TRIGGER updated AFTER UPDATE ON t FOR EACH ROW INSERT INTO fired VALUES ('u', NEW.id)",
        "CREATE TRIGGER inserting BEFORE INSERT ON t FOR EACH ROW INSERT INTO fired VALUES ('i', 0)",
        "INSERT INTO t (mail, name, pay) VALUES ('a', 'Quillon', 10), ('b', 'Marlowe', 20)");
    return twins;
  }

  @ParameterizedTest
  @MethodSource("assignments")
  void oneRowAndMany(String assignments) throws SQLException {
    try (Twins twins = open("")) {
      for (String rows :
          List.of(
              "('A', 'Quillon', 3)",
              "('c', 'x', 1)",
              "('d', 'x', 1), ('b', 'y', 2), ('e', 'x', 3)")) {
        twins.run(
            "INSERT INTO t (mail, name, pay) VALUES "
                + rows
                + " ON DUPLICATE KEY UPDATE "
                + assignments);
        if (!assignments.startsWith("mail")) {
          twins.run(STATE);
        }
      }
      // MySQL itself fails to assign the id of a row that the same statement has added.
      twins.run(
          "INSERT INTO t (id, mail, name, pay) VALUES (0, 'f', 'x', 1), (0, 'g', 'x', 0), (0, 'F', 'x', 0), (2, 'a', 'x', 4), (0, 'f', 'z', 7), (0, 'f', 'z', 7), (0, 'b', 'x', 1) ON DUPLICATE KEY UPDATE "
              + assignments.replace("id = LAST_INSERT_ID(id), ", ""),
          "SELECT name, pay, hours FROM t",
          "SELECT what, COUNT(*) FROM fired GROUP BY what");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UNIQUE (code(2))", "stem CHAR(2) AS (LEFT(code, 2)) STORED UNIQUE"})
  void aRowThatOnlyTheServerCanFindIsUpdated(String key) throws SQLException {
    try (Twins twins = new Twins("tables: {t: {pay: []}}", "", List.of())) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9), pay INT, " + key + ")",
          "INSERT INTO t (id, code, pay) VALUES (1, 'ab1', 10)",
          "INSERT INTO t (id, code, pay) VALUES (2, 'ab2', 1), (3, 'cd1', 2), (4, 'cd2', 3) ON DUPLICATE KEY UPDATE pay = pay + VALUES(pay)",
          "SELECT *, @cipolla_key0 IS NULL FROM t");
    }
  }

  @Test
  void aCounterThatOneStatementRaisesManyTimesKeepsItsIds() throws SQLException {
    try (Twins twins = open("")) {
      twins.run(
          "INSERT INTO t (mail, pay) VALUES ('x', 1), ('a', 2), ('x', 3), ('y', 4), ('a', 5), ('x', 6), ('z', 7) ON DUPLICATE KEY UPDATE pay = pay + VALUES(pay)");
      twins.run(STATE);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "IGNORE"})
  void aRowThatTheSnapshotLacksIsMet(String ignore) throws SQLException {
    try (Twins twins = open("");
        Connection other = twins.anotherEncrypted("")) {
      twins.run("START TRANSACTION", "SELECT COUNT(*) FROM t");
      for (Connection connection : List.of(twins.plain(), other)) {
        Outcome.of(connection, Probe.of("INSERT INTO t (mail, pay) VALUES ('c', 30)"));
      }
      twins.run(
          "INSERT "
              + ignore
              + " INTO t (mail, pay) VALUES ('c', 1) ON DUPLICATE KEY UPDATE pay = pay + 1",
          "COMMIT",
          "SELECT * FROM t",
          "SELECT * FROM fired");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "&rewriteBatchedStatements=true",
        "&rewriteBatchedStatements=true&continueBatchOnError=false"
      })
  void batchesGiveTheSameCountsKeysAndRows(String options) throws SQLException {
    assumeFalse(MySqlServer.isMariaDbConnector(), "Connector/J's alone");
    String insert = "INSERT INTO t (mail, name) VALUES (?, ?)";
    try (Twins twins = open(options)) {
      for (String sql :
          List.of(
              insert,
              insert + " ON DUPLICATE KEY UPDATE pay = IFNULL(pay, 0) + 1",
              insert + " ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id), pay = pay + 1",
              "UPDATE t SET pay = pay + LENGTH(?), name = ?")) {
        for (String name : List.of("fits", "does not fit")) {
          String tag = Integer.toString((sql + name).hashCode(), 36);
          assertThat(batch(twins.encrypted(), sql, tag, name))
              .as(sql)
              .isEqualTo(batch(twins.plain(), sql, tag, name));
          // A failed INSERT of many rows may use up fewer ids, so both sides start afresh.
          twins.run(
              "SELECT mail, name, pay FROM t",
              "DELETE FROM t WHERE id > 2",
              "ALTER TABLE t AUTO_INCREMENT = 3");
        }
      }
    }
  }

  private static List<String> batch(Connection connection, String sql, String tag, String thirdName)
      throws SQLException {
    List<String> seen = new ArrayList<>();
    try (PreparedStatement statement =
        connection.prepareStatement(sql, java.sql.Statement.RETURN_GENERATED_KEYS)) {
      for (int i = 0; i < 5; i++) {
        statement.setString(1, i == 1 && sql.contains("DUPLICATE") ? "a" : tag + i);
        statement.setString(2, i == 2 ? thirdName : "n" + i);
        statement.addBatch();
      }
      try {
        seen.add(Arrays.toString(statement.executeBatch()));
      } catch (BatchUpdateException e) {
        seen.add(e.getErrorCode() + Arrays.toString(e.getUpdateCounts()));
        if (connection.getMetaData().getURL().contains("rewriteBatchedStatements")) {
          // Connector/J's keys for a failed string of statements are those of no row.
          return seen;
        }
      }
      for (ResultSet keys = statement.getGeneratedKeys(); keys.next(); ) {
        seen.add(keys.getString(1));
      }
    }
    return seen;
  }
}
