package dev.cipolla.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The first three files of SQLite's sqllogictest, with every column encrypted. They come in a jar
 * of 110 MB, so this runs only with {@code -Psqllogictest -Dtest=PgLogicCorpus}.
 */
@Tag(PostgresServer.TAG)
class PgLogicCorpus {
  @ParameterizedTest
  @ValueSource(strings = {"select1", "select2", "select3"})
  void givesThePlainAnswers(String file) throws IOException, SQLException {
    try (InputStream in = getClass().getResourceAsStream("/test/" + file + ".test");
        PgTwins twins = new PgTwins("tables: {t1: {'*': [eq, order]}}")) {
      String[] statements =
          Stream.of(
                  new String(in.readAllBytes(), StandardCharsets.UTF_8)
                      .replace("\r", "")
                      .split("\n\n"))
              .map(String::strip)
              .filter(record -> record.startsWith("statement ok") || record.startsWith("query"))
              .map(PgLogicCorpus::statementOf)
              .toArray(String[]::new);
      assertThat(statements).hasSizeGreaterThan(1000);
      twins.run(statements);
    }
  }

  /**
   * Only "nosort" promises a total order. Brackets keep the rows of other queries from being
   * compared in order.
   */
  private static String statementOf(String record) {
    String[] parts = record.split("\n----")[0].split("\n", 2);
    return parts[0].contains("sort") && !parts[0].contains("nosort")
        ? "(" + parts[1] + ")"
        : parts[1];
  }
}
