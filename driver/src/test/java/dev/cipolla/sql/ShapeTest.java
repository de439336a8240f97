package dev.cipolla.sql;

import static dev.cipolla.sql.Printer.MYSQL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.databases.h2.H2Language;
import dev.cipolla.databases.oracle.OracleLanguage;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTest {
  private static final Syntax H2 = new Syntax(new H2Language(), 0, true, false, true);
  private static final Syntax ORACLE = new Syntax(new OracleLanguage(), 0, true, false, true);

  private static Shape shape(String sql) throws SQLException {
    List<Shape> shapes = Shape.split(sql, MYSQL);
    assertEquals(1, shapes.size(), sql);
    return shapes.get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT a = 1, (SELECT 2 FROM u WHERE b = 3) FROM t WHERE a = 4 | [4]
          SELECT * FROM t WHERE a BETWEEN -1 AND 2.50 AND 3 < b AND c LIKE 'x' ESCAPE '!' | [-1, 2.50, 3, x]
          SELECT * FROM t WHERE a IN (1, -2, 3 + 4, ROUND(b, 5)) AND c = 6 * d AND e - 7 = 8 | [1, -2, 8]
          SELECT a FROM t WHERE a = 1 GROUP BY a = 2 HAVING a = 3 ORDER BY a = 4 LIMIT 5 | [1]
          SELECT 1 FROM t WHERE a IN (SELECT 2, 3 FROM u WHERE b = 4) UNION SELECT 5 = 6 | [4]
          SELECT * FROM t WHERE a = DATE '2020-01-02' AND b = 'x' 'y' AND c = 'z' COLLATE latin1_bin | [2020-01-02]
          SELECT * FROM (VALUES ROW(1, 2)) v WHERE CAST(a AS CHAR(3)) = 'x' AND value IN (4) | [x, 4]
          INSERT INTO t (a, b) VALUES (1, 'x'), (2 + 3, LEFT('y', 4)) ON DUPLICATE KEY UPDATE a = 5 | [1, x, 5]
          INSERT INTO t SELECT 1, 2 FROM u WHERE a = 3 | [3]
          UPDATE t SET a = 1, b = b + 2 WHERE c = 3 ORDER BY a LIMIT 4 | [1, 3]
          CALL p(1) | []
          """)
  void liftsOnlyWholeOperands(String sql, String lifted) throws SQLException {
    List<Value> values = shape(sql).values(List.of());
    assertEquals(lifted, values.stream().map(Value::content).toList().toString());
  }

  @Test
  void keysAreEqualExactlyWhenTreesAre() throws SQLException {
    Shape first = shape("SELECT a + 1 FROM t WHERE b = 'x' AND c = ?");
    Shape second = shape("SELECT a + 1 FROM t WHERE b = -2.5 AND c = ?");
    assertEquals(first.key(), second.key());
    assertEquals(first.parse(), second.parse());
    Shape other = shape("SELECT a + 2 FROM t WHERE b = 'x' AND c = ?");
    // The trees differ in that item's label alone, which each shape brings along.
    assertEquals(first.key(), other.key());
    assertEquals("a + 2", other.selectConstants().get(0).label());
    assertNotEquals(shape("SELECT a / 1 FROM t").key(), shape("SELECT a / 2 FROM t").key());
    assertNotEquals(first.key(), shape("SELECT a+1 FROM t WHERE b = 'x' AND c = ?").key());
    assertNotEquals(first.key(), shape("SELECT a + 1 FROM t WHERE b = ? AND c = 'x'").key());
    assertEquals(
        List.of(Value.of(7), Value.of(1), Value.of("x")), first.values(List.of(Value.of(7))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT t SET a = b, t.c = DEFAULT | INSERT INTO t (a, c) VALUE (b, DEFAULT)
          INSERT t (a) VALUES (?) AS n ON DUPLICATE KEY UPDATE a = n.a | INSERT t (a) VALUES (?) ON DUPLICATE KEY UPDATE a = VALUES(a)
          INSERT t (a) VALUES (?) AS n (x) ON DUPLICATE KEY UPDATE a = x | INSERT t (a) VALUES (?) ON DUPLICATE KEY UPDATE a = VALUES(a)
          INSERT t (SELECT a FROM u) | INSERT LOW_PRIORITY INTO t SELECT a FROM u
          DELETE FROM t.*, u USING t JOIN u | DELETE QUICK t, u FROM t, u
          DELETE t FROM t WHERE a | DELETE FROM t WHERE (a)
          UPDATE t FORCE INDEX (i) SET a := b | UPDATE t SET a = b
          """)
  void spellingsOfAWriteGiveOneTree(String one, String other) throws SQLException {
    assertEquals(shape(other).parse(), shape(one).parse());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE PROCEDURE p() BEGIN SELECT 1; IF (a) THEN SELECT IF(a, 1, 2); END IF; END",
        "CREATE DEFINER = 'u'@'h' PROCEDURE IF NOT EXISTS p() BEGIN SELECT begin, end FROM t; END",
        "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW IF a THEN SET b = 1; SET c = 2; END IF",
        "CREATE FUNCTION f() RETURNS INT RETURN CASE WHEN 1 THEN REPEAT('a', 2) END",
        "CREATE PROCEDURE p() l: LOOP REPEAT LEAVE l; UNTIL 1 END REPEAT; BEGIN END; END LOOP l",
        "CREATE PROCEDURE p() BEGIN CASE a WHEN 1 THEN DROP TABLE IF EXISTS t; END CASE; END",
        "CREATE TABLE event (a INT)",
        "BEGIN",
        "SELECT ';' /* ; */"
      })
  void splitsAfterAWholeStatement(String sql) throws SQLException {
    List<Shape> shapes = Shape.split(sql + ";;DO 1;", MYSQL);
    assertEquals(List.of(sql, "DO 1"), shapes.stream().map(Shape::text).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT x FROM a y, db.B JOIN (c, `D`) ON p, e WHERE x IN (SELECT q, r FROM f) | SELECT | a b c d e f
          (SELECT x /*!50000 FROM a */ /* FROM b */) | SELECT | a
          WITH w AS (SELECT 1 FROM a) UPDATE IGNORE b, c SET x = 1, y = 2 | UPDATE | a b c
          INSERT IGNORE a (x) VALUES (1) ON DUPLICATE KEY UPDATE x = 1, y = 2 | INSERT | a
          SELECT x FROM a USE INDEX FOR ORDER BY (i), b FOR UPDATE NOWAIT | SELECT | a b
          {call db.p(?)} | CALL | p
          """)
  void findsTheVerbAndTheTables(String sql, String verb, String tables) throws SQLException {
    assertEquals(verb, shape(sql).verb());
    assertEquals(Set.of(tables.split(" ")), shape(sql).tableNames());
  }

  @Test
  void seesNamesBehindTheQuotingOfOtherDatabases() throws SQLException {
    String h2 = "x $$ ' $$ /* /* */ ' */ `a` // '\r U&\"\\0062\" '\\' \"C\"";
    assertEquals(Set.of("x", "a", "b", "c"), Shape.split(h2, H2).get(0).words());
    String oracle = "x q'[ ' ]' /* /* */ a#1 --'\n b";
    assertEquals(Set.of("x", "a#1", "b"), Shape.split(oracle, ORACLE).get(0).words());
    assertEquals(new Expr.Name(List.of("T", "a")), Parser.expression("t.\"a\"", H2));
    assertEquals(Parser.expression("a || (b + c)", H2), Parser.expression("a || b + c", H2));
    assertEquals(
        Parser.expression("(a || b) + c", ORACLE), Parser.expression("a || b + c", ORACLE));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a INTO @x FROM t WHERE b = 'secret'",
        "SELECT a FROM t INTO OUTFILE 'secret'",
        "SELECT SQL_CALC_FOUND_ROWS a FROM t",
        "SELECT a FROM t PARTITION (p0)",
        "SELECT a FROM t TABLESAMPLE SYSTEM (5)",
        "SELECT a FROM t GROUP BY CUBE (a)",
        "SELECT @@x := a FROM t",
        "SELECT SUM(a) FILTER (WHERE b) FROM t",
        "SELECT LAG(a) IGNORE NULLS OVER () FROM t",
        "SELECT * FROM JSON_TABLE('secret', '$' ROWS (a INT PATH '$')) j",
        "SELECT a FROM t WHERE b = 'it' secret 's'",
        "SELECT a FROM t WHERE b = 1 'secret'",
        "SELECT a FROM t WHERE b = DATE 'secret'",
        "DELETE FROM t RETURNING a, b",
        "LOAD DATA INFILE 'secret' INTO TABLE t"
      })
  void refusesWhatHasNoNodeWithoutShowingValues(String sql) throws SQLException {
    SQLException error = assertThrows(SQLException.class, shape(sql)::parse);
    assertEquals("0A000", error.getSQLState());
    assertTrue(error.getMessage().contains("line 1, column"), error.getMessage());
    assertFalse(error.getMessage().toLowerCase(Locale.ROOT).contains("secret"), error.getMessage());
  }

  @ParameterizedTest
  @ValueSource(strings = {"'secret", "`secret", "/* secret", "/*! secret", "x'secret'", "1.5e"})
  void textThatDoesNotLexIsASyntaxError(String text) {
    SQLException error = assertThrows(SQLException.class, () -> shape("SELECT\n" + text));
    assertEquals(1064, error.getErrorCode());
    assertTrue(error.getMessage().contains("line 2"), error.getMessage());
    assertFalse(error.getMessage().contains("secret"), error.getMessage());
  }

  @Test
  void parsesWideStatements() throws SQLException {
    Shape insert =
        shape("INSERT INTO t VALUES " + "(1, 'abc', -2.5), ".repeat(60_000) + "(1, 2, 3)");
    assertEquals(60_001, ((Statement.Insert) insert.parse()).rows().size());
    Shape list = shape("DELETE FROM t WHERE " + "a = 1 OR ".repeat(10_000) + "a IN (1, 2)");
    assertEquals(
        10_001, ((Expr.Call) ((Statement.Delete) list.parse()).where()).arguments().size());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(",
        "- ",
        "NOT ",
        "f(",
        "(SELECT ",
        "1 + ",
        "1 = ",
        "1 XOR ",
        "CASE WHEN ",
        "POSITION(",
        "1 BETWEEN 1 AND ",
        "INTERVAL 1 DAY + ",
        "1 UNION SELECT ",
        "1 FROM (SELECT ",
        "{fn "
      })
  void refusesDeepStatementsBeforeTheStackEnds(String level) throws SQLException {
    Shape shape = shape("SELECT " + level.repeat(20_000) + "1");
    assertTrue(
        assertThrows(SQLException.class, shape::parse).getMessage().contains("the limit is"));
  }

  @Test
  void aSmallStackGivesARefusalToo() throws Exception {
    Shape shape = shape("SELECT " + "a + (".repeat(190) + "1" + ")".repeat(190));
    FutureTask<Statement> parse = new FutureTask<>(shape::parse);
    new Thread(null, parse, "small stack", 1).start();
    assertInstanceOf(
        SQLException.class, assertThrows(ExecutionException.class, parse::get).getCause());
  }

  @Test
  void damagedStatementsFailOnlyWithSqlExceptions() throws SQLException {
    List<String> samples = ServerAgreementTest.queries().toList();
    Random random = new Random(2);
    int parsed = 0;
    for (int i = 0; i < 20_000; i++) {
      String head = samples.get(random.nextInt(samples.size()));
      String tail = samples.get(random.nextInt(samples.size()));
      String sql =
          head.substring(0, random.nextInt(head.length()))
              + tail.substring(random.nextInt(tail.length()));
      try {
        for (Shape shape : Shape.split(sql, List.of(MYSQL, H2, ORACLE).get(i % 3))) {
          shape.tableNames();
          Masking.withoutValues(shape);
          shape.parse();
          parsed++;
        }
      } catch (SQLException expected) {
        assertTrue(expected.getSQLState().matches("0A000|42...|HY000"), sql);
      }
    }
    assertTrue(parsed > 100);
  }

  @Test
  void maskingLeavesNoValueAndStillParses() throws SQLException {
    String masked =
        Masking.withoutValues(
            shape(
                "SELECT CAST(a AS DECIMAL(9,2)) AS 'x' /* note */ FROM t WHERE b IN (1, 'y', 3) AND"
                    + " c LIKE N'z' ESCAPE '!' AND d > DATE '2020-01-01' AND e = TRUE LIMIT 5"));
    assertEquals(
        "SELECT CAST(a AS DECIMAL(1,1)) AS '' FROM t WHERE b IN (?) AND c LIKE ? ESCAPE '' AND"
            + " d > ? AND e = ? LIMIT ?",
        masked);
    assertInstanceOf(Statement.Select.class, shape(masked).parse());
  }
}
