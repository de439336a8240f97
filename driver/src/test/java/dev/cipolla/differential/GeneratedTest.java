package dev.cipolla.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random schemas, policies and statements must give the plain database's answers, and send no
 * marker. {@code -Dseeds=1-200,4016 -Dstatements=500} runs more of them.
 */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class GeneratedTest {
  private static final List<String> URL_OPTIONS =
      List.of("", "", "&useServerPrepStmts=true", "&useAffectedRows=true");

  /** The refusals that are right, each for a statement to which MySQL has more than one answer. */
  private static final Pattern EXPECTED_REFUSAL =
      Pattern.compile(
          "(?s).*extra: +\\[error 0A000 0]\\n  message: Cipolla refuses (to compare ("
              + String.join(
                  "|",
                  "a number of more than 15 digits with text or a DOUBLE",
                  "a column with a time that has more decimals than it",
                  "times and other types in one IN list",
                  "a TIME with NULL in BETWEEN or IN",
                  "a long DECIMAL with a NULL bound",
                  "a TIME with a list of texts under useServerPrepStmts",
                  "an indexed ENUM or SET in MIN or MAX",
                  "a BIGINT UNSIGNED with a negative number",
                  "a row of columns from both sides of an outer join",
                  "an indexed number with a computed one that has more decimals",
                  "the largest value of a DECIMAL with a wider number")
              + "), where|a DELETE from t0 that reads t1, which its foreign keys change"
              + "|a negative integer for an unsigned column under useServerPrepStmts)[^\\n]*");

  /** What became of a statement. All but the first three fail the test. */
  private enum Verdict {
    SAME,
    SAME_UNDER_ANOTHER_PLAN,
    EXPECTED_REFUSAL,
    OTHER_REFUSAL,
    OTHER_ERROR,
    ERROR_ON_ONE_SIDE,
    OTHER_WRITE,
    OTHER_READ,
    LEAK
  }

  private static final Map<Verdict, Integer> COUNTS = new EnumMap<>(Verdict.class);

  @AfterAll
  static void printCounts() {
    System.out.println("Generated statements: " + COUNTS);
  }

  static IntStream seeds() {
    return Stream.of(System.getProperty("seeds", "1-6").split(","))
        .map(range -> range.split("-"))
        .flatMapToInt(
            range ->
                IntStream.rangeClosed(
                    Integer.parseInt(range[0]), Integer.parseInt(range[range.length - 1])));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void answersAreThePlainDatabases(int seed) throws SQLException {
    assertEquals("", String.join("\n", failures(seed, Integer.getInteger("statements", 250))));
  }

  static IntStream someSeeds() {
    return seeds().filter(seed -> System.getProperty("seeds") != null || seed <= 4);
  }

  @ParameterizedTest
  @MethodSource("someSeeds")
  void alsoWithBucketsAndBoundTables(int seed) throws SQLException {
    assertEquals(
        "", String.join("\n", failures(seed, Integer.getInteger("statements", 250), true)));
  }

  static List<String> failures(int seed, int statements) throws SQLException {
    return failures(seed, statements, false);
  }

  private static List<String> failures(int seed, int statements, boolean coarse)
      throws SQLException {
    Dice dice = new Dice(seed);
    RandomSchema schema = new RandomSchema(dice);
    if (coarse) {
      schema.coarsenAndBind(new Dice(-seed));
    }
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
        Verdict verdict = verdict(difference, write);
        if (verdict == Verdict.OTHER_READ
            && new OtherPlans(twins, schema).giveDriversAnswer(probe)) {
          verdict = Verdict.SAME_UNDER_ANOTHER_PLAN;
        }
        COUNTS.merge(verdict, 1, Integer::sum);
        if (verdict.compareTo(Verdict.EXPECTED_REFUSAL) > 0) {
          failures.add("seed " + seed + ", statement " + i + ": " + probe + difference);
        }
      }
      twins
          .repeatedCells()
          .forEach(cell -> failures.add("seed " + seed + ": a cell occurs twice in " + cell));
    }
    if (!failures.isEmpty()) {
      failures.add(schema.policy() + String.join(";\n", schema.setup));
    }
    return failures;
  }

  private static Verdict verdict(String difference, boolean write) {
    boolean plainFails = difference.contains("missing: [error ");
    boolean driverFails = difference.contains("extra:   [error ");
    if (difference.isEmpty()) {
      return Verdict.SAME;
    } else if (difference.contains("leaked:")) {
      return Verdict.LEAK;
    } else if (difference.contains("[error 0A000 ")) {
      return EXPECTED_REFUSAL.matcher(difference).matches()
          ? Verdict.EXPECTED_REFUSAL
          : Verdict.OTHER_REFUSAL;
    } else if (plainFails || driverFails) {
      return plainFails && driverFails ? Verdict.OTHER_ERROR : Verdict.ERROR_ON_ONE_SIDE;
    }
    return write ? Verdict.OTHER_WRITE : Verdict.OTHER_READ;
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
