package dev.cipolla.differential;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a name means in GROUP BY, HAVING and ORDER BY, and which query an aggregate belongs to. */
class NamesTest extends TwinsSuite {

  @BeforeAll
  void load() throws SQLException {
    open("tables: {a: {pay: [order]}, t1: {pay: [order], size: []}}", "73918460");
    twins.run(
        "CREATE TABLE a (id INT PRIMARY KEY, shop INT, pay INT)",
        "CREATE TABLE b (id INT PRIMARY KEY, a_id INT, size INT)",
        "INSERT INTO a VALUES (1, 1, 10), (2, 1, 73918460), (3, 2, 30)",
        "INSERT INTO b VALUES (1, 3, 7), (2, 3, 8), (3, 1, 9), (10, 2, 9)");
  }

  private static final String JOIN = " FROM a JOIN b ON b.a_id = a.id ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.id, SUM(pay) # GROUP BY id",
        "SELECT b.id, SUM(pay) # GROUP BY id HAVING id > 1 ORDER BY id",
        "SELECT a.shop AS id, SUM(pay) # GROUP BY id",
        "SELECT a.id, a.id, SUM(pay) # GROUP BY id",
        "SELECT CONCAT(a.id, 'x') AS id, SUM(pay) # GROUP BY id",
        "SELECT SUM(pay), CONCAT(b.id) AS id # GROUP BY id WITH ROLLUP",
        "SELECT MAX(size) AS shop, SUM(pay) # GROUP BY a.shop HAVING shop > 1",
        "SELECT a.id AS x, pay # HAVING id > 1",
        "SELECT a.id AS x, pay # HAVING a.id > 1",
        "SELECT a.id, pay # HAVING a.id > 1 AND id < 3",
        "SELECT b.id AS x, a.id, pay # HAVING id > 1 AND b.id > 1",
        "SELECT a.* # HAVING id > 1 ORDER BY id",
        "SELECT -b.id AS id, pay # ORDER BY id",
        "SELECT a.id, -b.id AS id, pay # ORDER BY id",
        "SELECT -pay AS pay FROM a ORDER BY pay",
        "SELECT -pay AS pay FROM a ORDER BY pay + 0",
        "SELECT id, SUM(pay) FROM a JOIN b USING (id) GROUP BY id HAVING id > 1",
        "SELECT CAST(shop % 2 AS CHAR) AS side, SUM(pay) FROM a GROUP BY side HAVING EXISTS (SELECT 1 FROM b WHERE id = side)",
        "SELECT id, pay FROM a HAVING (SELECT shop) > 1",
        "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b GROUP BY a_id HAVING COUNT(*) > shop AND pay > 10)",
        "SELECT shop, SUM(pay), (SELECT size FROM b WHERE id = COUNT(*)) AS s FROM a GROUP BY shop",
        "SELECT shop, (SELECT size FROM b WHERE id = MIN(pay)) AS s FROM a GROUP BY shop",
        "SELECT (SELECT SUM(pay) FROM b WHERE id = 1) AS s FROM a",
        "SELECT shop FROM a GROUP BY shop HAVING EXISTS (SELECT 1 FROM b WHERE size * 4 > SUM(pay))",
        "SELECT shop, (SELECT COUNT(*) + MIN(a.pay) FROM b) AS s FROM a GROUP BY shop"
      })
  void isAnswered(String sql) {
    twins.same(sql.replace("#", JOIN));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT SUM(pay) # GROUP BY id",
        "SELECT a.id, b.id, SUM(pay) # GROUP BY id",
        "SELECT a.id AS x, SUM(pay) # GROUP BY id",
        "SELECT a.id, SUM(pay) # GROUP BY id + 0",
        "SELECT a.id, b.id, pay # ORDER BY id",
        "SELECT a.id, b.id, pay # HAVING id > 1",
        "SELECT a.id, pay # ORDER BY id + 1",
        "SELECT SUM(pay) FROM a GROUP BY shop HAVING id > 1",
        "SELECT SUM(pay) FROM a GROUP BY shop % 2 HAVING shop % 2 = 1",
        "SELECT SUM(pay) FROM a GROUP BY shop HAVING (SELECT pay) > 1",
        "SELECT pay FROM a WHERE id = (SELECT size FROM b WHERE id = COUNT(*))",
        "SELECT pay FROM a WINDOW w AS (ORDER BY nothing)"
      })
  void isAnError(String sql) {
    twins.sameError(sql.replace("#", JOIN));
  }

  @Test
  void aTableMayBeNamedLikeTheDriversAliases() {
    twins.run(
        "CREATE TABLE t1 (id INT PRIMARY KEY, pay INT, size ENUM('s', 'm') NOT NULL)",
        "INSERT IGNORE INTO t1 VALUES (1, 0, NULL), (5, 0, 'm')",
        "UPDATE t1 SET pay = 7 WHERE EXISTS (SELECT 1 FROM b WHERE b.a_id = t1.id)",
        "SELECT * FROM t1",
        "DELETE FROM t1 WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.a_id = t1.id)",
        "SELECT * FROM t1");
  }
}
