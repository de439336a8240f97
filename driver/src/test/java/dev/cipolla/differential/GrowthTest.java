package dev.cipolla.differential;

import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Planning counts its steps, and refuses a statement that takes five million. Each of these is long
 * enough to pass that if the work doubled with each level.
 */
class GrowthTest extends TwinsSuite {

  @BeforeAll
  void load() throws SQLException {
    open("tables: {t: {a: [eq, order], b: []}}", "Zanzibar");
    twins.run(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b VARCHAR(20), p INT, KEY (a))",
        "INSERT INTO t VALUES (1, 1, 'Zanzibar', 5), (2, 20, 'y', 6)");
  }

  private static String repeated(int count, String separator, IntFunction<String> part) {
    return String.join(separator, IntStream.range(0, count).mapToObj(part).toList());
  }

  private static String nested(int depth, String template, String innermost) {
    String sql = innermost;
    for (int i = 0; i < depth; i++) {
      sql = template.replace("#", sql);
    }
    return sql;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# + 1",
        "1 + (#)",
        "# - 1",
        "ABS(#) + 1",
        "CASE WHEN # > 5 THEN 7 ELSE a END",
        "CASE WHEN a > 5 THEN 1 ELSE # END + 1",
        "((#) = 1)",
        "((#) IN (1, 2))",
        "((#) BETWEEN 1 AND 2)",
        "((#) IS NULL)",
        "IF(#, a, 0)",
        "(NOT (#) > 0 OR a = 1)"
      })
  void nestedExpressions(String template) {
    String sql = nested(40, template, "a");
    twins.same("SELECT CAST(" + sql + " AS SIGNED) AS x FROM t");
    twins.same("SELECT id FROM t WHERE (" + sql + ") > 0 ORDER BY " + sql + ", id");
    twins.run("START TRANSACTION", "UPDATE t SET a = " + sql, "SELECT a FROM t", "ROLLBACK");
  }

  @Test
  void aLongSum() {
    twins.same("SELECT a" + " + 1".repeat(400) + " AS x FROM t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a + 1 AS a FROM #",
        "SELECT a + 1 AS a FROM # WHERE a > 0",
        "SELECT MAX(a) AS a FROM #",
        "SELECT DISTINCT a + 1 AS a FROM #",
        "SELECT a FROM # ORDER BY a LIMIT 5",
        "SELECT CASE WHEN a > 0 THEN a + 1 ELSE a END AS a FROM # LIMIT 9",
        "SELECT a + a AS a FROM # LIMIT 9",
        "SELECT t.a FROM # LEFT JOIN t ON t.a = q.a",
        "SELECT a FROM # UNION SELECT 3"
      })
  void nestedQueriesChainedTablesAndViewsOnViews(String template) {
    twins.same(
        "SELECT CAST(a AS SIGNED) AS a FROM ("
            + nested(28, template.replace("#", "(#) q"), "SELECT a FROM t")
            + ") q WHERE a > 0");
    twins.same(
        "WITH w0 AS (SELECT a FROM t), "
            + repeated(
                28,
                ", ",
                i -> "w" + (i + 1) + " AS (" + template.replace("#", "w" + i + " q") + ")")
            + " SELECT CAST(a AS SIGNED) AS a FROM w28");
  }

  @Test
  void viewsOnViews() {
    twins.same("CREATE VIEW v0 AS SELECT a FROM t");
    for (int i = 1; i <= 30; i++) {
      twins.same("CREATE VIEW v" + i + " AS SELECT a + 1 AS a FROM v" + (i - 1));
    }
    twins.same("SELECT a FROM v30 WHERE a > 31");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "p"})
  void aColumnThatEachLevelUsesTwice(String column) {
    twins.same(
        nested(
            45,
            "SELECT x + x AS x FROM (#) q WHERE x > 0 LIMIT 9",
            "SELECT " + column + " AS x FROM t"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM t WHERE a = (#) LIMIT 1",
        "SELECT MAX(a) FROM t WHERE a <= (#)",
        "SELECT (#) + 1 AS x FROM t WHERE id = 1"
      })
  void nestedSubqueries(String template) {
    twins.same(nested(24, template, "SELECT a FROM t WHERE id = 1"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(# OR a = 20)",
        "((#) OR (b = 'z'))",
        "(# AND a < 9)",
        "((#) AND (b <> 'z'))",
        "(a = 7 OR #)",
        "(a < 9 AND (#))"
      })
  void conditionsInAThousandParentheses(String template) {
    twins.same("SELECT id FROM t WHERE " + nested(1200, template, "b = 'Zanzibar'"));
  }

  @Test
  void aThousandBranches() {
    twins.same(
        repeated(
            1000,
            " UNION ALL ",
            i -> "SELECT id, a, b, " + i + " AS n FROM t WHERE a > " + i % 30));
    twins.same(
        "SELECT t.id FROM t JOIN ("
            + repeated(1000, " UNION ALL ", i -> "SELECT " + i + " AS n")
            + ") q ON q.n = t.a");
  }
}
