package dev.cipolla.jmeter.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionTest {
  private final String url = "jdbc:h2:mem:" + UUID.randomUUID();
  private final SplittableRandom random = new SplittableRandom(1);
  private Session session;

  @BeforeEach
  void open() throws SQLException {
    session = new Session(DriverManager.getConnection(url));
    ask(session, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT)");
    ask(session, "INSERT INTO t (n) VALUES (10), (20), (30)");
  }

  @AfterEach
  void close() throws SQLException {
    session.close();
  }

  static List<String> ask(Session session, String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    session.execute(
        NamedSql.parse(sql),
        new Draw(Map.of()),
        (column, value) -> cells.add(String.valueOf(value)));
    return cells;
  }

  private static Feed feed(String steps) {
    return new Feeds().open(Workload.inlineSteps("q", steps, "", Path.of("")), null);
  }

  private Session.Outcome run(Session on, Feed feed) throws SQLException {
    return on.run(feed.query().script(), feed.draw(random), Session.Cells.NONE);
  }

  @Test
  void stepsPassValuesOn() throws SQLException {
    run(
        session,
        feed(
            """
        - {sql: "SELECT id, n FROM t ORDER BY id", as: old, row: middle}
        - let: {twice: ":old.n * 2 + :old.count + size(left('a' + :old.n, 2)) - 2"}
        - {sql: "INSERT INTO t (n) VALUES (:twice)", as: added}
        - UPDATE t SET n = :added.key WHERE id = :old.id
        - {each: old, counter: i, batch: true, sql: "UPDATE t SET n = n + :i WHERE id = :old.id"}
        """));
    assertThat(ask(session, "SELECT n FROM t ORDER BY id")).containsExactly("11", "6", "33", "43");
  }

  @Test
  void loopsDrawAnewAndTheSameRequestDoesTheSameAgain() throws SQLException {
    Feed feed =
        feed(
            """
        - DELETE FROM t
        - repeat: [2, 4]
          parameters: {id: {sequence: 100}, n: {range: [1, 1000000]}}
          sql: INSERT INTO t VALUES (:id, :n)
        """);
    Set<Integer> sizes = new HashSet<>();
    for (int i = 0; i < 40; i++) {
      Draw draw = feed.draw(random);
      session.run(feed.query().script(), draw, Session.Cells.NONE);
      List<String> first = ask(session, "SELECT * FROM t");
      session.run(feed.query().script(), draw, Session.Cells.NONE);
      assertThat(ask(session, "SELECT * FROM t")).isEqualTo(first).doesNotHaveDuplicates();
      sizes.add(first.size() / 2);
    }
    assertThat(sizes).containsExactlyInAnyOrder(2, 3, 4);
  }

  @Test
  void aShareIsRolledBackAndABranchIsTakenByChance() throws SQLException {
    Feed feed =
        feed(
            """
        rollback: 0.25
        steps:
          - chance: 0.8
            sql: INSERT INTO t (n) VALUES (1)
            else: INSERT INTO t (n) VALUES (2)
        """);
    int kept = 0;
    for (int i = 0; i < 1000; i++) {
      kept += run(session, feed).rolledBack() ? 0 : 1;
    }
    assertThat(kept).isBetween(700, 800);
    assertThat(ask(session, "SELECT n FROM t WHERE n < 3")).hasSize(kept);
    assertThat(ask(session, "SELECT n FROM t WHERE n = 2")).hasSizeBetween(110, 190);
  }

  @Test
  void anErrorOrARollbackStepLeavesNothingBehind() throws SQLException {
    assertThat(
            run(session, feed("[DELETE FROM t, {if: 1 < 2, rollback: true}, DROP TABLE t]"))
                .rolledBack())
        .isTrue();
    assertThatThrownBy(
            () ->
                run(
                    session,
                    feed(
                        """
        - DELETE FROM t
        - {sql: SELECT n FROM t, as: none}
        - SELECT :none.n
        """)))
        .hasMessageContaining(":none.n has no value");
    assertThat(ask(session, "SELECT n FROM t")).hasSize(3);
  }

  @Test
  void proceduresGiveTheirOutParametersUnderTheChosenIsolation() throws SQLException {
    try (TestDatabase database = MySqlServer.shared().createDatabase();
        Session mySql = new Session(database.connect())) {
      ask(mySql, "CREATE TABLE t (a INT, b INT, level TEXT)");
      ask(mySql, "CREATE PROCEDURE p(x INT, OUT y INT, INOUT z INT) SET y = x + 1, z = z * 2");
      run(
          mySql,
          feed(
              """
          isolation: read committed
          parameters: {x: {values: [4]}, z: {values: [21]}}
          steps:
            - {sql: "CALL p(:x, :y, :z)", out: {y: integer, z: integer}}
            - INSERT INTO t VALUES (:y, :z, @@transaction_isolation)
          """));
      assertThat(ask(mySql, "SELECT *, @@transaction_isolation FROM t"))
          .containsExactly("5", "42", "READ-COMMITTED", "REPEATABLE-READ");
    }
  }

  @Test
  void aDeadlocksVictimStartsAgain() throws Exception {
    try (TestDatabase database = MySqlServer.shared().createDatabase();
        Session one = new Session(database.connect());
        Session two = new Session(database.connect())) {
      ask(one, "CREATE TABLE t (id INT PRIMARY KEY, n INT) SELECT 1 id, 0 n UNION SELECT 2, 0");
      CountDownLatch bothLocked = new CountDownLatch(2);
      Session.Cells meet =
          (column, value) -> {
            bothLocked.countDown();
            assertThatCode(bothLocked::await).doesNotThrowAnyException();
          };
      String steps =
          "[UPDATE t SET n = n + 1 WHERE id = %s, SELECT 1, UPDATE t SET n = n + 1 WHERE id = %s]";
      Feed up = feed(steps.formatted(1, 2));
      Feed down = feed(steps.formatted(2, 1));
      Draw draw = up.draw(random);
      FutureTask<Session.Outcome> other =
          new FutureTask<>(() -> one.run(up.query().script(), draw, meet));
      new Thread(other).start();
      assertThat(
              two.run(down.query().script(), down.draw(random), meet).retries()
                  + other.get().retries())
          .isPositive();
      assertThat(ask(one, "SELECT n FROM t")).containsExactly("2", "2");
    }
  }

  @Test
  void aListFillsAnIn() throws SQLException {
    Feed feed =
        feed(
            "{parameters: {ids: {sequence: 1, list: 2}}, sql: 'SELECT * FROM t WHERE id IN (:ids)'}");
    assertThat(run(session, feed).rows()).isEqualTo(2);
    assertThat(run(session, feed).rows()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      [SELECT :later, {sql: SELECT 1, as: later}]       | no earlier step gives it
      [{sql: SELECT 1, repaet: 2}]                      | unknown key repaet
      [{sql: SELECT 1, else: SELECT 2}]                 | else goes with if or chance
      [{sql: SELECT 1, if: x > 1}]                      | write parameters as :name
      [{sql: SELECT 1, if: 'new(1)'}]                   | cannot read the formula
      [{sql: SELECT 1, batch: true}]                    | batch is for a write
      [{sql: CALL p(), out: {y: integer}}]              | the statement has no :y
      {steps: [SELECT 1], isolation: strict}            | expected one of read-committed
      {steps: [SELECT 1], sql: SELECT 2}                | not both
      {steps: [SELECT 1], rollback: 5}                  | from 0 to 1
      {steps: [SELECT 1, {rollback: true}], transaction: false} | rollback needs a transaction
      """)
  void mistakesAreFoundBeforeAnythingRuns(String steps, String message) {
    assertThatThrownBy(() -> feed(steps))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("q:1: ")
        .hasMessageContaining(message);
  }

  @Test
  void theOrdersSuiteKeepsItsInvariantsAndEachOfThemCanBreak() throws SQLException {
    Workload orders = Workload.read(Path.of("../test-plans/workloads/orders.yaml"));
    OrdersData.generate(session.connection(), new OrdersData.Size(2, 100), 1, rows -> {});
    Feeds feeds = new Feeds();
    for (Query query : orders.queries().values()) {
      Feed feed = feeds.open(query, () -> DriverManager.getConnection(url));
      for (int i = 0; i < 2 * query.weight(); i++) {
        assertThat(run(session, feed).rows()).as(query.name()).isPositive();
      }
    }
    for (NamedSql invariant : orders.invariants().values()) {
      assertThat(ask(session, invariant.text())).as(invariant.text()).isEmpty();
    }
    ask(session, "UPDATE district SET d_ytd = 0, d_next_o_id = 1");
    ask(session, "UPDATE customer SET c_ytd_payment = 0");
    ask(session, "DELETE FROM new_order WHERE no_o_id = 29");
    ask(session, "DELETE FROM order_line WHERE ol_o_id = 30");
    for (NamedSql invariant : orders.invariants().values()) {
      assertThat(ask(session, invariant.text())).as(invariant.text()).isNotEmpty();
    }
  }
}
