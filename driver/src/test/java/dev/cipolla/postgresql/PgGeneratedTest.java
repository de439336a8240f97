package dev.cipolla.postgresql;

import dev.cipolla.testkit.PostgresServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random statements beside plain PostgreSQL. {@code -Dseeds=1-50} tries more. */
@Tag(PostgresServer.TAG)
class PgGeneratedTest {
  static IntStream seeds() {
    String[] range = System.getProperty("seeds", "1-3").split("-");
    return IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[1]));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesThePlainOutcomes(int seed) throws SQLException {
    String columns =
        List.of(
                "{id: plain, '*': []}",
                "{'*': [eq, order]}",
                "{i: [eq], n: [order], t: [eq, search], v: [search], d: [order], z: [eq], f: [eq]}")
            .get(seed % 3);
    PgStatements random = new PgStatements(seed);
    List<String> statements = new ArrayList<>();
    for (String table : List.of("one", "two")) {
      statements.add("CREATE TABLE " + table + " (" + PgStatements.COLUMNS + ")");
      for (int id = 0; id < 16; id++) {
        statements.add(random.insert(table, id));
      }
    }
    for (int i = 1; i <= 300; i++) {
      statements.addAll(
          i % 8 == 0 ? List.of(random.write(), "SELECT * FROM one") : List.of(random.query()));
    }
    try (PgTwins twins =
        new PgTwins(
            "tables: {one: "
                + columns
                + ", two: "
                + columns
                + "}"
                + (seed % 2 == 0 ? "\nbound: [one]" : ""),
            "Quillfeather")) {
      twins.ignoreSizes();
      twins.run(statements.toArray(String[]::new));
    }
  }
}
