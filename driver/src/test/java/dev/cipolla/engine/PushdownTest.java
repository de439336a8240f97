package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.differential.Twins;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.plan.Plan;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the onions allow is done by the server, through its indexes. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class PushdownTest {
  private static final int ROWS = 3000;
  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins =
        new Twins(
            """
        tables:
          big: {id: [eq, order], kind: [eq], amount: [order], word: [eq, order], text: [search], other: []}
          small: {"*": [eq]}
        """,
            "",
            List.of("w998", "text 1234", "t 1234", "2990.001", "2999.5"));
    twins.run(
        "CREATE TABLE small (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE)",
        "CREATE TABLE big (id INT PRIMARY KEY, kind INT, amount DECIMAL(8,2), word VARCHAR(30), text VARCHAR(30), other INT,"
            + " KEY (kind, amount), KEY (amount), KEY (word), FOREIGN KEY (kind) REFERENCES small (id))",
        values("small", 500, i -> i + ", 'n" + i + "'"),
        values(
            "big",
            ROWS,
            i -> "%1$s, %2$s, %1$s.5, 'w%1$s', 'text %1$s', %1$s".formatted(i, i % 500)));
    try (Statement statement = twins.encrypted().createStatement()) {
      statement.execute("ANALYZE TABLE big");
      statement.execute("ANALYZE TABLE small");
    }
  }

  private static String values(String table, int count, IntFunction<String> row) {
    return IntStream.range(0, count)
        .mapToObj(row)
        .collect(Collectors.joining("), (", "INSERT INTO " + table + " VALUES (", ")"));
  }

  @AfterAll
  static void drop() throws SQLException {
    if (twins != null) {
      twins.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM big WHERE id = 7",
        "SELECT * FROM big WHERE id BETWEEN 7 AND 9",
        "SELECT * FROM big WHERE id IN (7, 8, 9.5)",
        "SELECT * FROM big WHERE amount = 7.5",
        "SELECT * FROM big WHERE amount > 2990.001",
        "SELECT * FROM big WHERE kind = 7 AND amount < 600",
        "SELECT * FROM big WHERE word = 'W7'",
        "SELECT * FROM big WHERE word >= 'w998'",
        "SELECT * FROM big WHERE kind = 7 AND other + 1 > 600",
        "SELECT * FROM big ORDER BY amount DESC LIMIT 3",
        "SELECT MAX(amount) FROM big",
        "SELECT b.id FROM big b JOIN small s ON s.id = b.kind WHERE s.name = 'n7'",
        "SELECT id FROM big WHERE kind IN (SELECT id FROM small WHERE name = 'n7')",
        "SELECT * FROM (SELECT id, word FROM big UNION ALL SELECT id, name FROM small) u WHERE id = 7",
        "UPDATE big SET other = other + 1 WHERE id = 7",
        "DELETE FROM big WHERE amount = 11.5"
      })
  void aSelectiveStatementReadsFewRows(String sql) throws SQLException {
    long before = status("Handler_read%");
    twins.run(sql);
    assertThat(status("Handler_read%") - before).isLessThan(200);
  }

  @Test
  void theBloomFilterKeepsMostRowsOnTheServer() throws SQLException {
    long before = status("Bytes_sent");
    twins.run("SELECT * FROM big WHERE text LIKE '%t 1234%'");
    assertThat(status("Bytes_sent") - before).isLessThan(ROWS * 2);
  }

  private static long status(String pattern) throws SQLException {
    long total = 0;
    try (Statement statement = twins.encrypted().createStatement();
        ResultSet rows = statement.executeQuery("SHOW SESSION STATUS LIKE '" + pattern + "'")) {
      while (rows.next()) {
        total += rows.getLong(2);
      }
    }
    return total;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT kind, COUNT(*), MIN(amount) FROM big GROUP BY kind HAVING COUNT(*) > 1 ORDER BY MIN(amount) LIMIT 5",
        "SELECT DISTINCT word FROM big WHERE other IS NOT NULL",
        "SELECT s.name, COUNT(b.id) FROM small s LEFT JOIN big b ON b.kind = s.id AND b.amount > 5 GROUP BY s.id",
        "SELECT id FROM big b WHERE amount = (SELECT MAX(amount) FROM big WHERE kind = b.kind)",
        "UPDATE big SET amount = 5, other = NULL WHERE id = 5",
        "UPDATE big SET kind = 1, other = NULL WHERE word = 'w5'"
      })
  void nothingIsLeftToTheDriver(String sql) throws SQLException {
    assertThat(describe(sql).driver()).isEmpty();
    twins.run(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT id FROM big WHERE other = 1|big.other: eq",
        "SELECT id FROM big ORDER BY kind|big.kind: order",
        "SELECT id FROM big WHERE other BETWEEN 1 AND 5|big.other: buckets(WIDTH)",
        "SELECT id FROM big WHERE other + 1 > 5|big.other: buckets(WIDTH)",
        "SELECT id FROM small WHERE name > 'a'|small.name: order",
        "SELECT SUM(amount) FROM big|big.amount: sum",
        "SELECT 1 FROM small WHERE name LIKE '%abc%'|small.name: search",
        "SELECT 1 FROM big JOIN small ON word = name|joins: [big.word, small.name]"
      })
  void aHintNamesThePolicyWord(String sql, String hint) throws SQLException {
    assertThat(describe(sql).hints()).containsExactly(hint);
  }

  @Test
  void fetchingAWholeTableWarns() throws SQLException {
    try (Statement statement = twins.encrypted().createStatement()) {
      statement.executeQuery("SELECT id FROM big WHERE other = 1").close();
      assertThat(statement.getWarnings().getMessage()).contains("all of the table big");
      statement.executeQuery("SELECT id FROM big WHERE kind = 1 AND other = 1").close();
      assertThat((Object) statement.getWarnings()).isNull();
    }
  }

  @Test
  void aGroupingKeyMayRepeatItsPlaceholders() {
    String sql = "SELECT kind % ?, COUNT(*) FROM big GROUP BY kind % ? ORDER BY big.kind % ?";
    twins.same(sql, 2, 2, 2);
    twins.same(sql, 3, 3, 3);
    twins.run("SET sql_mode = 'ONLY_FULL_GROUP_BY'");
    twins.sameError(sql, 2, 3, 3);
    twins.run("SET sql_mode = DEFAULT");
    twins.same("SELECT DISTINCT LEFT(word, ?) FROM big ORDER BY LEFT(word, ?)", 2, 2);
    twins.same(
        "SELECT LEFT(word, ?), MAX(id) + ? FROM big GROUP BY LEFT(word, ?) ORDER BY 2", 2, 5, 2);
    twins.same("SELECT id DIV ? AS k, COUNT(*) FROM big GROUP BY k ORDER BY id DIV ?", 1000, 1000);
  }

  @Test
  void longListsWork() {
    twins.run(
        IntStream.range(0, 10_000)
            .mapToObj(Integer::toString)
            .collect(
                Collectors.joining(
                    ", ",
                    "SELECT COUNT(*), SUM(other) FROM big WHERE id < 2500 AND kind IN (",
                    ")")));
  }

  private static Plan.Explanation describe(String sql) throws SQLException {
    Session session = Connections.session(twins.encrypted());
    return session.describe(session.prepare(sql), List.of()).plan();
  }
}
