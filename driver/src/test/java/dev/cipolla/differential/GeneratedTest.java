package dev.cipolla.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random schemas, policies and statements must give the plain database's answers, and send no
 * marker. {@code -Dseeds=1-200 -Dstatements=500} runs more of them.
 */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class GeneratedTest {
  private static final List<String> URL_OPTIONS =
      List.of("", "", "&useServerPrepStmts=true", "&useAffectedRows=true");

  /** The refusals that are right, each for a statement to which MySQL has more than one answer. */
  private static final Pattern EXPECTED_REFUSAL =
      Pattern.compile(
          "(?s).*extra: +\\[error 0A000 0]\\n  message: Cipolla refuses to compare ("
              + String.join(
                  "|",
                  "a number of more than 15 digits with text or a DOUBLE",
                  "a column with a time that has more decimals than it",
                  "times and other types in one IN list",
                  "a TIME with NULL in BETWEEN or IN",
                  "a TIME with a list of texts under useServerPrepStmts",
                  "an indexed ENUM or SET in MIN or MAX",
                  "a BIGINT UNSIGNED with a negative number",
                  "a row of columns from both sides of an outer join")
              + "), where[^\\n]*");

  /** The statements of the usual seeds that are known to differ. Any other difference fails. */
  private static final Set<String> KNOWN_DIFFERENCES =
      Set.of(
          // The server counts an upsert from NULL to NULL as a change if the column has a default.
          "2/30",
          // A small unsigned integer has another class after a temporary table, or in MariaDB's
          // UNION.
          MySqlServer.isMariaDb() ? "5/40" : "5/17",
          // MySQL cuts short what REPLACE makes of constants in a UNION.
          "6/28");

  static IntStream seeds() {
    String[] range = System.getProperty("seeds", "1-6").split("-");
    return IntStream.rangeClosed(
        Integer.parseInt(range[0]), Integer.parseInt(range[range.length - 1]));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void answersAreThePlainDatabases(int seed) throws SQLException {
    assertEquals("", String.join("\n", failures(seed, Integer.getInteger("statements", 250))));
  }

  static List<String> failures(int seed, int statements) throws SQLException {
    Dice dice = new Dice(seed);
    RandomSchema schema = new RandomSchema(dice);
    RandomExpressions expressions = new RandomExpressions(dice, schema);
    RandomQueries queries = new RandomQueries(dice, schema, expressions);
    RandomWrites writes = new RandomWrites(dice, schema, expressions);
    List<String> failures = new ArrayList<>();
    try (Twins twins = new Twins(schema.policy(), dice.pick(URL_OPTIONS), Domain.MARKERS)) {
      schema.setup.forEach(twins::run);
      for (int i = 0; i < statements; i++) {
        boolean write = dice.oneIn(4);
        Probe probe =
            write
                ? queries.probe(writes.next(dice.pick(schema.tables)), false, false)
                : queries.next();
        String difference = write ? write(twins, probe, schema, dice) : twins.difference(probe);
        if (!difference.isEmpty()
            && !EXPECTED_REFUSAL.matcher(difference).matches()
            && !(KNOWN_DIFFERENCES.contains(seed + "/" + i) && !difference.contains("leaked"))) {
          failures.add("seed " + seed + ", statement " + i + ": " + probe + difference);
        }
      }
    }
    if (!failures.isEmpty()) {
      failures.add(schema.policy() + String.join(";\n", schema.setup));
    }
    return failures;
  }

  /** Compares the tables too. A write that differs is undone, so that it fails no later one. */
  private static String write(Twins twins, Probe probe, RandomSchema schema, Dice dice) {
    twins.run("START TRANSACTION");
    String difference = twins.difference(probe);
    for (int i = 0; i < schema.tables.size() && difference.isEmpty(); i++) {
      difference = twins.difference(Probe.of("SELECT * FROM " + schema.tables.get(i).name()));
    }
    boolean keep = dice.oneIn(3) && !probe.sql().startsWith("DELETE");
    twins.run(keep && difference.isEmpty() ? "COMMIT" : "ROLLBACK");
    return difference;
  }

  @Test
  void theWireTapSeesWhatIsSentInTheClear() throws SQLException {
    try (Twins twins = new Twins("tables: {t: {a: []}}", "", Domain.MARKERS)) {
      assertTrue(twins.difference(Probe.of("SELECT ? AS a", "quokkafjord")).contains("leaked"));
    }
  }
}
