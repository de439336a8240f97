package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Large statements work, and endless ones are refused rather than overflowing the stack or the
 * heap.
 */
class LimitsTest {
  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins = new Twins("tables: {t: {id: [eq], a: [order], b: []}}", "", List.of("Zanzibar"));
    twins.run(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b VARCHAR(60))",
        "INSERT INTO t VALUES (-1, 1, 'x'), (-2, 2, 'y')");
  }

  @AfterAll
  static void drop() throws SQLException {
    if (twins != null) {
      twins.close();
    }
  }

  private static String repeated(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }

  @Test
  void aMegabyteOfRowsIsInsertedWhollyOrNotAtAll() {
    String rows =
        repeated(
            20_000, ", ", i -> "(" + i + ", " + i + ", 'Zanzibar is a long way from " + i + "')");
    twins.sameError("INSERT INTO t VALUES " + rows + ", (0, 0, 'again')");
    twins.run(
        "SELECT COUNT(*) FROM t",
        "INSERT INTO t VALUES " + rows,
        "SELECT COUNT(*), SUM(a), MAX(b) FROM t",
        "DELETE FROM t WHERE a > 2 OR a = 0",
        "DELETE FROM t WHERE id > 0");
  }

  @Test
  void anEndlessStatementIsRefused() {
    twins.refused("DELETE FROM t WHERE a IN (" + "1,".repeat(5_000_000) + "2)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a = ", "b = "})
  void longChainsOfConditionsWork(String comparison) {
    twins.run("SELECT id FROM t WHERE " + repeated(5000, " OR ", i -> comparison + "'" + i + "'"));
  }

  @Test
  void deepExpressionsAndQueriesWork() {
    twins.run(
        "SELECT "
            + repeated(400, " + ", i -> "a")
            + " AS x FROM t WHERE "
            + "(a + ".repeat(100)
            + "1"
            + ")".repeat(100)
            + " > 0",
        "SELECT id FROM t WHERE id IN (".repeat(25)
            + "SELECT id FROM t WHERE b = 'x'"
            + ")".repeat(25),
        repeated(300, " UNION ", i -> "SELECT a + " + i + " AS x FROM t"));
  }

  @Test
  void statementsThatDoubleAtEachLevelAreRefused() {
    twins.refused(
        "WITH w0 AS (SELECT a FROM t), "
            + repeated(
                40, ", ", i -> "w" + (i + 1) + " AS (SELECT x.a FROM w" + i + " x, w" + i + " y)")
            + " SELECT * FROM w40");
  }
}
