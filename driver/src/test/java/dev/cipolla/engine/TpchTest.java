package dev.cipolla.engine;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries at scale 0.01, with every column encrypted. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class TpchTest {
  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins = new Twins(Tpch.policy(), "&rewriteBatchedStatements=true", Tpch.SECRETS);
    for (String name : Tpch.TABLES) {
      twins.run(Tpch.definition(name));
      for (Connection side : List.of(twins.plain(), twins.encrypted())) {
        Tpch.fill(side, name, () -> {});
        try (Statement analyze = side.createStatement()) {
          analyze.execute("ANALYZE TABLE " + name);
        }
      }
    }
  }

  @AfterAll
  static void drop() throws SQLException {
    if (twins != null) {
      twins.close();
    }
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, 22);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesThePlainAnswer(int number) throws IOException {
    String[] statements =
        Tpch.query(number)
            // Trino types a literal in a way that MySQL does not.
            .replaceAll("decimal '(.*?)'", "$1")
            // MariaDB takes no list of columns after a derived table.
            .replace("count(o_orderkey)", "count(o_orderkey) AS c_count")
            .replace("c_orders (c_custkey, c_count)", "c_orders")
            .split(";");
    twins.run(statements);
    assertTrue(
        Outcome.of(twins.plain(), Probe.of(statements[statements.length - 1])).lines().size() > 1,
        "no rows");
  }
}
