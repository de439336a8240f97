package dev.cipolla.differential;

import dev.cipolla.testkit.MySqlServer;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers with more digits than a double, and times with more decimals than their column. */
class LongNumbersTest extends TwinsSuite {

  @BeforeAll
  void load() throws SQLException {
    open(
        "tables: {t: {d: [eq, order], r: [], k: [order], b: [eq, order], s: [], at: [order], keyed: [order], e: [eq], f: [], tx: []}, sizes: {size: [eq]}}",
        "89490200001234567891");
    twins.run(
        "CREATE TABLE t (id INT PRIMARY KEY, d DECIMAL(20,0), r DECIMAL(20,0), k DECIMAL(20,0), b BIGINT, s VARCHAR(30), at DATETIME, keyed DATETIME, e ENUM('5', '1'), f FLOAT(5,2), tx TEXT, n INT DEFAULT 0, plain DATETIME, KEY (plain), KEY (k), KEY (keyed))",
        "INSERT INTO t (id, d, b, at, e, f, tx) VALUES (0, 89490200001234567890, 9007199254740992, '2020-01-02 00:00:00', '5', 1.1, 'x'), (1, 89490200001234567891, 9007199254740993, '2020-01-02 00:00:01', '1', 2.25, '1'), (2, 89490200001234567892, 9007199254740994, '2020-01-02 00:00:02', '1', 3, '2')",
        "UPDATE t SET r = d, k = d, s = d, keyed = at");
  }

  private static final String LONG = "89490200001234567891";

  private void same(String condition, String value) {
    twins.same("SELECT id FROM t WHERE " + condition.replace("?", "'" + value + "'"));
    twins.same(
        "SELECT id FROM t WHERE " + condition,
        Collections.nCopies(condition.split("\\?", -1).length - 1, value).toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# = ?",
        "? = #",
        "# <> ?",
        "# < ?",
        "# <= ?",
        "? < #",
        "NOT # >= ?",
        "# <=> ?",
        "# IN (?)",
        "(#, 1) = (?, 1)",
        "# = CONCAT(?, '.0')",
        "# + 0 = ?",
        "NULLIF(#, ?) IS NULL",
        "CASE # WHEN ? THEN 1 END"
      })
  void oneText(String condition) {
    for (String column : List.of("d", "r", "k")) {
      same(condition.replace("#", column), LONG);
    }
    same(condition.replace("#", "b"), "9007199254740993");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# IN (?, '5')",
        "# NOT IN (?, 5)",
        "# IN (?, id)",
        "# BETWEEN '5' AND ?",
        "# = s"
      })
  void listsAndColumnsMeetAsDoubles(String condition) {
    same(condition.replace("#", "d"), LONG);
    same(condition.replace("#", "r"), LONG);
  }

  @Test
  void rangesAndJoins() {
    same("b IN (?, '5')", "9007199254740993");
    same("b BETWEEN ? AND '9007199254740999'", "9007199254740993");
    same("b IN (?, 5)", "7");
    same("k IN (?, '5')", "7");
    twins.same("SELECT x.id, y.id FROM t x JOIN t y ON x.d = y.s");
    twins.same("SELECT x.id, y.id FROM t x JOIN t y ON x.r < y.s");
    if (!MySqlServer.isMariaDb()) {
      same("d BETWEEN ? AND ?", LONG);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k IN ('#', '5')",
        "k BETWEEN '#' AND '#0'",
        "d = (SELECT '#')",
        "d IN (SELECT s FROM (SELECT s FROM t) q)",
        "EXISTS (SELECT 1 FROM (SELECT s FROM t) q WHERE q.s = t.k)",
        "b = 9007199254740993e0",
        "keyed = '2020-01-02 00:00:00.7'",
        "keyed IN ('2020-01-02 00:00:00.7', '2001-01-01')",
        "keyed NOT BETWEEN '2001-01-01' AND TIMESTAMP '2020-01-02 00:00:00.7'",
        "(keyed, id) = ('2020-01-02 00:00:00.7', 1)",
        "at <= 20200102000000.7",
        "plain = '2020-01-02 00:00:00.7'"
      })
  void aWriteIsRefusedWhereThePlanDecides(String condition) {
    twins.refused("DELETE FROM t WHERE " + condition.replace("#", LONG));
    twins.same("SELECT COUNT(*) FROM t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "at = '2020-01-02 00:00:00.7'",
        "at BETWEEN '2001-01-01' AND '2020-01-02 00:00:00.7'",
        "keyed < '2020-01-02 00:00:01.3'",
        "keyed >= '2020-01-02 00:00:00.7'",
        "keyed = '2020-01-02 00:00:01.000'",
        "d = '#'",
        "d > 0 AND plain <=> NULL",
        "d > 0 AND NOT plain <=> '2020-01-02'"
      })
  void aWriteIsAnsweredWhereItDoesNot(String condition) {
    twins.run(
        "UPDATE t SET n = n + 1 WHERE " + condition.replace("#", LONG), "SELECT id, n FROM t");
  }

  @Test
  void otherQuirksAreFollowedOrRefused() {
    twins.same(
        "SELECT (SELECT e FROM t WHERE id = 0) + 0 AS x, (SELECT e FROM t WHERE id = 0) = 1 AS y");
    twins.same("SELECT MAX(e) = 5, MIN(e) = 1 FROM t");
    twins.same(
        "SELECT id FROM t WHERE 1 IN (SELECT e FROM t WHERE id = 0) AND e = (SELECT e FROM t WHERE id = 1)");
    twins.same("SELECT f = 1.1e0, f = '1.1', f BETWEEN 1.1 AND 1.1 FROM t");
    twins.same("SELECT id FROM t WHERE f = 1.1e0");
    twins.run((MySqlServer.isMariaDb() ? "error: " : "") + "UPDATE t SET n = n WHERE tx = 1");
    twins.refused("UPDATE t SET s = f");
    twins.run("CREATE TABLE sizes (size ENUM('s', 'l'), KEY (size))");
    twins.refused("SELECT MIN(size) FROM sizes");
    twins.refused("DELETE FROM t WHERE at IN (20200102, '2020-01-02 00:00:01')");
    twins.refused(
        "SELECT x.id FROM t x LEFT JOIN t y ON y.id = x.id + 1 WHERE (x.b, y.b) > (0, 0)");
    twins.same("SELECT x.id FROM t x LEFT JOIN t y ON y.id = x.id + 1 WHERE (x.b, x.id) > (0, 0)");
    twins.refused("UPDATE t SET b = DATE(at)");
    twins.refused("SELECT id FROM t WHERE '2020-1-2' IN (at, 5)");
  }

  @Test
  void plainColumnsKeepTheirAnswersInARewrittenStatement() throws SQLException {
    try (Twins prepared =
        new Twins("tables: {t: {pay: []}}", "&useServerPrepStmts=true", List.of("73918460"))) {
      prepared.run(
          "CREATE TABLE t (id INT PRIMARY KEY, pay INT, opens TIME, name VARCHAR(9))",
          "INSERT INTO t VALUES (1, 73918460, '08:30:00', 'banana')",
          "SELECT pay FROM t WHERE opens IN ('08:30:00', '09:00:00')",
          "SELECT REPLACE(RIGHT(x.name, 3), 'a', 'xy') FROM t x JOIN t y ON x.pay = y.pay");
      if (!MySqlServer.isMariaDb()) {
        prepared.refused("DELETE FROM t WHERE opens IN (?, ?)", "08:30:00", "09:00:00");
      }
      prepared.refused("DELETE FROM t WHERE opens = '08:30:00.3'");
    }
  }
}
