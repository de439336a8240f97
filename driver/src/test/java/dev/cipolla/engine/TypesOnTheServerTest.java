package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type's least and greatest values, as conditions that the server decides on each onion. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class TypesOnTheServerTest {
  /** A type, and then values of it. */
  private static final String TYPES =
      """
      BIT(1) | 0 | 1
      BIT(9) | 0 | 255 | 256 | 511
      BIT(64) | 0 | 9223372036854775807 | 9223372036854775808 | 18446744073709551615
      BOOLEAN | -128 | FALSE | TRUE | 127
      TINYINT UNSIGNED | 0 | 128 | 255
      SMALLINT | -32768 | 0 | 32767
      SMALLINT UNSIGNED | 0 | 32768 | 65535
      MEDIUMINT | -8388608 | 8388607
      MEDIUMINT UNSIGNED | 0 | 8388608 | 16777215
      INT | -2147483648 | 2147483647
      INT UNSIGNED | 0 | 2147483648 | 4294967295
      BIGINT | -9223372036854775808 | 9223372036854775807
      BIGINT UNSIGNED | 0 | 9223372036854775808 | 18446744073709551615
      DECIMAL(2, 2) | -0.99 | 0 | 0.99
      DECIMAL(30, 5) UNSIGNED | 0 | 0.00001 | 9999999999999999999999999.99999
      FLOAT | -1.5 | 0 | 0.1 | 16777216
      DOUBLE | -1e308 | 0 | 1e-300 | 1e308
      YEAR | 0 | 1901 | 2155
      DATE | '1000-01-01' | '1969-12-31' | '9999-12-31'
      TIME(3) | '-838:59:59' | '-00:00:00.001' | '00:00:00' | '838:59:59'
      DATETIME(6) | '1000-01-01 00:00:00' | '1969-12-31 23:59:59.5' | '9999-12-31 23:59:59.999999'
      TIMESTAMP(2) NULL | '1970-01-02 00:00:00' | '2038-01-18 03:14:07.99'
      CHAR(3) | '' | 'a' | 'B' | 'äää'
      TEXT | '' | 'a ' | 'a long text that goes on 1' | 'a long text that goes on 2'
      ENUM('z', 'a') | 'z' | 'a'
      SET('z', 'a') | '' | 'z' | 'z,a'
      BINARY(2) | X'0000' | X'00FF' | X'FFFF'
      VARBINARY(20) | X'' | X'00' | X'0000' | X'FF'
      """;

  /** Values of several types that no statement has but in a protected place. */
  private static final List<String> MARKERS =
      List.of(
          "2147483648",
          "9223372036854775807",
          "1969-12-31",
          "838:59:59",
          "goes on",
          "1999-02-10",
          "19.99",
          "broken");

  private static Twins open(String onions) throws SQLException {
    return new Twins("tables: {t: {id: plain, \"*\": [" + onions + "]}}", "", MARKERS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"eq", "order", "eq, order"})
  void eachValueIsFoundAndOrdered(String onions) throws SQLException {
    try (Twins twins = open(onions)) {
      for (String line : TYPES.lines().toList()) {
        List<String> parts = List.of(line.split(" \\| "));
        List<String> values = parts.subList(1, parts.size());
        twins.run(
            "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a " + parts.get(0) + ")",
            "INSERT INTO t (a) VALUES (NULL), (" + String.join("), (", values) + ")");
        String select = "SELECT /* " + parts.get(0) + " */ id FROM t WHERE a ";
        for (String value : values) {
          for (String operator : List.of("=", "<>", "<", "<=", ">", ">=", "<=>")) {
            twins.same(select + operator + " " + value);
          }
          twins.same(select + "IN (" + value + ", " + values.get(0) + ")");
          twins.same(select + "BETWEEN " + values.get(0) + " AND " + value);
        }
        twins.run(
            "SELECT id FROM t ORDER BY a, id", "SELECT MIN(id) FROM t GROUP BY a", "DROP TABLE t");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "eq", "order"})
  void aTextThatIsNoDateMeansTheSameUnderEveryPolicy(String onions) throws SQLException {
    try (Twins twins = open(onions)) {
      twins.run(
          "CREATE TABLE t (id INT, a DATE, b DATETIME)",
          "INSERT INTO t VALUES (1, '1999-02-10', '1999-02-10')");
      for (String condition :
          List.of(
              "a BETWEEN '1999-02-01' AND '1999-02-31'",
              "a BETWEEN '1999-02-31' AND '1999-03-31'",
              "a NOT BETWEEN '1999-02-01' AND '1999-02-31'",
              "b BETWEEN '1999-02-01' AND '1999-02-10 24:00:00'",
              "a IN ('1999-02-10', '1999-02-31')",
              "a NOT IN ('1999-02-11', '1999-02-31')")) {
        twins.same("SELECT id FROM t WHERE " + condition);
      }
      // MariaDB reads an invalid date as well as it can, where MySQL fails.
      String select = "mysql error: SELECT id FROM t WHERE ";
      twins.run(select + "a IN ('1999-02-31')", select + "a <= '1999-02-31'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "eq, order"})
  void typesWithRulesOfTheirOwnKeepThem(String onions) throws SQLException {
    try (Twins twins = open(onions)) {
      twins.run(
          "CREATE TABLE t (id INT, f FLOAT(7, 2), flag BIT(1), at TIME, y YEAR)",
          "INSERT INTO t VALUES (1, 19.99, 1, '09:00', 2024), (2, 1.1, 0, '17:30', 2023), (3, 0.1, NULL, NULL, NULL)");
      for (String condition :
          List.of(
              "f = '19.99'",
              "f = 19.99e0",
              "f = 19.99",
              "f > '1.1'",
              "f >= '1.104'",
              "f <> '1.104'",
              "f IN (19.99, 1.1)",
              "f IN (19.99)",
              "f BETWEEN 0.1 AND 1.1",
              "IFNULL(flag, 0) = 0",
              "COALESCE(flag, FALSE)")) {
        twins.same("SELECT id FROM t WHERE " + condition);
      }
      twins.run(
          "SELECT id FROM t GROUP BY id HAVING MIN(at) = '09:00'",
          "SELECT id FROM t GROUP BY id HAVING MIN(at) > '9:30'",
          "SELECT id FROM t GROUP BY id HAVING MIN(at) IN ('09:00', '17:30:00')",
          "SELECT id FROM t GROUP BY id HAVING MAX(y) > 2023",
          "SELECT id, COALESCE(flag, 0) FROM t");
      String choice = "UPDATE t SET flag = CASE id WHEN 1 THEN 0 ELSE flag END";
      if (MySqlServer.isMariaDb()) {
        twins.refused(choice);
      } else {
        twins.run(choice);
        twins.same("UPDATE t SET flag = COALESCE(?, flag) WHERE id = 2", true);
      }
      twins.same("SELECT * FROM t");
      twins.refused("SELECT id FROM t WHERE y >= DATE '2024-01-01'");
    }
  }

  @Test
  void jsonIsCastFromText() throws SQLException {
    try (Twins twins = open("")) {
      twins.run("CREATE TABLE t (id INT, a JSON)");
      for (String text : new String[] {"{\"b\":1,\"a\":[ true ]}", null}) {
        twins.same("INSERT INTO t VALUES (1, CAST(? AS JSON))", text);
        twins.same("UPDATE t SET a = CAST(? AS JSON) WHERE id = 1", text);
        twins.same("SELECT * FROM t");
      }
      twins.sameError("INSERT INTO t VALUES (1, CAST(? AS JSON))", "{broken");
      twins.sameError("UPDATE t SET a = CAST(? AS JSON) WHERE id = 1", "{broken");
      twins.same("SELECT * FROM t");
    }
  }

  @Test
  void safeUpdatesStopARowByRowWriteToo() throws SQLException {
    try (Twins twins = open("")) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, a INT)",
          "INSERT INTO t VALUES (1, 1), (2, 2)",
          "SET sql_safe_updates = 1",
          "UPDATE t SET a = a * 2 WHERE id = 1");
      twins.sameError("UPDATE t SET a = a * 2");
      twins.refused("DELETE FROM t WHERE a = 2");
      twins.sameError("UPDATE t SET a = 5");
      twins.sameError("DELETE FROM t");
      twins.run("SELECT * FROM t");
    }
  }
}
