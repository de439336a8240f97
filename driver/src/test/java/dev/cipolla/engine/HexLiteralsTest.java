package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code 0x41} is a string or a number, by its place. To MariaDB, {@code X'41'} is only a string.
 */
@Tag(OnMariaDb.CONNECTOR_J)
class HexLiteralsTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void keepsWhatEachSpellingMeans(String options) throws SQLException {
    try (Twins twins = new Twins("tables: {t: {pay: [eq], code: [eq]}}", options, List.of())) {
      twins.run(
          "CREATE TABLE t (id INT PRIMARY KEY, n INT, raw VARBINARY(4), pay INT, code VARBINARY(4))",
          "INSERT INTO t VALUES (0, 0, 0x00, 0, 0x00), (1, 1, X'31', 1, X'31'), (49, 49, 0x41, 49, 0x41), (65, 65, 0x141, 65, b'1000010')");
      for (String literal : List.of("0x31", "X'31'", "x'41'", "b'110001'", "0b1", "0x141")) {
        twins.run(
            "SELECT pay FROM t WHERE id = " + literal,
            "SELECT pay FROM t WHERE n BETWEEN 0x01 AND " + literal + " ORDER BY id",
            "SELECT pay FROM t WHERE id IN (0x41, " + literal + ") ORDER BY id",
            "SELECT pay FROM t WHERE raw = " + literal + " OR code = " + literal + " ORDER BY id");
      }
      twins.run(
          "SELECT id FROM t WHERE pay = 0x31",
          "SELECT pay, n + 0x10, n & 0x0F, pay | 0x100, pay & b'11', 0xFFFFFFFFFFFFFFFF ^ pay FROM t ORDER BY id",
          "UPDATE t SET n = 0x31, pay = 7 WHERE id = 0x41",
          "INSERT INTO t (id, n, pay) VALUES (0x32, b'11', 3)",
          "SET @one = 0x31",
          "SELECT pay FROM t WHERE id = @one",
          "DELETE FROM t WHERE id BETWEEN 0x02 AND 0x31",
          "SELECT * FROM t ORDER BY id");
      if (!MySqlServer.isMariaDb()) {
        twins.run(
            "INSERT INTO t (id, n, pay) SELECT id + 100, 0x31, pay FROM t",
            "SELECT * FROM t ORDER BY id");
      }
    }
  }
}
