package dev.cipolla.jmeter.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.jmeter.element.QuerySampler;
import dev.cipolla.jmeter.element.Trees;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.jmeter.assertions.ResponseAssertion;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jmeter.timers.ConstantTimer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The elements in a real JMeter engine, on a database in memory. */
class PlanRunnerTest {
  private static final Installation PROJECT = new Installation(Path.of("..").toAbsolutePath());

  @TempDir Path folder;
  private final String url = "jdbc:h2:mem:" + UUID.randomUUID();
  private final Properties properties = new Properties();
  private final Interruption interruption = new Interruption();
  private Consumer<String> onProgress = message -> {};
  private Connection database;
  private PlanRunner runner;

  @BeforeEach
  void setUp() throws Exception {
    database = DriverManager.getConnection(url);
    execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    Path workload =
        Files.writeString(
            folder.resolve("w.yaml"),
            """
            parameters: {id: {sequence: 10}}
            queries:
              refused: SELECT SIGNAL('0A000', 'not here')
              read: SELECT * FROM t WHERE id = 1
              remove:
                before: INSERT INTO t VALUES (:id)
                sql: DELETE FROM t WHERE id = :id
                after: DELETE FROM t WHERE id = :id
            """);
    Map.of(
            "workload",
            workload.toString(),
            "a.url",
            url,
            "findKnee",
            "false",
            "threads",
            "2",
            "seconds",
            "0.02",
            "warmUp",
            "0",
            "limit",
            "0.1",
            "hold",
            "0.02")
        .forEach((name, value) -> properties.setProperty("cipolla." + name, value));
    runner = new PlanRunner(PROJECT, interruption, Path.of("target/jmeter.log"));
  }

  @AfterEach
  void close() throws SQLException {
    interruption.close();
    database.close();
  }

  private void execute(String sql) {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private Results run(String file, String query, TestElement... added) {
    Plan plan =
        runner
            .load(PROJECT.testPlans(file))
            .onTargets(List.of("a"))
            .instead("phase", List.of(query.split(",")));
    Arrays.stream(added).forEach(plan.tree().getTree(plan.tree().getArray()[0])::add);
    Run run = new Run("test", Gate.DEFAULT, message -> onProgress.accept(message), results -> {});
    runner.run(plan, properties, run);
    return run.finish();
  }

  private static ResponseAssertion answers(String message) {
    ResponseAssertion assertion = new ResponseAssertion();
    assertion.setTestFieldResponseMessage();
    assertion.setToEqualsType();
    assertion.addTestString(message);
    return assertion;
  }

  @Test
  void everyDeleteFindsItsRowAndNoneIsLeft() throws SQLException {
    Results results = run("pairs.jmx", "remove", answers("1 rows"));

    assertThat(results.problems()).isEmpty();
    assertThat(results.targets().get("a").queries().get("remove").samples()).isPositive();
    assertThat(ScratchResources.ask(database, "SELECT COUNT(*) FROM t")).isEqualTo("1");
  }

  @Test
  void aFailedAssertionCountsAsAnError() {
    assertThat(run("pairs.jmx", "read", answers("2 rows")).problems())
        .anyMatch(problem -> problem.startsWith("read errors on a"));
  }

  @Test
  void lostConnectionsAreOpenedAgain() {
    properties.setProperty("cipolla.warmUp", "0.01");
    onProgress =
        message -> {
          if (message.contains("round 1,")) {
            onProgress = later -> {};
            execute(
                "SELECT ABORT_SESSION(session_id) FROM information_schema.sessions WHERE session_id <> SESSION_ID()");
          }
        };

    Results results = run("pairs.jmx", "read");

    assertThat(results.failures()).isEmpty();
    assertThat(results.phases().get(0).restarts()).isEqualTo(1);
    assertThat(results.targets().get("a").queries().get("read").errors()).isPositive();
    assertThat(results.passed()).isFalse();
  }

  @Test
  void theSearchForAStableRateEnds() {
    assertThat(run("open-load.jmx", "read").targets().get("a").stableRates().get("read").trials())
        .isNotEmpty();
  }

  @Test
  void whatTheGroupCannotHonourIsRefused() {
    ConstantTimer timer = new ConstantTimer();
    timer.setName("think time");
    assertThat(run("pairs.jmx", "read", timer).failures())
        .singleElement()
        .asString()
        .contains("cannot run \"think time\"");

    properties.setProperty("cipolla.threads", "several");
    assertThat(run("pairs.jmx", "read").failures())
        .singleElement()
        .asString()
        .contains("\"Threads\" must be a whole number");
  }

  @Test
  void aBadUrlIsReportedWithoutItsPassword() {
    properties.setProperty("cipolla.a.url", "jdbc:nothing://u:hunter2@h/?password=hunter2");

    assertThat(run("pairs.jmx", "read").failures())
        .singleElement()
        .asString()
        .contains("No JDBC driver")
        .doesNotContain("hunter2");
  }

  @Test
  void aRefusalCostsOnlyItsOwnQuery() {
    Results results = run("pairs.jmx", "refused,read");
    assertThat(results.problems()).singleElement().asString().startsWith("refused fails on a");
    assertThat(results.measuredQueries()).containsExactly("read");
  }

  @Test
  void aSamplerCanHoldItsOwnTransaction() throws SQLException {
    Plan plan =
        runner.load(PROJECT.testPlans("pairs.jmx")).onTargets(List.of("a")).only(List.of("Q7"));
    QuerySampler sampler = Trees.find(plan.tree(), QuerySampler.class).get(0);
    sampler.setProperty(QuerySampler.PARAMETERS.key(), "id: {sequence: 10}");
    sampler.setProperty(
        QuerySampler.STEPS.key(), "rollback: 1\nsteps:\n  - INSERT INTO t VALUES (:id)");
    Run run = new Run("test", Gate.DEFAULT, message -> {}, results -> {});
    runner.run(plan, properties, run);
    Figures figures = run.finish().targets().get("a").queries().get("Q7");
    assertThat(figures.rollbacks()).isPositive().isEqualTo(figures.samples());
    assertThat(ScratchResources.ask(database, "SELECT COUNT(*) FROM t")).isEqualTo("1");
  }
}
