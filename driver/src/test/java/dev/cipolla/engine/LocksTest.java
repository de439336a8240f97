package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A locking read that the driver filters takes the rows, and leaves the locks, that the database
 * does.
 */
@Tag(OnMariaDb.OWN_DRIVER)
class LocksTest {
  private static final String POLICY = "tables: {job: {cost: [], owner: [order]}}";

  private static Twins open() throws SQLException {
    Twins twins = new Twins(POLICY, "", List.of());
    twins.run(
        "CREATE TABLE job (id INT PRIMARY KEY, kind INT, cost INT, owner VARCHAR(9), KEY (owner))",
        "CREATE TABLE kind (id INT PRIMARY KEY, label CHAR(1))",
        "INSERT INTO kind VALUES (0, 'a'), (1, 'b')",
        IntStream.rangeClosed(1, 250)
            .mapToObj(i -> "(%d, %d, %d, 'o%d')".formatted(i, i % 3, i % 10, 2000 - i))
            .collect(Collectors.joining(", ", "INSERT INTO job VALUES ", "")));
    return twins;
  }

  /** What two open transactions get from the statement, one after the other. */
  private static List<String> take(
      Connection first, Connection second, int isolation, String... statements)
      throws SQLException {
    List<String> seen = new ArrayList<>();
    for (Connection worker : List.of(first, second)) {
      worker.setTransactionIsolation(isolation);
      worker.setAutoCommit(false);
    }
    seen.addAll(Outcome.of(first, Probe.of(statements[0])).lines());
    seen.addAll(Outcome.of(second, Probe.of(statements[statements.length - 1])).lines());
    for (Connection worker : List.of(first, second)) {
      worker.rollback();
    }
    return seen;
  }

  @Test
  void workersSkipEachOthersJobs() throws SQLException {
    try (Twins twins = open();
        Connection plain = twins.anotherPlain();
        Connection encrypted = twins.anotherEncrypted("")) {
      for (int isolation :
          List.of(Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ)) {
        for (String rest :
            List.of(
                "WHERE cost = 7 ORDER BY id LIMIT 1",
                "WHERE cost > 7 ORDER BY id DESC LIMIT 2, 3",
                "ORDER BY owner LIMIT 1")) {
          String sql = "SELECT id FROM job " + rest + " FOR UPDATE SKIP LOCKED";
          assertThat(take(twins.encrypted(), encrypted, isolation, sql))
              .as(sql)
              .isEqualTo(take(twins.plain(), plain, isolation, sql));
        }
      }
    }
  }

  @Test
  void skipLockedThatWouldLockOtherWorkersJobsIsRefused() throws SQLException {
    String claim = "SELECT id FROM job WHERE %s ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED";
    try (Twins twins = open()) {
      for (String form :
          List.of(
              "UPDATE job JOIN (%s) next USING (id) SET kind = 9",
              "SELECT owner FROM job WHERE id = (%s)", "(%s) UNION ALL (SELECT 0)")) {
        twins.refused(form.formatted(claim.formatted("cost = 7")));
        twins.same(form.formatted(claim.formatted("kind = 1")));
      }
    }
  }

  @Test
  void readCommittedLocksMatchingRowsAlone() throws SQLException {
    String free = "SELECT COUNT(*) FROM job FOR UPDATE SKIP LOCKED";
    int isolation = Connection.TRANSACTION_READ_COMMITTED;
    try (Twins twins = open();
        Connection plain = twins.anotherPlain();
        Connection encrypted = twins.anotherEncrypted("")) {
      for (String sql :
          List.of(
              "SELECT * FROM job WHERE cost < 6 FOR UPDATE NOWAIT",
              "SELECT id FROM job WHERE cost = 3 ORDER BY id LIMIT 4 LOCK IN SHARE MODE",
              "SELECT j.id, label FROM job j LEFT JOIN kind k ON k.id = j.kind WHERE cost = 3 FOR UPDATE",
              "SELECT kind, SUM(cost) FROM job WHERE cost > 7 GROUP BY kind ORDER BY 1 LIMIT 2 FOR UPDATE",
              "UPDATE job SET cost = cost + 1 WHERE cost > 4",
              "DELETE FROM job WHERE cost = 2 ORDER BY id LIMIT 5",
              "INSERT INTO kind (id) SELECT id + 10 FROM job WHERE cost = 2")) {
        assertThat(take(twins.encrypted(), encrypted, isolation, sql, free))
            .as(sql)
            .isEqualTo(take(twins.plain(), plain, isolation, sql, free));
      }
    }
  }

  @Test
  void repeatableReadLocksTheNewestRowsAndKeepsItsSnapshot() throws SQLException {
    try (Twins twins = open();
        Connection plain = twins.anotherPlain();
        Connection encrypted = twins.anotherEncrypted("")) {
      twins.run("START TRANSACTION", "SELECT COUNT(*) FROM job");
      for (Connection other : List.of(plain, encrypted)) {
        Outcome.of(other, Probe.of("INSERT INTO job VALUES (0, 0, 7, 'a')"));
      }
      twins.run(
          "SELECT id FROM job WHERE cost = 7 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED",
          "SELECT id FROM job ORDER BY owner LIMIT 1 FOR UPDATE SKIP LOCKED",
          "SELECT id FROM job WHERE cost = 11 LIMIT 1 FOR UPDATE",
          "SELECT COUNT(*) FROM job",
          "COMMIT");
    }
  }

  @Test
  void anOpenTransactionKeepsItsIsolationLevel() throws SQLException {
    try (Twins twins = open();
        Connection plain = twins.anotherPlain();
        Connection encrypted = twins.anotherEncrypted("")) {
      for (Connection own : List.of(twins.plain(), twins.encrypted())) {
        own.setAutoCommit(false);
        Outcome.of(own, Probe.of("SELECT COUNT(*) FROM job"));
        own.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      }
      for (Connection other : List.of(plain, encrypted)) {
        Outcome.of(other, Probe.of("INSERT INTO job VALUES (0, 0, 77, 'a')"));
      }
      twins.run("DELETE FROM job WHERE cost = 77", "COMMIT");
    }
  }

  @Test
  void aLevelThatSqlSetsHoldsForTheTransactionsThatHaveIt() throws SQLException {
    String free = "SELECT COUNT(*) FROM job FOR UPDATE SKIP LOCKED";
    try (Twins twins = open();
        Connection plain = twins.anotherPlain();
        Connection encrypted = twins.anotherEncrypted("")) {
      twins.run(
          "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
          "START TRANSACTION",
          "UPDATE job SET kind = 7 WHERE cost = 1");
      assertThat(Outcome.of(encrypted, Probe.of(free)).lines())
          .isEqualTo(Outcome.of(plain, Probe.of(free)).lines());
      // Each of these transactions has a snapshot, which lacks the row that it must delete.
      for (String within :
          List.of("DO 1", "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")) {
        twins.run("START TRANSACTION", "SELECT COUNT(*) FROM job", within);
        for (Connection other : List.of(plain, encrypted)) {
          Outcome.of(other, Probe.of("INSERT INTO job VALUES (0, 0, 77, 'a')"));
        }
        twins.run(
            "DELETE FROM job WHERE cost = 77",
            "COMMIT",
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
            "SELECT COUNT(*) FROM job");
      }
    }
  }
}
