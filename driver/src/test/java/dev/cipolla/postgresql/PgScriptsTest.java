package dev.cipolla.postgresql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.dialect.Sql;
import dev.cipolla.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each script beside plain PostgreSQL, with its protected columns under each choice of onions.
 */
@Tag(PostgresServer.TAG)
class PgScriptsTest {
  private static final String POLICY = "-- policy: ";

  static Stream<Arguments> scripts() {
    return Stream.of(
            System.getProperty("scripts", "queries,types,writes,definitions,bound").split(","))
        .flatMap(
            name ->
                Stream.of(System.getProperty("onions", "[];[eq];[eq, order, search]").split(";"))
                    .map(onions -> Arguments.of(name, onions)));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void givesThePlainOutcomes(String name, String onions) throws IOException, SQLException {
    List<String> lines =
        Files.readAllLines(Path.of("src/test/resources/postgresql", name + ".sql"));
    String policy =
        lines.stream()
            .filter(line -> line.startsWith(POLICY))
            .map(line -> line.substring(POLICY.length()).replace("ONIONS", onions))
            .collect(Collectors.joining("\n"));
    try (PgTwins twins = new PgTwins(policy, "Quillfeather", "Marrowby", "corp.test", "73519")) {
      twins.run(
          lines.stream()
              .filter(line -> !line.isBlank() && !line.startsWith("--"))
              .toArray(String[]::new));
    }
  }

  @Test
  void bucketsSumsAndSealedOnionsGiveThePlainOutcomes() throws IOException, SQLException {
    givesThePlainOutcomes("layouts", "");
  }

  @Test
  void aBoundCellThatIsMovedToAnotherRowFailsWhenItIsRead() throws SQLException {
    try (PgTwins twins = new PgTwins("tables: {t: {a: []}}\nbound: [t]");
        Connection raw = DriverManager.getConnection(twins.encryptedDatabase.url())) {
      twins.run(
          "CREATE TABLE t (id serial PRIMARY KEY, a int)", "INSERT INTO t (a) VALUES (10), (20)");
      Sql.execute(raw, "UPDATE t SET id = 3 WHERE id = 2");
      twins.run("SELECT * FROM t WHERE id = 1");
      assertThatThrownBy(() -> Sql.rows(twins.encrypted, "SELECT a FROM t WHERE id = 3"))
          .hasMessageContaining("fails authentication");
    }
  }
}
