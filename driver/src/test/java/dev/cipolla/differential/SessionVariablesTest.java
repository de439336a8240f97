package dev.cipolla.differential;

import dev.cipolla.testkit.MySqlServer;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each session variable that changes a result is followed or refused, however it was set. */
class SessionVariablesTest extends TwinsSuite {

  @BeforeAll
  void load() throws SQLException {
    open("tables: {t: {day: [order], note: [], x: []}, stamps: {at: []}}", "Quillfeather");
    twins.run(
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, day DATE, note TEXT, x DOUBLE)",
        "INSERT INTO t (day, note, x) VALUES ('2021-01-03', 'Quillfeather 2', 1), ('2024-12-30', 'Quillfeather 1', 2), ('2023-01-01', 'b', 3)",
        "CREATE PROCEDURE weeks(n INT) SET default_week_format = n");
  }

  private static final String WEEKS =
      "SELECT WEEK(day), EXTRACT(WEEK FROM day), YEARWEEK(day), WEEK(day, 0) FROM t";

  private void under(String variable, String value, Runnable checks) {
    twins.run("SET " + variable + " = " + value);
    try {
      checks.run();
    } finally {
      twins.run("SET " + variable + " = DEFAULT");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET default_week_format = #",
        "set @@Default_Week_Format := #",
        "SET @a = 1, LOCAL `default_week_format` = #",
        "/*!40101 SET @@session.default_week_format = # */",
        "CALL weeks(#)"
      })
  void theWeekMode(String set) {
    for (int mode = 7; mode >= 0; mode--) {
      twins.run(set.replace("#", "" + mode), WEEKS, "SELECT id FROM t WHERE WEEK(day) = 1");
    }
  }

  @Test
  void rereadingLeavesTheCountersAlone() {
    twins.run(
        "SET default_week_format = 0",
        "SELECT ROW_COUNT()",
        "CALL weeks(99)",
        "SELECT @@warning_count",
        "CALL weeks(0)");
  }

  @Test
  void theLimitOnRecursion() {
    String count =
        "WITH RECURSIVE r (n) AS (SELECT CAST(x AS SIGNED) FROM t WHERE id = 1 UNION ALL SELECT n + 1 FROM r WHERE n < %d) SELECT COUNT(*) FROM r";
    String variable =
        MySqlServer.isMariaDb() ? "max_recursive_iterations" : "cte_max_recursion_depth";
    under(
        variable,
        "5",
        () ->
            twins.run(
                count.formatted(5),
                "mysql error: " + count.formatted(6),
                "mysql error: " + count.formatted(9)));
    under(variable, "2000", () -> twins.same(count.formatted(1500)));
  }

  @Test
  void theSortLength() {
    twins.same("SELECT id FROM t ORDER BY CONCAT(note, REPEAT('x', 2000)), id");
    twins.refused("SELECT id FROM t ORDER BY CONCAT(REPEAT('x', 2000), note), id");
    under(
        "max_sort_length",
        "9000",
        () -> twins.same("SELECT id FROM t ORDER BY CONCAT(REPEAT('x', 2000), note), id"));
  }

  @Test
  void thoseThatAreFollowed() {
    under("div_precision_increment", "9", () -> twins.same("SELECT DAY(day) / 7 FROM t"));
    under(
        "timestamp",
        "1700000000",
        () ->
            twins.same(
                "SELECT DATEDIFF(NOW(), day), UNIX_TIMESTAMP() - x, TIMESTAMPDIFF(SECOND, day, UTC_TIMESTAMP()) FROM t"));
    under(
        "group_concat_max_len",
        "5",
        () -> twins.same("SELECT GROUP_CONCAT(note ORDER BY id) FROM t"));
  }

  @Test
  void thoseThatAreRefused() {
    under(
        "sql_auto_is_null",
        "1",
        () -> {
          twins.refused("DELETE FROM t WHERE id IS NULL");
          twins.same("SELECT id FROM t WHERE day IS NULL");
        });
    under("lc_time_names", "'de_DE'", () -> twins.refused("SELECT MONTHNAME(day) FROM t"));
    twins.same("SELECT AES_ENCRYPT(note, 'key') FROM t");
    String withVector = "SELECT AES_ENCRYPT(note, 'key', '0123456789abcdefg') FROM t";
    if (!MySqlServer.isMariaDb()) {
      under("block_encryption_mode", "'aes-256-cbc'", () -> twins.same(withVector));
      under("block_encryption_mode", "'aes-128-ofb'", () -> twins.refused(withVector));
    }
    twins.run("CREATE TABLE stamps (at TIMESTAMP NOT NULL)");
    under(
        "explicit_defaults_for_timestamp",
        "0",
        () -> twins.refused("INSERT INTO stamps VALUES (NULL)"));
    if (MySqlServer.isMariaDb()) {
      under(
          "default_regex_flags",
          "'EXTENDED'",
          () -> twins.refused("SELECT note REGEXP 'r 1' FROM t"));
      under("check_constraint_checks", "0", () -> twins.refused("UPDATE t SET x = 1"));
    } else {
      under(
          "windowing_use_high_precision",
          "0",
          () -> twins.refused("SELECT SUM(x) OVER (ORDER BY id) FROM t"));
      under(
          "default_collation_for_utf8mb4",
          "utf8mb4_general_ci",
          () -> twins.refused("SELECT note FROM t"));
    }
  }

  @Test
  void aFunctionOrTriggerMaySetOne() {
    twins.run(
        "CREATE FUNCTION use_weeks(n INT) RETURNS INT NO SQL BEGIN SET default_week_format = n; RETURN n; END",
        WEEKS,
        "SELECT use_weeks(3)",
        WEEKS,
        "DROP FUNCTION use_weeks",
        "CREATE TRIGGER on_change AFTER UPDATE ON t FOR EACH ROW CALL weeks(0)",
        WEEKS,
        "UPDATE t SET x = 1 WHERE id = 1",
        WEEKS,
        "DROP TRIGGER on_change",
        "CREATE TRIGGER on_change AFTER UPDATE ON t FOR EACH ROW SET time_zone = '+05:00'",
        "CREATE PROCEDURE seconds() BEGIN UPDATE t SET x = 1 WHERE id = 1; SELECT UNIX_TIMESTAMP(day) AS s FROM t; END",
        "CALL seconds()",
        "DROP TRIGGER on_change",
        "SET time_zone = DEFAULT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"character_set_client", "character_set_results"})
  void recodedTextIsRefused(String variable) {
    twins.run("SET @before = @@" + variable, "SET " + variable + " = latin1");
    twins.refused("SELECT note FROM t");
    twins.run("SET " + variable + " = @before", "SELECT note FROM t");
  }
}
