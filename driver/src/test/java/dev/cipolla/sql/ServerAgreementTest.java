package dev.cipolla.sql;

import static dev.cipolla.sql.Printer.MYSQL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.databases.mysql.MariaDbLanguage;
import dev.cipolla.differential.MariaDbGaps;
import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import dev.cipolla.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The server must answer alike for a text and for the tree that the parser made of it. */
@Tag(OnMariaDb.CONNECTOR_J)
class ServerAgreementTest {
  private static final List<String> BINARY =
      List.of(
          "OR,||,XOR,AND,&&,=,<=>,<,>=,<>,!=,|,&,<<,>>,+,-,*,/,DIV,%,MOD,^,LIKE,NOT LIKE,REGEXP"
              .split(","));
  private static final List<String> PREFIX = List.of("NOT", "!", "-", "+", "~", "BINARY");
  private static final List<String> SUFFIX =
      List.of(
          "IS NULL,IS NOT NULL,IS TRUE,IS NOT FALSE,IS UNKNOWN,IN (1),NOT IN (0),IN (SELECT 2)"
              .split(","));

  private static final Syntax SYNTAX =
      MySqlServer.isMariaDb()
          ? new Syntax(new MariaDbLanguage(), 101_100, false, true, false)
          : MYSQL;

  private static TestDatabase database;
  private static Connection server;

  @BeforeAll
  static void load() throws SQLException {
    database = MySqlServer.shared().createDatabase();
    server = database.connect();
    for (String sql :
        List.of(
            "CREATE TABLE t (a INT, B VARCHAR(9), `order` INT, `1e5` INT, 1x INT, j JSON)",
            "INSERT INTO t VALUES (1, 'x', 7, 8, 9, '{\"k\": \"v\"}'), (2, 'y%', 6, 5, 4, NULL)",
            "CREATE TABLE u AS SELECT 1 AS a UNION SELECT 3",
            "CREATE TABLE v AS SELECT 2 AS a UNION SELECT 3")) {
      assertNull(Outcome.of(server, Probe.of(sql)).error());
    }
  }

  @AfterAll
  static void drop() throws SQLException {
    server.close();
    database.close();
  }

  @Test
  void operatorsBindAsOnTheServer() throws SQLException {
    Random random = new Random(1);
    int compared = 0;
    for (int i = 0; i < 2500; i++) {
      StringBuilder sql = new StringBuilder("SELECT ").append(operand(random));
      for (int operators = 2 + random.nextInt(2); operators > 0; operators--) {
        switch (random.nextInt(8)) {
          case 0 -> sql.append(' ').append(SUFFIX.get(random.nextInt(SUFFIX.size())));
          case 1 -> sql.append(" BETWEEN " + operand(random) + " AND " + operand(random));
          default ->
              sql.append(" " + BINARY.get(random.nextInt(BINARY.size())) + " " + operand(random));
        }
      }
      Outcome expected = Outcome.of(server, Probe.of(sql.toString()));
      if (expected.error() == null && !(MySqlServer.isMariaDb() && isRefused(sql.toString()))) {
        assertAgrees(sql.toString(), SYNTAX, expected);
        compared++;
      }
    }
    assertTrue(compared > 1200, "compared " + compared);
  }

  /** MariaDB lets more operators follow each other without parentheses than the parser does. */
  private static boolean isRefused(String sql) {
    try {
      Parser.query(sql, SYNTAX);
      return false;
    } catch (SQLException e) {
      return true;
    }
  }

  private static String operand(Random random) {
    String prefix = random.nextInt(5) == 0 ? PREFIX.get(random.nextInt(PREFIX.size())) + " " : "";
    return prefix + (random.nextInt(12) == 0 ? "NULL" : random.nextInt(4));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void queriesMeanTheSame(String sql) throws SQLException {
    Outcome expected = Outcome.of(server, Probe.of(sql));
    MariaDbGaps.assumeAnswer(Probe.of(sql), expected);
    assertAgrees(sql, SYNTAX, expected);
  }

  static Stream<String> queries() {
    return """
        SELECT 1--1, 2 -- 3
        SELECT 1 # + 2~+ 3, 4 --\t5~- 1, 6 /* ; ' */ + 1, 2*/* */3
        SELECT 1 /*! + 2 */, 1 /*!80000 + 2 */ + 4, 1 /*!99999 + 2 /* x */ + 8 */ + 4 AS n
        SELECT 1 /*!080000 + 2 */ AS a, 1 /*!180000 + 2 */ AS b, 1 /*! + 2 /* x */ + 4 */ AS c
        SELECT /*+ NO_BNL() */ 1 /*M! + 2 */ AS a, 1 + /*!1234*/ AS b
        SELECT 'a\\'b' c, 'a''b', "a""b", 'a\\\\', '\\%\\_\\q\\Z' d, 'a' "b" 'c', "it's", '--', '/*'
        SELECT x'4a', 0x4A4, b'100000101', 0b1, x'41' + 1, _binary 'A' + 1, _utf8mb4 x'41', N'q'
        SELECT 1e2, 1.e2, .5, 1., 1.50, 007, 1e2x, 1.5x, 18446744073709551615, -9223372036854775808
        SELECT t.order, t.1e5, 1x, t . a, `t`.`B`, (b), +A, t.* FROM t
        SELECT (1), ('x'), + NULL, (TRUE), false, (a + 1), - 1, ' x ', '😀a', CONCAT('😀'), @v FROM t
        SELECT a AS ' b ', a 'q', a `x y`, a end, a /* c */ + 1 /* d */ FROM t
        SELECT DATE '2020-01-02', TIMESTAMP '2020-01-02 03:04:05.60', TIME '3:04:05'
        SELECT {d '2020-01-02'}, {ts '2020-01-02 03:04:05'}, {fn UCASE(b)}, 1 + {fn ABS(a)} FROM t
        SELECT INTERVAL 1 DAY + '2020-01-01', '2020-01-01' - INTERVAL (a) + 1 MONTH, INTERVAL(a, 1, 2) FROM t
        SELECT ADDDATE('2020-01-01', a), SUBDATE('2020-01-01', INTERVAL '1:2' HOUR_MINUTE) FROM t
        SELECT EXTRACT(YEAR_MONTH FROM '2020-03-01'), TIMESTAMPDIFF(SQL_TSI_DAY, '2020-01-01', '2020-02-01')
        SELECT TRIM(' a '), TRIM('x' FROM 'xax'), TRIM(LEADING FROM ' a '), TRIM(TRAILING 'x' FROM 'xax')
        SELECT SUBSTRING(b FROM 1 FOR 1), POSITION('%' IN b), CHAR(65 USING utf8mb4), MOD(a, 2) FROM t
        SELECT CAST(a AS DECIMAL (5, 2)), CAST(a AS SIGNED INTEGER), CONVERT(a, CHAR(3) CHARSET latin1) FROM t
        SELECT CONVERT(b USING ascii), b COLLATE utf8mb4_bin = 'X', j->'$.k', j->>'$.k' FROM t
        SELECT CURRENT_DATE IS NULL, b LIKE 'y!%' ESCAPE '!', b SOUNDS LIKE 'x', 1 MEMBER OF ('[1]') FROM t
        SELECT CASE a WHEN 1 THEN 2 END, CASE WHEN a THEN 1 ELSE 2 END, IF(a, 1, 2), LEFT(b, 1) FROM t
        SELECT (a, 1) = ROW(1, 1), (a, 1) IN ((2, 1), (3, 3)), a > ALL (SELECT 1), a = SOME (TABLE u) FROM t
        SELECT ((SELECT 1) + 1), ((SELECT 1) UNION (SELECT 1)), 1 IN ((SELECT 1), 2), 3 IN ((SELECT a FROM u))
        SELECT COUNT(ALL a), COUNT(DISTINCT a, b), GROUP_CONCAT(DISTINCT a, b ORDER BY a DESC SEPARATOR '') FROM t
        SELECT ALL a, SUM(a) FROM t GROUP BY a WITH ROLLUP HAVING SUM(a) > 1
        SELECT DISTINCTROW SQL_NO_CACHE 1 FROM t USE INDEX () LOCK IN SHARE MODE
        SELECT SUM(a) OVER w, RANK() OVER (p ORDER BY a DESC) FROM t WINDOW p AS (), w AS (p ORDER BY a ROWS 1 PRECEDING)
        SELECT SUM(a) OVER w, NULL MEMBER OF (j) FROM t WINDOW w AS (p ORDER BY a), p AS ()
        SELECT a FROM t WINDOW w AS (ORDER BY a DESC) ORDER BY RANK() OVER w LIMIT 1, 1
        SELECT a FROM t ORDER BY TRUE, a DESC
        SELECT a FROM t UNION SELECT a FROM u INTERSECT SELECT a FROM v EXCEPT SELECT 1 ORDER BY 1 LIMIT 5 OFFSET 1
        (SELECT a FROM t ORDER BY a LIMIT 1) UNION ALL (SELECT a FROM u) ORDER BY a
        WITH c AS (VALUES ROW(1, 2), ROW(3, 4)) SELECT column_1 FROM c
        SELECT * FROM t, u RIGHT JOIN v ON u.a = v.a
        SELECT * FROM t JOIN u RIGHT JOIN v ON u.a = v.a
        SELECT * FROM t CROSS JOIN u LEFT JOIN v ON t.a = v.a
        SELECT * FROM t LEFT JOIN u JOIN v ON u.a = v.a ON t.a = u.a
        SELECT * FROM t JOIN (u RIGHT JOIN v ON u.a = v.a)
        SELECT * FROM t NATURAL LEFT OUTER JOIN u STRAIGHT_JOIN v USING (a)
        SELECT * FROM {oj u LEFT OUTER JOIN v ON u.a = v.a}, (SELECT 1) d, ((SELECT 2)) e
        SELECT 1 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM u full WHERE full.a = 2)
        """
        .lines()
        .map(line -> line.replace('~', '\n'));
  }

  @Test
  void longLabelsAreCutAsOnTheServer() throws SQLException {
    queriesMeanTheSame("SELECT " + "1 + ".repeat(100) + "1, '" + "é".repeat(300) + "'");
  }

  @Test
  void theModeChangesQuotesBackslashesAndPipes() throws SQLException {
    String sql = "SELECT \"B\", 'a\\' AS c, 1 + 2 || 3 AS d, -1 || 2 AS e FROM t";
    Outcome expected;
    try (Connection other = database.connect()) {
      String modes = "ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT";
      Outcome.of(other, Probe.of("SET sql_mode = '" + modes + "'"));
      expected = Outcome.of(other, Probe.of(sql));
    }
    assertAgrees(sql, new Syntax(SYNTAX.language(), SYNTAX.version(), true, false, true), expected);
  }

  private static void assertAgrees(String sql, Syntax syntax, Outcome expected)
      throws SQLException {
    assertNull(expected.error(), sql);
    String printed = Printer.query(Parser.query(sql, syntax));
    Probe again = new Probe(printed, List.of(), Probe.of(sql).ordered(), false);
    assertEquals("", Outcome.of(server, again).differenceFrom(expected), sql + "\n" + printed);
  }
}
