package dev.cipolla.postgresql;

import dev.cipolla.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    return Stream.of(System.getProperty("scripts", "queries,types,writes,definitions").split(","))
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
}
