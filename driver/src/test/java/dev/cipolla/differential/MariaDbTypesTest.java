package dev.cipolla.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The class and text of each type on MariaDB. The build runs it with each of the two drivers. */
@EnabledIfSystemProperty(named = "test.server", matches = "mariadb")
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
@Tag(OnMariaDb.ONLY)
class MariaDbTypesTest {
  private static final List<String> COLUMNS =
      """
      tinyint(1): 2; 0
      tinyint: -128
      smallint: -32768
      smallint unsigned: 65535
      mediumint: 1999
      int unsigned: 4294967295
      bigint unsigned: 18446744073709551615
      decimal(30,10): 0; 0.0000001
      float: 1.1; 1234567.8
      double: 1e20; 100
      double(9,2): 1
      bit(1): 1; 0
      bit(12): 2049; 0
      year: 2020
      date: '2020-02-03'
      time(3): '01:02:03.400'; '00:00:00'; '100:00:00'
      time: '23:59:59'
      datetime(3): '2020-02-03 04:05:06.17'; '2021-03-28 04:30:00'
      datetime: '1969-12-31 23:59:59'
      timestamp(6): '2020-02-03 04:05:06.5'
      char(5): 'y '
      text: '😀'
      enum('a','bb'): 'bb'
      json: '[1,  2]'
      binary(2): '1'
      varbinary(9): x'0041'
      blob: '5'
      """
          .lines()
          .toList();

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void eachTypeReadsAsFromAPlainTable(String options) throws SQLException {
    StringBuilder differences = new StringBuilder();
    try (Twins twins =
        new Twins(
            "tables: {t: {id: plain, '*': []}}",
            options,
            List.of("4294967295", "2020-02-03", "23:59:59"))) {
      twins.run(
          IntStream.range(0, COLUMNS.size())
              .mapToObj(i -> "c" + i + " " + COLUMNS.get(i).split(": ")[0] + " NULL")
              .collect(
                  Collectors.joining(
                      ", ", "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, ", ")")));
      for (int i = 0; i < COLUMNS.size(); i++) {
        twins.run(
            "INSERT INTO t (c"
                + i
                + ") VALUES ("
                + COLUMNS.get(i).split(": ")[1].replace("; ", "), (")
                + ")");
        String difference =
            twins.difference(
                Probe.of("SELECT c" + i + " FROM t WHERE id > ? AND c" + i + " IS NOT NULL", 0));
        differences.append(difference.isEmpty() ? "" : "\n" + COLUMNS.get(i) + difference);
      }
    }
    assertEquals("", differences.toString());
  }

  @Test
  void fractionsOfSecondsArriveAsThroughTheWrappedDriver() throws SQLException {
    try (Twins twins = new Twins("tables: {t: {hidden: [order]}}", "", List.of("2019-08-07"))) {
      LocalDateTime moment = LocalDateTime.parse("2020-02-03T04:05:06.789");
      twins.run("CREATE TABLE t (hidden DATETIME(3), shown DATETIME(3))");
      twins.same("INSERT INTO t VALUES (?, ?)", moment, moment);
      twins.run("INSERT INTO t VALUES ('2021-01-01 00:00:00.5', '2021-01-01 00:00:00.5')");
      twins.same(
          "INSERT INTO t (hidden) VALUES (?)", LocalDateTime.parse("2019-08-07T06:05:04.321"));
      twins.run("INSERT INTO t SELECT hidden, shown FROM t");
      twins.same("SELECT * FROM t");
    }
  }
}
