package dev.cipolla.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A computed update of several rows names them in a list, where their keys allow that. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class KeyListsTest {
  static Stream<Arguments> keys() {
    return Stream.of("", "&useServerPrepStmts=true")
        .flatMap(
            options ->
                Stream.of(
                    Arguments.of(
                        options,
                        "BIGINT",
                        "plain",
                        "9007199254740992",
                        "9007199254740993",
                        "9007199254740994"),
                    Arguments.of(options, "INT", "plain", "-1", "0", "1"),
                    Arguments.of(options, "INT", "[eq]", "1", "2", "3"),
                    Arguments.of(options, "VARBINARY(3)", "plain", "x'41'", "x'4120'", "x'ff'"),
                    Arguments.of(options, "VARCHAR(3)", "[eq]", "'a'", "'B'", "'c'")));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void eachRowGetsItsOwnValues(
      String options, String type, String rule, String one, String two, String three)
      throws SQLException {
    try (Twins twins =
        new Twins(
            "tables: {t: {shop: " + rule + ", id: " + rule + ", pay: [], note: []}}",
            options,
            List.of("Wombat"))) {
      twins.run(
          "CREATE TABLE t (shop INT, id "
              + type
              + ", pay INT, note TEXT, n INT DEFAULT 0, PRIMARY KEY (shop, id))",
          "INSERT INTO t (shop, id, pay, note) VALUES (1, %1$s, 10, 'a'), (1, %2$s, 20, NULL), (1, %3$s, 30, 'c'), (2, %1$s, 40, 'd'), (2, %2$s, 50, 'e')"
              .formatted(one, two, three));
      for (String sql :
          List.of(
              "UPDATE t SET pay = pay + 1, note = CONCAT(note, 'Wombat'), n = n + 1 WHERE shop = 1",
              "UPDATE t SET pay = pay * 2 WHERE id = " + one,
              "UPDATE t SET pay = pay - 1, note = IF(pay > 25, NULL, 'x') WHERE shop = 1 ORDER BY pay DESC",
              "UPDATE t SET pay = pay + 3, shop = shop + 5 WHERE shop = 2",
              "UPDATE t SET pay = pay + 5",
              "CREATE TRIGGER raised BEFORE UPDATE ON t FOR EACH ROW SET NEW.pay = NEW.pay + 100",
              "UPDATE t SET pay = pay + 7 WHERE shop = 1")) {
        twins.run(sql, "SELECT * FROM t");
      }
      assertThat(twins.repeatedCells()).isEmpty();
    }
  }
}
