package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Everyday statements give the plain answer, and fetch about as many rows as that has. */
@Tag(OnMariaDb.CONNECTOR_J)
class TrafficTest {
  private static final String POLICY =
      """
      tables:
        customer: {surname: [eq, order, search], mail: [eq], born: [order], seen: [order], note: [], code: [eq]}
        setting: {text_value: [eq, search], code: [eq]}
        invoice: {total: [order], items: [order]}
      joins: [[customer.code, setting.code]]
      """;

  /** Each table has 2,000 rows of at least 40 bytes. */
  private static final long FEW_ROWS = 25_000;

  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins = new Twins(POLICY, "", List.of("@corp.test", "@CORP.TEST", "some text"));
    twins.run(
        "CREATE TABLE customer (id INT PRIMARY KEY, surname VARCHAR(60), mail VARCHAR(80) UNIQUE, born DATE, seen TIMESTAMP(3) NULL,"
            + " note TEXT, branch INT, code CHAR(8), KEY (surname), KEY (born), KEY (branch))",
        "CREATE TABLE setting (id INT PRIMARY KEY, customer_id INT, text_value VARCHAR(255), code CHAR(8), KEY (customer_id))",
        "CREATE TABLE invoice (id INT PRIMARY KEY, customer_id INT, total DECIMAL(10,2), items BIGINT, KEY (customer_id))",
        "CREATE TABLE n (i INT PRIMARY KEY)",
        IntStream.rangeClosed(1, 2000)
            .mapToObj(i -> "(" + i + ")")
            .collect(Collectors.joining(",", "INSERT INTO n VALUES ", "")),
        "INSERT INTO customer SELECT i, CONCAT(IF(i % 50 = 0, '0000000000', ''), LEFT(MD5(i), 10)), CONCAT('mini', i, '@corp.test'),"
            + " DATE '1900-01-01' + INTERVAL i * 20 DAY, TIMESTAMP '2020-01-01 00:00:00.5' + INTERVAL i * 5 HOUR,"
            + " CONCAT('some text ', i), i % 500, CONCAT('c', i) FROM n",
        "INSERT INTO customer (id, surname, mail) VALUES (9001, 'Yıldız', 'mınıx@corp.test'), (9002, 'Yildiz', 'MINIY@CORP.TEST'),"
            + " (9003, 'Straße', 'fı@corp.test')",
        "INSERT INTO setting SELECT i, i, CONCAT('w', i), CONCAT('C', i) FROM n",
        "INSERT INTO invoice SELECT i, (i + 1) DIV 2, i, i - 1000 FROM n");
  }

  @AfterAll
  static void drop() throws SQLException {
    if (twins != null) {
      twins.close();
    }
  }

  private static long status(String name) throws SQLException {
    return Long.parseLong(
        Sql.rows(twins.encrypted(), "SHOW SESSION STATUS LIKE '" + name + "'").get(0).get(1));
  }

  private static void fetchesLittle(String sql) throws SQLException {
    assertThat(Outcome.of(twins.plain(), Probe.of(sql)).lines())
        .as("labels and rows")
        .hasSizeGreaterThan(1);
    long before = status("Bytes_sent");
    twins.same(sql);
    assertThat(status("Bytes_sent") - before).isLessThan(FEW_ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPPER(mail) = UPPER('Mini7@corp.test')",
        "'minix@corp.test' = UPPER(mail)",
        "LOWER(mail) IN ('miniy@corp.test', LOWER('MINI8@CORP.TEST'))",
        "UPPER(surname) = 'YILDIZ' OR UPPER(mail) = 'MINI9@CORP.TEST'",
        "UPPER(surname) LIKE UPPER('%14e45f%') ESCAPE '!'",
        "DATE(born) = '1900-01-21'",
        "YEAR(born) = 1950",
        "1901 > YEAR(born)",
        "NOT YEAR(born) < 2009",
        "YEAR(born) IN (1910, 1920)",
        "EXTRACT(YEAR FROM born) BETWEEN 1950 AND 1951",
        "DATE_FORMAT(born, '%Y-%m') = '1950-03'",
        "born + INTERVAL 1 MONTH < '1900-09-01'",
        "DATEDIFF('1900-06-01', born) >= 30",
        "TIMESTAMPDIFF(YEAR, born, '2030-01-01') = 65",
        "CAST(seen AS DATE) = '2020-03-01'",
        "DATE(seen) > '2021-02-18'"
      })
  void onionsServeThroughFunctions(String condition) throws SQLException {
    fetchesLittle("SELECT * FROM customer WHERE " + condition);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "total + 0.5 > 1990",
        "100 - total >= 95",
        "total * -2 > -9",
        "ROUND(total / 7) = 100",
        "CAST(total AS SIGNED) BETWEEN 10 AND 20",
        "items + 1 > 990"
      })
  void rangesServeThroughArithmetic(String condition) throws SQLException {
    fetchesLittle("SELECT * FROM invoice WHERE " + condition);
  }

  @Test
  void whatCannotBeNarrowedIsStillRight() {
    twins.run(
        "SELECT id FROM customer WHERE UPPER(mail) = 'ﬁ@corp.test'",
        "SELECT id FROM customer WHERE UPPER(mail) = REPEAT('i', 20)",
        "SELECT id FROM customer WHERE UPPER(mail) = NULL OR UPPER(surname) = 'STRASSE'",
        "SELECT id FROM customer WHERE UPPER(surname) LIKE '%YILDIZ'",
        "SELECT id FROM customer WHERE DATE_FORMAT(born, '%m-%d') = '01-21'",
        "SELECT id FROM customer WHERE MONTH(born) = 3 AND YEAR(born) <> 1950",
        "SELECT id FROM customer WHERE YEAR(born) = 'abc' OR YEAR(born) = NULL",
        "SELECT id FROM invoice WHERE total * 0 = 0 AND total / 0 IS NULL AND id < 5",
        "error: SELECT id FROM invoice WHERE items + 9223372036854775000 < 5");
  }
}
