package dev.cipolla.jmeter.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.TargetResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole benches of a user's workload, on two databases in memory. */
class OwnWorkloadTest {

  @TempDir Path folder;
  private final Map<String, String> urls = new TreeMap<>();
  private String pairTargets = "none";

  @BeforeEach
  void createTargets() throws SQLException {
    for (String name : List.of("a", "b")) {
      urls.put(name, "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
      execute(
          name,
          "CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t SELECT x, 0 FROM system_range(1, 5)");
    }
  }

  private void execute(String target, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(urls.get(target))) {
      connection.createStatement().execute(sql);
    }
  }

  private Results bench(String yaml) throws IOException, SQLException {
    return BriefBench.run(
        Files.writeString(folder.resolve("w.yaml"), yaml), urls, Map.of(), pairTargets);
  }

  @Test
  void writesAndClocksDoNotPassForWrongAnswers() throws Exception {
    String workload =
        """
        parameters: {id: {range: [1, 5]}, next: {sequence: t.id}}
        queries:
          read: SELECT n FROM t WHERE id = :id
          bump: {group: writes, weight: 0.5, sql: "UPDATE t SET n = n + 1 WHERE id = :id"}
          add: {group: writes, sql: "INSERT INTO t VALUES (:next, 0)"}
          clock: SELECT 1 AS one, RAND() AS moving
          name: {compare: false, sql: SELECT DATABASE()}
        """;
    Results first = bench(workload);
    assertThat(first.problems()).isEmpty();
    assertThat(first.warnings())
        .anyMatch(w -> w.contains("its column moving was not compared"))
        .noneMatch(w -> w.startsWith("read"));
    assertThat(first.targets().get("b").mixes().get(0).weights())
        .containsEntry("read", 10)
        .containsEntry("bump", 5);
    assertThat(first.targets().get("b").database().rows()).containsKey("T");

    execute("b", "UPDATE t SET n = -1");
    Results second = bench(workload);
    assertThat(second.problems()).isEmpty();
    assertThat(second.warnings())
        .anyMatch(w -> w.startsWith("read was not compared: the workload writes to T"));
  }

  @Test
  void aDifferenceNamesItsColumnWhichCanBeIgnored() throws Exception {
    execute("b", "UPDATE t SET n = 1");
    assertThat(bench("queries: {all: SELECT * FROM t}").problems())
        .singleElement()
        .asString()
        .contains("other values in the column n.");
    assertThat(bench("queries: {all: {sql: SELECT * FROM t, ignore: N}}").problems()).isEmpty();
  }

  @Test
  void everyRefusalIsListedAndTheRestIsMeasured() throws Exception {
    execute("a", "CREATE TABLE u (x INT)");
    Results results =
        bench(
            "queries: {bad: SELECT * FROM u, one: SELECT 1, worse: DELETE FROM u, two: SELECT 2}");
    assertThat(results.problems())
        .hasSize(2)
        .anyMatch(p -> p.startsWith("bad fails on b"))
        .anyMatch(p -> p.startsWith("worse fails on b"));
    assertThat(results.measuredQueries()).containsExactly("one", "two");
    assertThat(results.targets().get("b").mixes().get(0).weights()).containsOnlyKeys("one", "two");
  }

  @Test
  void ownThresholdsAndInvariantsAreApplied() throws Exception {
    Results results =
        bench(
            """
        queries:
          strict: {sql: SELECT 1, minShare: 10}
          spoil: {alone: false, rollback: 0.5, steps: [UPDATE t SET n = 1]}
        invariants: {untouched: SELECT * FROM t WHERE n <> 0}
        """);
    assertThat(results.problems())
        .hasSize(3)
        .anyMatch(p -> p.startsWith("strict share on b"))
        .contains("invariant untouched on b: 5 rows break it");
    assertThat(results.targets().get("b").queries().get("spoil").rollbacks()).isPositive();
  }

  @Test
  void thinkingSlowsAClosedLoopAndOneDatabaseTwiceIsRemarkedOn() throws Exception {
    urls.put("b", urls.get("a"));
    Results results = bench("queries: {one: {sql: SELECT 1, think: 10ms}}");
    assertThat(results.targets().get("a").queries().get("one").throughput())
        .isPositive()
        .isLessThan(260);
    assertThat(results.warnings()).anyMatch(w -> w.startsWith("a and b name the same database"));
  }

  @Test
  void twoQueriesOfEqualWeightAreOnePairAndOneMix() throws Exception {
    pairTargets = "last";
    TargetResults last = bench("queries: {one: SELECT 1, two: SELECT 2}").targets().get("b");

    assertThat(last.pairs()).hasSize(1);
    assertThat(last.closedLoops()).containsOnlyKeys("one", "two", "mix");
  }

  @Test
  void processorListsAreRead() {
    assertThat(Pinning.parse("0-2,8")).containsExactly(0, 1, 2, 8);
  }
}
