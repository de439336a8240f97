package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Functions that only the server computes, on plain columns, whose results the driver goes on with.
 */
@Tag(OnMariaDb.CONNECTOR_J)
class ServerFunctionsTest {
  @Test
  void resultsAreSortedGroupedAndCombinedInTheDriver() throws SQLException {
    try (Twins twins = new Twins("tables: {t: {name: [], pay: []}}", "", List.of("Zanzibar"))) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(40), pay INT, g POINT, xml VARCHAR(20), n INT, day VARCHAR(20))",
          "INSERT INTO t VALUES (1, 'Zanzibar', 5, POINT(1, 2), '<a>7</a>', 1234, '2020 45'), (2, 'Bo', 7, POINT(3, 4), '<a>8</a>', 1, '2021 1')");
      for (String function :
          List.of(
              "ST_X(g)",
              "ST_Distance(g, POINT(0, 1))",
              "ST_AsText(g)",
              "ST_AsBinary(g)",
              "ST_SRID(g)",
              "ST_Dimension(g)",
              "ST_GeometryType(g)",
              "ST_Contains(ST_GeomFromText('POLYGON((0 0,0 3,3 3,3 0,0 0))'), g)",
              "ExtractValue(xml, '/a')",
              "WEIGHT_STRING(xml)",
              "FORMAT(n, 1, 'sv_SE')",
              "HEX(CAST(n AS DECIMAL))",
              "STR_TO_DATE(day, '%Y %j')")) {
        twins.run(
            "SELECT name, %1$s FROM t ORDER BY %1$s, name".formatted(function),
            "SELECT SUM(pay) s FROM t GROUP BY %s ORDER BY s".formatted(function),
            "SELECT IF(pay > 5, LENGTH(%s), pay) FROM t ORDER BY id"
                .formatted(function.replace("'sv_SE'", "'en_US'")));
      }
      twins.run(
          "SELECT CONCAT(name, ExtractValue(xml, '/a')) FROM t ORDER BY id",
          "SELECT id FROM t WHERE ST_Distance(g, POINT(0, 0)) < pay ORDER BY id",
          "SELECT COUNT(*) FROM (SELECT name FROM t ORDER BY RAND(3), name LIMIT 1) one",
          "UPDATE t SET name = ST_AsText(g) WHERE id = 2",
          "SELECT name FROM t ORDER BY id");
      twins.refused("SELECT id FROM t WHERE name = ExtractValue('<a>Zanzibar</a>', '/a')");
      twins.refused("SELECT id FROM t WHERE name = UpdateXML(xml, '/a', 'Zanzibar')");
      twins.refused("SELECT ExtractValue(name, '/Zanzibar') FROM t");
    }
  }
}
