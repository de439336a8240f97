package dev.cipolla.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random schemas, policies and statements must give the plain database's answers, and send no
 * marker. {@code -Dseeds=1-200 -Dstatements=500} runs more of them.
 */
class GeneratedTest {
  private static final List<String> URL_OPTIONS =
      List.of("", "", "&useServerPrepStmts=true", "&useAffectedRows=true");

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
        if (!difference.isEmpty()) {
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
