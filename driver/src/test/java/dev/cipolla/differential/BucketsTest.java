package dev.cipolla.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.Sql;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag(OnMariaDb.CONNECTOR_J)
class BucketsTest {
  private static final String POLICY =
      """
      tables:
        t: {pay: [buckets(100)], at: [buckets(1 month)], seen: [buckets(1 day)], size: [eq, buckets(10)], rough: [order(50)]}
      """;

  private static Twins twins;

  @BeforeAll
  static void fill() throws SQLException {
    twins = new Twins(POLICY, "", List.of());
    twins.run(
        "SET time_zone = '+05:30'",
        "CREATE TABLE t (id INT PRIMARY KEY, pay DECIMAL(12,2), at DATE, seen TIMESTAMP NULL, size INT, rough INT, KEY (pay), KEY (size), KEY (rough))",
        IntStream.range(0, 1000)
            .mapToObj(
                i ->
                    "(%1$d, %1$d * 10, DATE '2020-01-01' + INTERVAL %1$d DAY, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL %1$d HOUR, %1$d, %1$d - 500)"
                        .formatted(i))
            .collect(
                Collectors.joining(
                    ", ", "INSERT INTO t VALUES (-1, NULL, NULL, NULL, NULL, NULL), ", "")));
  }

  @AfterAll
  static void close() throws SQLException {
    twins.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT id FROM t WHERE pay BETWEEN 1050 AND 1349.99 | 40
      SELECT id FROM t WHERE pay >= 1000 AND id > 0 AND pay < 1300 | 30
      SELECT id FROM t WHERE 1000 <= pay AND 1300 >= pay | 40
      SELECT id FROM t WHERE pay > 9705 | 30
      SELECT id FROM t WHERE pay < 205 | 30
      SELECT id FROM t WHERE NOT pay <= 9900 | 10
      SELECT id FROM t WHERE pay NOT BETWEEN 150 AND 9850 | 40
      SELECT id FROM t WHERE (pay > 110 AND pay < 190) OR (pay > 510 AND pay < 590) | 20
      SELECT id FROM t WHERE pay > 500 AND pay < 100 | 0
      SELECT id FROM t WHERE pay > NULL | 0
      SELECT id FROM t WHERE pay > 1e30 | 0
      SELECT id FROM t WHERE pay = 120 | 10
      SELECT id FROM t WHERE pay IN (120, 999, 1e40) | 20
      SELECT id FROM t WHERE pay * 12 BETWEEN 1300 AND 2000 | 10
      SELECT id FROM t WHERE at >= '2021-02-01' AND at < '2021-03-01' | 28
      SELECT id FROM t WHERE YEAR(at) = 2021 | 396
      SELECT id FROM t WHERE seen BETWEEN '2024-01-05 12:00' AND '2024-01-06 12:00' | 48
      SELECT id FROM t WHERE size = 17 | 1
      SELECT COUNT(*) FROM t WHERE size BETWEEN 17 AND 21 | 20
      SELECT id FROM t WHERE rough > 420 | 100
      SELECT id FROM t WHERE rough BETWEEN -10 AND 10 | 100
      SELECT MAX(rough) FROM t | 300
      SELECT id FROM t ORDER BY rough DESC LIMIT 3 | 300
      """)
  void aRangeFetchesNoMoreThanItsEdgeBucketsInVain(String sql, int most) throws Exception {
    twins.same(sql);
    try (Statement statement = twins.encrypted().createStatement()) {
      long before = rowsSent(statement);
      statement.executeQuery(sql).close();
      long sent = rowsSent(statement) - before;
      // An open range also asks which of the 100 buckets are occupied, once for each end.
      long asked = sql.matches(".*(9705|205|9900)") ? 100 : sql.contains("NOT BETWEEN") ? 200 : 0;
      assertThat(sent - 1 - asked).isLessThanOrEqualTo(most);
    }
  }

  private static long rowsSent(Statement statement) throws SQLException {
    String sql =
        MySqlServer.isMariaDb()
            ? "SELECT variable_value FROM information_schema.session_status WHERE variable_name = 'ROWS_SENT'"
            : "SELECT SUM(sum_rows_sent) FROM performance_schema.events_statements_summary_by_thread_by_event_name WHERE thread_id = PS_CURRENT_THREAD_ID()";
    return Long.parseLong(
        Sql.column(Connections.session(statement.getConnection()).raw(), sql).get(0));
  }

  @Test
  void writesByARangeChangeTheSameRows() {
    twins.run(
        "START TRANSACTION",
        "UPDATE t SET size = -size WHERE pay > 9705",
        "DELETE FROM t WHERE at BETWEEN '2020-02-10' AND '2020-03-03'",
        "SELECT * FROM t",
        "ROLLBACK",
        "UPDATE t SET seen = seen WHERE pay < 55");
  }

  @Test
  void aWidthMustSuitItsColumn() {
    assertThatThrownBy(
            () -> {
              try (Twins other = new Twins("tables: {u: {d: [buckets(30)]}}", "", List.of())) {
                other.encrypted().createStatement().execute("CREATE TABLE u (d DATE)");
              }
            })
        .hasMessageContaining("'buckets(30)' on the DATE column u.d")
        .hasMessageContaining("1 month");
  }
}
