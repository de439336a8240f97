package dev.cipolla.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dates with a zero month or day. The functions' edge values are in MySqlSemanticsTest. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class ZeroDatesTest {
  private static Twins open(String onions, String options) throws SQLException {
    Twins twins =
        new Twins(
            "tables: {t: {d: %1$s, at: %1$s, ts: %1$s, extra: %1$s}}".formatted(onions),
            options,
            List.of("2031-07"));
    twins.run(
        "SET sql_mode = '', time_zone = '+02:00'",
        "CREATE TABLE t (id INT PRIMARY KEY, d DATE NOT NULL DEFAULT '0000-00-00', at DATETIME(2) DEFAULT 0,"
            + " ts TIMESTAMP NOT NULL DEFAULT '0000-00-00 00:00:00', open DATE NOT NULL, KEY (d))",
        "INSERT INTO t (id) VALUES (1)",
        """
        INSERT INTO t VALUES (2, '2031-07-00', '2031-00-00', 0, '2020-01-00'), (3, '2031-06-30', '2030-12-31 23:59:59.99', '2031-07-01', 0),
          (4, '2031-07-01', '2031-01-01', '1970-01-02', '2020-01-01'), (5, '2031-00-09', NULL, 0, 0), (6, '0000-01-01', '0000-00-00', 0, 0),
          (7, '2031-02-30', '2031-01-00', '1960-01-01', 0), (8, '2031-08-00', '0000-00-07', 0, 0), (9, '2031-07-31', 0, 0, 0)""");
    return twins;
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "[eq]", "[order]", "[eq, order]"})
  void areStoredComparedAndSorted(String onions) throws SQLException {
    try (Twins twins = open(onions, "")) {
      for (String column : List.of("d", "at", "ts")) {
        for (String test :
            List.of(
                "= '0000-00-00'",
                "<> '0000-00-00 00:00:00'",
                "> 0",
                "< '1965-01-01'",
                ">= '1965-01-01'",
                "= '2031-07-00'",
                "<= '2031-00-09'",
                "> '2031-06-30 12:00:00'",
                "> '2031-07-00 12:00:00'",
                "IN ('0000-00-00', '2031-01-00')",
                "BETWEEN '2031-00-00' AND '2031-07-00'",
                "IS NULL",
                "IS NOT NULL",
                "= open",
                "LIKE '0000%'")) {
          twins.same("SELECT id FROM t WHERE " + column + " " + test + " ORDER BY id");
        }
        twins.run(
            "SELECT id, CONCAT(%1$s), %1$s IS NULL FROM t ORDER BY %1$s, id".formatted(column),
            "SELECT CONCAT(MIN(%1$s)), CONCAT(MAX(%1$s)), COUNT(DISTINCT %1$s) FROM t WHERE id < 9"
                .formatted(column),
            "SELECT CONCAT(%1$s), COUNT(*) FROM t GROUP BY %1$s ORDER BY %1$s".formatted(column),
            "SELECT id FROM t WHERE YEAR(%1$s) = 2031 OR YEAR(%1$s) < 1 ORDER BY id"
                .formatted(column),
            "SELECT id FROM t WHERE YEAR(%1$s) = 2031 ORDER BY id".formatted(column));
      }
      twins.run(
          "SELECT id FROM t WHERE open IS NULL OR at = '2031-01-01' ORDER BY id",
          "SELECT id FROM t WHERE NOT (d IS NULL) ORDER BY id",
          "SELECT id FROM t WHERE ISNULL(d) ORDER BY id",
          "SELECT id FROM (SELECT id, d FROM t) x WHERE d IS NULL ORDER BY id",
          "SELECT a.id FROM t a LEFT JOIN t b ON b.id = a.id + 1 WHERE b.d IS NULL ORDER BY 1",
          "SELECT a.id FROM t a JOIN t b ON b.id = a.id AND b.d IS NULL ORDER BY 1",
          "SELECT a.id, b.id FROM t a LEFT JOIN t b ON b.id = a.id AND b.d IS NULL ORDER BY 1",
          "SELECT COUNT(*) FROM (SELECT id, d FROM t HAVING d IS NULL) x",
          "ALTER TABLE t ADD extra DATETIME NOT NULL",
          "UPDATE t SET at = NULL, extra = d WHERE at = '0000-00-00'",
          "UPDATE t SET d = NULL, at = open WHERE id = 2",
          "ALTER TABLE t MODIFY d DATETIME NOT NULL",
          "DELETE FROM t WHERE d < '2000-01-01' AND id > 5",
          "SELECT id, CONCAT_WS('|', d, at, ts, extra) FROM t ORDER BY id",
          "SELECT column_name, column_default FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 't' ORDER BY 1");
    }
  }

  @Test
  void areErrorsWhereTheModeSaysSo() throws SQLException {
    try (Twins twins = open("[eq, order]", "")) {
      twins.run(
          "error: CREATE TABLE u (d DATE DEFAULT 'soon')",
          "error: ALTER TABLE t ADD extra DATE DEFAULT '2031-02-30'",
          "SET sql_mode = 'TRADITIONAL'",
          "error: INSERT INTO t VALUES (10, '0000-00-00', NULL, NOW(), NOW())",
          "error: UPDATE t SET d = '2031-07-00' WHERE id = 3",
          "error: ALTER TABLE t ADD extra DATE DEFAULT '0000-00-00'",
          "UPDATE t SET open = '2020-01-01' WHERE d = 0",
          "UPDATE t SET at = '2020-01-01' WHERE d < '1000-01-01'",
          "INSERT IGNORE INTO t VALUES (10, '2031-07-00', 0, 0, 0)",
          "SELECT id, CONCAT_WS('|', d, at, ts) FROM t ORDER BY id");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EXCEPTION",
        "CONVERT_TO_NULL",
        "ROUND",
        "CONVERT_TO_NULL&useServerPrepStmts=true"
      })
  void areReadAsTheWrappedDriverReadsThem(String behavior) throws SQLException {
    try (Twins twins = open("[order]", "&zeroDateTimeBehavior=" + behavior)) {
      assertEquals(
          String.join("\n", read(twins.plain())), String.join("\n", read(twins.encrypted())));
      twins.same("SELECT id FROM t WHERE d = ? OR at > ? ORDER BY id", "0000-00-00", "2031-00-00");
      twins.same(
          "INSERT INTO t VALUES (20, ?, ?, ?, ?)", "2031-07-00", "0000-00-00 00:00:00", 0, 0);
    }
  }

  private static List<String> read(Connection connection) throws SQLException {
    List<String> seen = new ArrayList<>();
    try (ResultSet rows =
        connection
            .prepareStatement("SELECT d, at, ts, YEAR(d) FROM t WHERE id < 3 ORDER BY id")
            .executeQuery()) {
      while (rows.next()) {
        for (int i = 1; i <= 4; i++) {
          int column = i;
          List<Callable<Object>> getters =
              List.of(
                  () -> rows.getObject(column),
                  () -> rows.getString(column),
                  () -> rows.getDate(column),
                  () -> rows.getTimestamp(column),
                  () -> rows.getObject(column, LocalDate.class),
                  () -> rows.getObject(column, LocalDateTime.class));
          seen.add(
              getters.stream()
                  .limit(MySqlServer.isMariaDbConnector() ? 1 : i == 4 ? 2 : 6)
                  .map(getter -> attempt(getter, rows))
                  .toList()
                  .toString());
        }
      }
    }
    return seen;
  }

  private static String attempt(Callable<Object> getter, ResultSet rows) {
    try {
      return getter.call() + (rows.wasNull() ? " was null" : "");
    } catch (Exception e) {
      return "fails";
    }
  }
}
