package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain ZEROFILL columns beside protected ones. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class ZeroFillTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void keepTheirZerosWhereTheServerDoes(String options) throws SQLException {
    try (Twins twins =
        new Twins(
            "tables: {inv: {name: [eq], total: []}, cust: {name: []}}",
            options,
            List.of("Quillon"))) {
      twins.run(
          "CREATE TABLE inv (id INT(6) UNSIGNED ZEROFILL AUTO_INCREMENT PRIMARY KEY, zip MEDIUMINT(5) ZEROFILL, d NUMERIC (7, 2) ZEROFILL,"
              + " f FLOAT(7,2) ZEROFILL, g DOUBLE ZEROFILL, b BIGINT ZEROFILL, t TINYINT(2) ZEROFILL, name VARCHAR(90), total DECIMAL(8,2))",
          "CREATE TABLE cust (id INT PRIMARY KEY, name VARCHAR(90))",
          "CREATE TABLE open (id SMALLINT(4) ZEROFILL PRIMARY KEY)",
          "INSERT INTO inv VALUES (NULL, 501, 1.5, 1.5, 1.5, 7, 3, 'Quillon', 10), (NULL, 90210, 22, 22, 22, 8, 104, 'Marlowe', 20)",
          "INSERT INTO inv (name, total) VALUES ('Marlowe', 5)",
          "INSERT INTO cust VALUES (1, 'Quillon'), (2, 'Marlowe')",
          "INSERT INTO open VALUES (1), (2)");
      for (String query :
          List.of(
              "SELECT * FROM inv ORDER BY total",
              "SELECT CONCAT_WS('-', id, zip, d, f, g, b, t, name) c FROM inv ORDER BY total",
              "SELECT i.id, i.zip, c.name FROM inv i JOIN cust c ON c.name = i.name ORDER BY total",
              "SELECT o.id, name FROM open o JOIN inv i ON i.id = o.id ORDER BY total",
              "SELECT zip, SUM(total) s FROM inv GROUP BY zip ORDER BY s",
              "SELECT DISTINCT zip, name FROM inv WHERE total > 0 ORDER BY zip DESC",
              "SELECT id * total a, total + d b, id + 1 c, -id e, ABS(d) f FROM inv WHERE total > id ORDER BY 1",
              "SELECT name, CONCAT(MAX(id)) m, GROUP_CONCAT(id ORDER BY total) g FROM inv WHERE total > 0 GROUP BY name ORDER BY 1",
              "SELECT CONCAT(COALESCE(zip, id), name) c, IF(total > 6, id, 'none') i, LENGTH(CONCAT(zip, name)) l FROM inv ORDER BY total",
              "SELECT id FROM inv WHERE CONCAT(id, name) LIKE '000002M%'",
              "SELECT x.id, x.s FROM (SELECT id, SUM(total) s FROM inv GROUP BY id) x ORDER BY s",
              "SELECT id, name FROM inv UNION ALL SELECT id, name FROM inv WHERE total > 6 ORDER BY 1",
              "SELECT id, CONCAT(LAG(id) OVER (ORDER BY total)) l FROM inv ORDER BY total",
              "SELECT CONCAT((SELECT id FROM inv WHERE total = 10), name) c FROM cust ORDER BY id",
              "SELECT JSON_OBJECT('i', id, 'd', d, 'n', name) j FROM inv ORDER BY total")) {
        twins.same(query);
      }
      twins.same("SELECT * FROM inv WHERE total > ? AND id = ?", 6, "000002");
      twins.run(
          "CREATE TEMPORARY TABLE listed (n INT(5) ZEROFILL, name VARCHAR(90))",
          "INSERT INTO listed SELECT id, name FROM inv",
          "SELECT n, CONCAT(n, name) c FROM listed ORDER BY n",
          "CREATE TEMPORARY TABLE copied AS SELECT id, name FROM inv",
          "SELECT id, CONCAT(id, name) c FROM copied ORDER BY id",
          "UPDATE inv SET name = CONCAT(name, id) WHERE total > 6",
          "UPDATE inv SET name = id WHERE total < 6",
          "CREATE TRIGGER stamp BEFORE UPDATE ON inv FOR EACH ROW SET NEW.name = CONCAT(OLD.name, '/', NEW.id)",
          "UPDATE inv SET total = total + 1",
          "ALTER TABLE inv MODIFY zip INT(8) ZEROFILL",
          "SELECT zip, CONCAT(zip, name) c FROM inv ORDER BY total");
    }
  }
}
