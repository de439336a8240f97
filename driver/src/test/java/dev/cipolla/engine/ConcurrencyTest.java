package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that the driver computes are atomic, and lose no update. */
@Tag(OnMariaDb.OWN_DRIVER)
class ConcurrencyTest {
  private static final int THREADS = 4;
  private static final int ROUNDS = 25;
  private static final String POLICY =
      "tables: {account: {owner: [eq], balance: [order]}, audit: {amount: []}}";
  private static final List<String> MARKERS = List.of("Marlowe", "73918460");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE account SET balance = balance + 1 WHERE owner = 'Marlowe'",
        "UPDATE account SET balance = balance + 1 WHERE UPPER(owner) = 'MARLOWE'",
        "INSERT INTO account VALUES ('Marlowe', 1) ON DUPLICATE KEY UPDATE balance = balance + VALUES(balance)"
      })
  void noIncrementIsLost(String increment) throws Exception {
    try (Twins twins = new Twins(POLICY, "", MARKERS)) {
      twins.run(
          "CREATE TABLE account (owner VARCHAR(9) PRIMARY KEY, balance INT)",
          "INSERT INTO account VALUES ('Marlowe', 0), ('b', 73918460)");
      Callable<Void> worker =
          () -> {
            try (Connection connection = twins.anotherEncrypted("");
                Statement statement = connection.createStatement()) {
              for (int i = 0; i < ROUNDS; i++) {
                statement.executeUpdate(increment);
              }
              assertThat(twins.leaks()).isEmpty();
            }
            return null;
          };
      ExecutorService pool = Executors.newFixedThreadPool(THREADS);
      for (Future<Void> done : pool.invokeAll(Collections.nCopies(THREADS, worker))) {
        done.get();
      }
      pool.shutdown();
      assertThat(
              Outcome.of(
                      twins.encrypted(),
                      Probe.of("SELECT owner FROM account WHERE balance = ?", THREADS * ROUNDS))
                  .lines())
          .containsExactly("labels [owner]", "'Marlowe'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"DO 0", "START TRANSACTION", "SET autocommit = 0"})
  void aWriteThatFailsHalfWayIsUndoneAndTheTransactionGoesOn(String begin) throws SQLException {
    try (Twins twins = new Twins(POLICY, "", MARKERS)) {
      twins.run(
          "CREATE TABLE account (owner VARCHAR(9) PRIMARY KEY, balance INT)",
          "INSERT INTO account VALUES ('Marlowe', 73918460), ('b1', 2), ('b2', 3)",
          begin,
          "UPDATE account SET balance = balance * 2");
      twins.sameError("UPDATE account SET owner = LEFT(owner, 1)");
      twins.run("SELECT * FROM account", "ROLLBACK", "SELECT * FROM account");
    }
  }

  @Test
  void tooManyRowsInMemoryAreRefusedButStreamingOnesAreNot() throws SQLException {
    try (Twins twins = new Twins(POLICY, "", MARKERS)) {
      twins.run(
          "CREATE TABLE audit (id INT PRIMARY KEY, amount INT)",
          IntStream.range(0, 500)
              .mapToObj(i -> "(" + i + ", " + (73918460 + i * 7 % 501) + ")")
              .collect(Collectors.joining(", ", "INSERT INTO audit VALUES ", "")));
      try (Connection small = twins.anotherEncrypted("&cipolla.maxLocalRows=200");
          Statement statement = small.createStatement()) {
        assertThatThrownBy(() -> statement.executeQuery("SELECT * FROM audit ORDER BY amount"))
            .hasMessageContaining("cipolla.maxLocalRows");
        for (String sql :
            List.of(
                "SELECT SUM(amount) FROM audit",
                "SELECT * FROM audit ORDER BY amount DESC LIMIT 3, 5")) {
          assertThat(Outcome.of(small, Probe.of(sql)).lines())
              .isEqualTo(Outcome.of(twins.plain(), Probe.of(sql)).lines());
        }
      }
    }
  }
}
