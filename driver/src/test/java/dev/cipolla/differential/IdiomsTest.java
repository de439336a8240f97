package dev.cipolla.differential;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that people write, and that the generator does not. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class IdiomsTest {
  private static final String POLICY =
      """
      tables:
        e: {name: [eq, search], pay: [eq, order], hired: [order], mail: [eq], note: [], tag: [eq]}
        d: {title: [eq], budget: [order]}
        n: {a: [eq], b: [], born: []}
        flags: {secret: [eq]}
      """;

  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins = new Twins(POLICY, "", List.of("Quokka", "Wombat"));
    twins.run(
        """
                CREATE TABLE d (id INT PRIMARY KEY, title VARCHAR(20) UNIQUE, budget DECIMAL(10,2))
                CREATE TABLE e (id INT PRIMARY KEY, did INT, boss INT, name VARCHAR(30) NOT NULL, pay DECIMAL(8,2), \
                hired DATE, mail VARCHAR(40) UNIQUE, note TEXT, tag ENUM('a','b'))
                CREATE TABLE n (a INT, b VARCHAR(9), c INT, born DATE NOT NULL)
                CREATE TABLE p (id INT PRIMARY KEY, v VARCHAR(30), m DECIMAL(8,2))
                INSERT INTO d VALUES (1, 'Quokka', 100.5), (2, 'ops', 2000), (3, 'none', NULL)
                INSERT INTO e VALUES (1, 1, NULL, 'Wombat', 900.10, '2020-01-31', 'w@x.io', 'Hello', 'a'), \
                (2, 1, 1, 'ann', 50, '2021-06-15', 'ann@y.io', NULL, 'b'), \
                (3, 2, 1, 'Bob', 50, '2019-12-31', NULL, 'x', NULL), (4, NULL, 2, 'Émile', NULL, NULL, 'e@x.io', '', 'a')
                INSERT INTO n VALUES (1, 'x', 1, 20000101), (1, 'x', 1, 20000101), (NULL, NULL, 3, 20000102)
                INSERT INTO p VALUES (1, 'ann', 50), (2, 'zed', 1)
                """
            .lines()
            .toArray(String[]::new));
  }

  @AfterAll
  static void drop() throws SQLException {
    twins.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE e SET name = note, name = 'x' WHERE id = 2",
        "UPDATE e SET pay = pay * 100000, pay = 1",
        "UPDATE e SET pay = 10000000, pay = 1",
        "INSERT INTO e (id, name) VALUES (2, 'x') ON DUPLICATE KEY UPDATE name = note, name = 'x'"
      })
  void aValueThatIsReplacedMustStillFit(String sql) {
    twins.sameError(sql);
    twins.run("SELECT * FROM e");
  }

  @Test
  void aBooleanKeyUnderRollupHasThePlainClass() {
    twins.run(
        "CREATE TABLE flags (secret BOOLEAN, shown BOOLEAN)",
        "INSERT INTO flags VALUES (TRUE, FALSE), (FALSE, TRUE), (TRUE, TRUE)",
        "SELECT secret, shown, COUNT(*) FROM flags GROUP BY secret, shown WITH ROLLUP",
        "SELECT shown, SUM(secret) FROM flags GROUP BY shown WITH ROLLUP");
  }

  @ParameterizedTest
  @MethodSource("queries")
  void queriesGiveThePlainAnswer(String sql) {
    twins.run(sql);
  }

  static Stream<String> queries() {
    return """
        WITH RECURSIVE c (id, path) AS (SELECT id, CAST(name AS CHAR(200)) FROM e WHERE name = 'wombat' \
        UNION ALL SELECT e.id, CONCAT(path, '/', e.name) FROM e JOIN c ON e.boss = c.id) SELECT * FROM c ORDER BY path
        SELECT title, x.name FROM d LEFT JOIN LATERAL (SELECT name FROM e WHERE did = d.id ORDER BY pay DESC LIMIT 1) x ON TRUE
        SELECT * FROM e JOIN d USING (id)
        SELECT * FROM e NATURAL RIGHT JOIN p
        SELECT name, pay FROM e ORDER BY 2 DESC, 1
        SELECT name AS n, pay * 12 AS annual FROM e HAVING annual > 700 ORDER BY annual
        SELECT DATE_FORMAT(hired, '%Y-%m') AS m, SUM(pay) FROM e GROUP BY 1
        SELECT e.id, e.name, COUNT(b.id) FROM e LEFT JOIN e b ON b.boss = e.id GROUP BY e.id
        SELECT mail, name FROM e WHERE mail IS NOT NULL GROUP BY mail
        SELECT IFNULL(name, 'all') AS who, SUM(pay) FROM e GROUP BY name WITH ROLLUP
        SELECT name, PERCENT_RANK() OVER w, CUME_DIST() OVER w, NTH_VALUE(name, 2) OVER w FROM e WINDOW w AS (ORDER BY id)
        SELECT SUM(pay) OVER (ORDER BY hired RANGE INTERVAL 1 YEAR PRECEDING) s FROM e
        SELECT did, SUM(pay) / SUM(SUM(pay)) OVER () AS share FROM e GROUP BY did
        SELECT name FROM e WHERE LOWER(name) LIKE CONCAT('%', LOWER('WOMBAT'), '%')
        SELECT name FROM e WHERE BINARY name = 'Bob' OR name = 'ANN' COLLATE utf8mb4_bin
        SELECT name FROM e WHERE name = N'Émile' OR pay = 0x32 OR name = x'616e6e'
        SELECT name FROM e WHERE hired > 20200101 AND hired <= CURDATE() - INTERVAL 1 DAY
        SELECT tag + 0, CONCAT(tag), tag = 1 FROM e ORDER BY tag, id
        SELECT name FROM e WHERE (did, pay) IN (SELECT did, MAX(pay) FROM e GROUP BY did)
        SELECT v FROM p WHERE NOT EXISTS (SELECT 1 FROM e WHERE e.name = p.v)
        SELECT name FROM e UNION SELECT 'Quokka' UNION SELECT pay FROM e
        SELECT * FROM e LIMIT 18446744073709551615 OFFSET 1
        TABLE d
        """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("writes")
  void writesLeaveThePlainContents(String sql) {
    twins.run("START TRANSACTION", sql);
    Stream.of("e", "d", "n", "p").forEach(table -> twins.run("SELECT * FROM " + table));
    twins.run("ROLLBACK");
  }

  static Stream<String> writes() {
    return """
        UPDATE n SET b = 'z' WHERE a = 1 LIMIT 1
        UPDATE n SET a = a + 1, c = c + 1
        UPDATE e JOIN (SELECT did, AVG(pay) a FROM e GROUP BY did) x ON x.did = e.did SET e.pay = x.a
        UPDATE p SET m = 7 WHERE v IN (SELECT name FROM e)
        UPDATE e LEFT JOIN d ON d.id = e.did SET e.note = d.title
        UPDATE IGNORE e SET mail = 'w@x.io'
        INSERT INTO p SELECT 77, 'n', COUNT(*) FROM e WHERE name LIKE '%o%'
        INSERT INTO d VALUES (9, 'OPS', 3) AS new ON DUPLICATE KEY UPDATE budget = d.budget + new.budget
        INSERT INTO d SELECT 9, 'Quokka', 1 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM d WHERE title = 'quokka')
        DELETE e, n FROM e JOIN n ON n.a = e.id WHERE e.name = 'wombat'
        DELETE e1 FROM e e1, e e2 WHERE e1.pay = e2.pay AND e1.id > e2.id
        WITH big AS (SELECT budget FROM d) DELETE FROM e WHERE pay < ALL (SELECT budget FROM big WHERE budget)
        """
        .lines();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT mail, name FROM e GROUP BY mail",
        "SELECT (SELECT name FROM e) FROM d",
        "SELECT DISTINCT name FROM e ORDER BY pay",
        "INSERT INTO n (a) VALUES (1)",
        "INSERT INTO d VALUES (7, missing, 1)"
      })
  void mistakesGiveThePlainError(String sql) {
    twins.sameError(sql);
  }

  private static final List<String> ON_ZERO_DATES =
      List.of(
          "UPDATE z SET born = day",
          "SELECT id FROM z WHERE born = at",
          "SELECT CONCAT(a, day) FROM z",
          "SELECT COALESCE(day, born) FROM z",
          "SELECT id FROM z ORDER BY a, day",
          "SELECT SUM(a) FROM z GROUP BY at",
          "SELECT MAX(day) FROM z WHERE a > 0",
          "SELECT MIN(at) OVER (ORDER BY a) FROM z",
          "SELECT a, day FROM z UNION SELECT a, day FROM z",
          "SELECT id FROM z WHERE born IN (SELECT day FROM z)",
          "SELECT x.id FROM z x JOIN z y ON x.born = y.day");

  /** A JDBC driver may read a zero date as NULL or as the year 1, which the server never does. */
  @ParameterizedTest
  @ValueSource(strings = {"EXCEPTION", "CONVERT_TO_NULL", "ROUND"})
  void aPlainZeroDateIsNoOtherValue(String behavior) throws SQLException {
    for (String prepares : List.of("false", "true")) {
      String options = "&zeroDateTimeBehavior=" + behavior + "&useServerPrepStmts=" + prepares;
      try (Twins zero =
          new Twins("tables: {z: {a: [], born: []}}", options, List.of("2003-04-05"))) {
        zero.run(
            "SET sql_mode = ''",
            "CREATE TABLE z (id INT PRIMARY KEY, a INT, born DATE, day DATE, at DATETIME)",
            "INSERT INTO z VALUES (1, 1, '2003-04-05', 0, 0), (2, 1, NULL, NULL, NULL), (3, 1, NULL, '0001-01-01', '0001-01-01')");
        // Reading a zero date is what fails under this behaviour.
        BiConsumer<String, Object[]> read =
            behavior.equals("EXCEPTION") && !MySqlServer.isMariaDbConnector()
                ? zero::sameError
                : zero::same;
        read.accept("SELECT day, at FROM z WHERE a = ?", new Object[] {1});
        zero.same("SELECT id, a = 2 OR day IS NULL, a = 2 OR at IS NULL FROM z WHERE a = ?", 1);
        zero.same("SELECT COUNT(day), COUNT(at) FROM z WHERE a = ?", 1);
        read.accept("SELECT day FROM (SELECT day, a FROM z) d WHERE a = ?", new Object[] {1});
        read.accept("SELECT born FROM z UNION ALL SELECT at FROM z WHERE a > 0", new Object[0]);
        zero.same("SELECT id FROM z WHERE a > 0 AND day < '2000-01-01' ORDER BY at, id");
        zero.run("UPDATE z SET a = a + 1");
        read.accept("SELECT * FROM z", new Object[0]);
        for (String sql : ON_ZERO_DATES) {
          boolean reads = sql.matches("SELECT (COALESCE|MIN|a, day).*");
          (reads ? read : (BiConsumer<String, Object[]>) zero::same).accept(sql, new Object[0]);
        }
      }
    }
  }

  @Test
  void anInsertThatReadsItsOwnColumnsIsRefused() {
    twins.refused("INSERT INTO e SET id = 9, name = 'Quokka', note = CONCAT(name, '!')");
  }
}
