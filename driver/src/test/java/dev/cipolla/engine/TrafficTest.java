package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Dialect;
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
        customer: {surname: [eq, order, search], mail: [eq], born: [order], seen: [order], note: [], code: [eq], town: [order]}
        setting: {text_value: [eq, search], code: [eq]}
        invoice: {total: [order], items: [order]}
        rates: {rate: [order], stock: [order]}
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
        "INSERT INTO invoice SELECT i, (i + 1) DIV 2, i, i - 1000 FROM n",
        "ALTER TABLE customer ADD town VARCHAR(30)",
        "UPDATE customer SET town = CONCAT(LEFT(MD5(-id), 6), IF(id % 3 = 0, '_', '%'), id) WHERE id <= 2000",
        "UPDATE customer SET town = ELT(id - 9000, 'Ärmel', 'armel\\t', 'ßarm'), seen = ELT(id - 9000, '2020-01-29 23:00', '2020-01-31 01:00', NULL) WHERE id > 9000",
        "CREATE TABLE rates (id INT PRIMARY KEY, rate DOUBLE, stock INT UNSIGNED)",
        "INSERT INTO rates SELECT i, (i - 1000) / 4, i FROM n");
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
    if (!sql.startsWith("UPDATE")) {
      assertThat(Outcome.of(twins.plain(), Probe.of(sql)).lines())
          .as("labels and rows")
          .hasSizeGreaterThan(1);
    }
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
        "DATE(seen) > '2021-02-18'",
        "YEAR(born) = YEAR(CURDATE()) - 100",
        "YEAR(CURDATE()) - YEAR(born) > YEAR(CURDATE()) - 1901",
        "DATE(seen) BETWEEN CURDATE() - INTERVAL 100 YEAR AND '2020-01-03'",
        "YEAR(born) NOT BETWEEN 1901 AND 2008",
        "(YEAR(born) = 1950) IS TRUE",
        "seen + INTERVAL 1 MONTH BETWEEN '2020-02-29 00:30' AND '2020-02-29 02:00'",
        "TIMESTAMPADD(DAY, 30, born) < '1900-06-01'",
        "FLOOR(DATEDIFF('2030-01-01', born) / 365.25) = 65",
        "YEARWEEK(seen) = 202010",
        "LEFT(born, 7) = '1950-03'",
        "DATE_FORMAT(born, '%Y') = 1950",
        "COALESCE(born, '1800-01-01') < '1900-06-01'",
        "'1900-02-01' BETWEEN born AND born + INTERVAL 30 DAY",
        "LOWER(COALESCE(surname, '')) LIKE '%14e45f%'",
        "IFNULL(code, 'none') = 'NONE'",
        "mail = COALESCE('mini7@corp.test', mail)",
        "CASE WHEN 'a' IS NULL THEN TRUE ELSE UPPER(mail) = 'MINI7@CORP.TEST' END",
        "mail = BINARY 'mini7@corp.test'",
        "mail LIKE 'Míni7@corp.test'",
        "town LIKE 'arm%'",
        "town LIKE '6bb61e!%1' ESCAPE '!'",
        "LOWER(town) LIKE '61_2%' OR town LIKE 'ß%'"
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
        "items + 1 > 990",
        "items + 1 = 77",
        "items * 2 BETWEEN 10 AND 30.5",
        "COALESCE(total, 0) + 5 > 1990",
        "GREATEST(total, 5) < 7"
      })
  void rangesServeThroughArithmetic(String condition) throws SQLException {
    fetchesLittle("SELECT * FROM invoice WHERE " + condition);
  }

  @Test
  void rangesServeUpToWhereArithmeticFails() throws SQLException {
    fetchesLittle("SELECT * FROM rates WHERE rate * -2 BETWEEN -3 AND 3");
    fetchesLittle("SELECT * FROM rates WHERE ROUND(rate + 0.1) = 17");
    fetchesLittle("SELECT * FROM rates WHERE stock - 1 = 700");
    twins.run(
        "error: SELECT id FROM rates WHERE stock - 2 = 700",
        "error: SELECT id FROM rates WHERE rate * 1e307 = 0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM customer c WHERE id = 7 AND EXISTS (SELECT 1 FROM setting s WHERE s.customer_id = c.id AND REVERSE(text_value) = '7w')",
        "SELECT id FROM customer WHERE mail = 'mini7@corp.test' AND id IN (SELECT customer_id FROM setting WHERE REVERSE(text_value) = '7w')",
        "SELECT surname, (SELECT SUM(total) FROM invoice i WHERE i.customer_id = c.id) FROM customer c WHERE branch = 7",
        "SELECT id, (SELECT SUM(total) FROM invoice i WHERE i.customer_id = c.id) FROM customer c ORDER BY branch DESC, id LIMIT 5, 10",
        "SELECT surname, (SELECT AVG(total) FROM invoice i WHERE i.customer_id = c.id) FROM customer c ORDER BY surname DESC, id LIMIT 10",
        "SELECT c.id, s FROM customer c LEFT JOIN (SELECT customer_id, SUM(total) s FROM invoice GROUP BY customer_id) t"
            + " ON t.customer_id = c.id WHERE c.id BETWEEN 995 AND 1005",
        "SELECT c.id, s FROM customer c LEFT JOIN (SELECT customer_id, SUM(total) s FROM invoice GROUP BY customer_id) t"
            + " ON t.customer_id = c.id ORDER BY c.id LIMIT 10",
        "WITH t AS (SELECT customer_id, SUM(total) s FROM invoice GROUP BY customer_id)"
            + " SELECT surname, s FROM t JOIN customer c ON t.customer_id = c.id WHERE born < '1900-06-01'",
        "SELECT c.id, t.r FROM customer c JOIN (SELECT customer_id, SUM(total) OVER (PARTITION BY customer_id ORDER BY id) r FROM invoice) t"
            + " ON t.customer_id = c.id WHERE c.branch = 9",
        "SELECT * FROM (SELECT customer_id, SUM(total) OVER (PARTITION BY customer_id) r FROM invoice) t WHERE customer_id = 4",
        "SELECT id, (SELECT GROUP_CONCAT(text_value) FROM setting s WHERE s.code = c.code) FROM customer c WHERE branch = 3",
        "SELECT p.id, u.v FROM (SELECT id FROM customer ORDER BY id LIMIT 3) p JOIN"
            + " (SELECT customer_id k, text_value v FROM setting UNION ALL SELECT customer_id, CONCAT(total) FROM invoice) u ON u.k = p.id",
        "SELECT * FROM invoice WHERE customer_id IN (SELECT id FROM customer WHERE UPPER(mail) = 'MINI7@CORP.TEST')",
        "SELECT * FROM invoice WHERE customer_id = (SELECT id FROM customer WHERE UPPER(mail) = 'MINI7@CORP.TEST')",
        "SELECT * FROM invoice i WHERE id = 1 OR EXISTS (SELECT 1 FROM customer c WHERE c.id = i.customer_id AND YEAR(born) = 1901)",
        "UPDATE invoice SET items = items * 1 WHERE customer_id IN (SELECT id FROM customer WHERE surname LIKE '%14e45f%')",
        "SELECT id FROM customer WHERE branch = 7 AND id NOT IN (SELECT customer_id FROM setting WHERE REVERSE(text_value) = '7w')",
        "SELECT c.id, s FROM (SELECT customer_id, SUM(total) s FROM invoice GROUP BY customer_id) t LEFT JOIN customer c ON c.id = t.customer_id WHERE branch = 7",
        "SELECT c.id, s FROM (SELECT customer_id, SUM(total) s FROM invoice WHERE id > 0 GROUP BY customer_id) t JOIN customer c ON c.id = t.customer_id WHERE branch = 7",
        "SELECT id, (SELECT SUM(total) FROM invoice WHERE customer_id = c.id) FROM customer c WHERE note LIKE 's%' ORDER BY id LIMIT 10",
        "SELECT * FROM (SELECT code, MAX(text_value) FROM setting GROUP BY code) t WHERE code = 'c7'",
        "SELECT YEAR(born) y, COUNT(*) FROM customer GROUP BY y HAVING y = 1950",
        "SELECT * FROM (SELECT id, surname FROM customer UNION SELECT id, text_value FROM setting) u WHERE id < 8",
        "UPDATE customer c SET note = (SELECT CONCAT('some text ', SUM(total)) FROM invoice i WHERE i.customer_id = c.id) WHERE branch = 7"
      })
  void keysAreCarriedIntoOtherReads(String sql) throws SQLException {
    fetchesLittle(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM customer ORDER BY surname DESC, id LIMIT 20",
        "SELECT id, surname FROM customer WHERE branch < 400 ORDER BY surname, id LIMIT 35, 10",
        "SELECT id, note FROM customer ORDER BY branch, note, id LIMIT 10",
        "SELECT id FROM customer WHERE note LIKE 'some%' ORDER BY id LIMIT 1",
        "SELECT id FROM customer WHERE note LIKE '%00' ORDER BY id LIMIT 2",
        "SELECT EXISTS (SELECT 1 FROM customer WHERE note LIKE 'some%')",
        "SELECT DISTINCT c.* FROM customer c JOIN invoice i ON i.customer_id = c.id ORDER BY c.id LIMIT 20",
        "SELECT c.id, note, COUNT(*) FROM customer c JOIN invoice i ON i.customer_id = c.id GROUP BY c.id, note ORDER BY c.id LIMIT 20",
        "SELECT * FROM (SELECT id, surname, ROW_NUMBER() OVER (ORDER BY born DESC, id) rn FROM customer) t WHERE rn <= 20",
        "SELECT id, surname, COUNT(*) OVER (), SUM(branch) OVER () FROM customer ORDER BY id LIMIT 20",
        "SELECT * FROM (SELECT id, RANK() OVER (PARTITION BY customer_id ORDER BY total DESC) r FROM invoice) t WHERE r = 1 AND id < 20",
        "SELECT c.id, SUM(total) FROM customer c LEFT JOIN invoice i ON i.customer_id = c.id GROUP BY c.id ORDER BY c.id LIMIT 3, 10",
        "SELECT c.id, surname, SUM(total) FROM customer c JOIN invoice i ON i.customer_id = c.id GROUP BY c.id, surname ORDER BY surname DESC LIMIT 10",
        "SELECT DISTINCT id, note FROM customer WHERE note LIKE 'some%' ORDER BY id LIMIT 20",
        "SELECT DISTINCT town FROM customer ORDER BY town LIMIT 20",
        "SELECT id, surname v FROM customer UNION ALL SELECT id, text_value FROM setting ORDER BY id, v LIMIT 11",
        "SELECT * FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY surname DESC, id) rn FROM customer) t WHERE rn BETWEEN 21 AND 40",
        "SELECT MIN(town) FROM customer",
        "SELECT COUNT(*) FROM (SELECT id, surname FROM customer ORDER BY surname) t"
      })
  void limitsEndTheRead(String sql) throws SQLException {
    fetchesLittle(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LAG(total) OVER (ORDER BY id), LEAD(customer_id, 2) OVER (ORDER BY total)",
        "FIRST_VALUE(total) OVER (PARTITION BY customer_id ORDER BY items DESC)",
        "NTILE(400) OVER (ORDER BY total), CUME_DIST() OVER (ORDER BY total)",
        "AVG(customer_id) OVER (ORDER BY total ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)"
      })
  void furtherWindowsRunWhereTheServerGetsThemRight(String windows) throws SQLException {
    String sql = "SELECT id, total, " + windows + " FROM invoice ORDER BY id LIMIT 20";
    if (Dialect.of(twins.plain()).queries().runsWindows(false)) {
      fetchesLittle(sql);
    } else {
      twins.same(sql);
    }
  }

  @Test
  void aReadThatWasCutTooShortIsRepeated() {
    twins.run(
        "SELECT customer_id DIV 300 k, SUM(total) FROM invoice GROUP BY k ORDER BY k DESC LIMIT 2",
        "SELECT customer_id, SUM(total) s FROM invoice GROUP BY customer_id HAVING s > 3000 ORDER BY customer_id LIMIT 2",
        "SELECT * FROM (SELECT id, RANK() OVER (ORDER BY town) r FROM customer) t WHERE r <= -1",
        "SELECT id FROM customer WHERE note LIKE '% 1999' ORDER BY id LIMIT 1",
        "SELECT id FROM customer WHERE note LIKE 'nothing' LIMIT 3",
        "SELECT id, surname FROM customer WHERE surname >= '0' ORDER BY surname, id LIMIT 3",
        "SELECT id FROM customer ORDER BY branch DIV 400, note DESC, id LIMIT 2",
        "SELECT id FROM customer WHERE note LIKE '%7' ORDER BY surname LIMIT 0",
        "SELECT id FROM customer WHERE note + 0 = 0 AND note LIKE '% 700' ORDER BY id LIMIT 1",
        "SELECT id FROM customer c WHERE id < 5 AND id NOT IN (SELECT IF(text_value = 'w9', NULL, 0) FROM setting WHERE REVERSE(text_value) LIKE '9%')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO invoice SELECT i + 1800, i, i, 0 FROM n WHERE i <= 1000 ON DUPLICATE KEY UPDATE total = total + VALUES(total)",
        "INSERT INTO invoice SELECT i + 1800, i, 1, 0 FROM n WHERE i <= 1000 ON DUPLICATE KEY UPDATE total = VALUES(total)",
        "REPLACE INTO invoice SELECT i + 1800, i, 1, 0 FROM n WHERE i <= 1000",
        "UPDATE invoice SET total = total * 1.1 WHERE id <= 1000"
      })
  void aThousandRowsTakeFewStatements(String sql) throws SQLException {
    twins.run("START TRANSACTION");
    try {
      long before = status("Questions");
      twins.same(sql);
      assertThat(status("Questions") - before).isLessThan(30);
      twins.run(
          // Rows come again after others have been sent.
          "INSERT INTO invoice SELECT 1 + i * 7 % 170, i, i, 0 FROM n WHERE i <= 600 ORDER BY i ON DUPLICATE KEY UPDATE total = total + VALUES(total)",
          "SELECT * FROM invoice");
    } finally {
      twins.run("ROLLBACK");
    }
  }

  @Test
  void aShowDoesNotMakeTheNextWriteAskForATransaction() throws SQLException {
    String write = "UPDATE invoice SET total = total * 1 WHERE id < 3";
    twins.same(write);
    long probes = status("Com_savepoint");
    twins.same(write);
    assertThat(status("Com_savepoint")).isEqualTo(probes);
  }

  @Test
  void aTableThatMayBeNamedOnlyOnceIsNotRepeated() throws SQLException {
    try (Twins own = new Twins("tables: {invoice: {total: []}}", "", List.of())) {
      String totals =
          "SELECT id, (SELECT SUM(total) FROM invoice WHERE customer_id = %1$s.id) FROM %1$s WHERE branch = 1";
      own.run(
          "CREATE TABLE invoice (id INT PRIMARY KEY, customer_id INT, total INT)",
          "CREATE TABLE customer (id INT PRIMARY KEY, branch INT)",
          "INSERT INTO invoice VALUES (1, 1, 5), (2, 2, 6)",
          "INSERT INTO customer VALUES (1, 1), (2, 2)",
          totals.formatted("customer"),
          "LOCK TABLES customer READ, invoice READ",
          totals.formatted("customer"),
          "UNLOCK TABLES",
          "CREATE TEMPORARY TABLE few LIKE customer",
          "INSERT INTO few SELECT * FROM customer",
          totals.formatted("few"));
    }
  }

  @Test
  void whatCannotBeNarrowedIsStillRight() {
    twins.run(
        "SELECT id FROM customer WHERE UPPER(mail) = 'ﬁ@corp.test'",
        "SELECT id FROM customer WHERE UPPER(mail) = REPEAT('i', 20)",
        "SELECT id FROM customer WHERE town LIKE '%rm%' OR mail LIKE 'mini_@%' OR town LIKE NULL OR mail LIKE ''",
        "SELECT id FROM customer WHERE id < 4 AND mail = COALESCE(NULL, mail)",
        "SELECT id, id IN (SELECT NULLIF(customer_id, 9) FROM setting WHERE REVERSE(text_value) LIKE '9%') FROM customer WHERE id < 4",
        "SELECT id, branch IN (SELECT customer_id FROM setting WHERE REVERSE(text_value) LIKE '9%') FROM customer WHERE id > 9000",
        "SELECT i, i IN (SELECT branch FROM customer WHERE REVERSE(mail) LIKE '%') FROM n WHERE i BETWEEN 498 AND 502",
        "error: SELECT id FROM rates WHERE id = (SELECT id FROM customer WHERE UPPER(surname) IN ('YILDIZ', 'STRAßE', 'STRASSE'))",
        "SELECT id FROM customer WHERE UPPER(mail) = NULL OR UPPER(surname) = 'STRASSE'",
        "SELECT id FROM customer WHERE UPPER(surname) LIKE '%YILDIZ'",
        "SELECT id FROM customer WHERE DATE_FORMAT(born, '%m-%d') = '01-21'",
        "SELECT id FROM customer WHERE MONTH(born) = 3 AND YEAR(born) <> 1950",
        "SELECT id FROM customer WHERE YEAR(born) = 'abc' OR YEAR(born) = NULL",
        "SELECT id FROM invoice WHERE total * 0 = 0 AND total / 0 IS NULL AND id < 5",
        "error: SELECT id FROM invoice WHERE items + 9223372036854775000 < 5");
  }
}
