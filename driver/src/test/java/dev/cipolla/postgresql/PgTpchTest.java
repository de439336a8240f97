package dev.cipolla.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.differential.WireTap;
import dev.cipolla.engine.Tpch;
import dev.cipolla.testkit.PostgresServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The 22 TPC-H queries, with every column encrypted. */
@Tag(PostgresServer.TAG)
class PgTpchTest {
  @Test
  void givesThePlainAnswers() throws IOException, SQLException {
    try (PgTwins twins =
        new PgTwins(
            "",
            "&stringtype=unspecified&reWriteBatchedInserts=true",
            Tpch.policy(),
            Tpch.SECRETS)) {
      for (String name : Tpch.TABLES) {
        twins.run(Tpch.definition(name));
        Tpch.fill(twins.plain, name, () -> {});
        Tpch.fill(twins.encrypted, name, () -> assertThat(WireTap.leaked(Tpch.SECRETS)).isEmpty());
      }
      twins.run(
          "CREATE INDEX ON lineitem (l_partkey, l_suppkey)",
          "CREATE INDEX ON orders (o_custkey)",
          "ANALYZE");
      List<String> statements = new ArrayList<>();
      for (int number = 1; number <= 22; number++) {
        statements.addAll(List.of(Tpch.query(number).split(";")));
      }
      twins.run(statements.toArray(String[]::new));
    }
  }
}
