package dev.cipolla.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.dialect.Sql;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
class BatchedUpdatesTest {
  private static final String UPDATE =
      "UPDATE t SET pay = pay + ?, bonus = pay * 2, seen = seen + 1 WHERE id = ?";

  private static Twins twins() throws Exception {
    return new Twins(true, "t: {id: [eq], pay: [], bonus: [order]}")
        .execute(
            "CREATE TABLE t (id INT PRIMARY KEY, pay TINYINT CHECK (pay <> 77), bonus INT, seen INT DEFAULT 0 CHECK (seen < 9))",
            IntStream.range(0, 100)
                .mapToObj(id -> "(" + id + ", 1)")
                .collect(Collectors.joining(", ", "INSERT INTO t (id, pay) VALUES ", "")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "&rewriteBatchedStatements=true",
        "&continueBatchOnError=false",
        "&useServerPrepStmts=true&rewriteBatchedStatements=true&useAffectedRows=true"
      })
  void countsErrorsAndRowsAreThoseOfTheStatementsOneByOne(String options) throws Exception {
    try (Twins twins = twins()) {
      twins.compare(
          options,
          (connection, seen) -> {
            Random random = new Random(1);
            connection.setAutoCommit(false);
            for (int round = 0; round < 40; round++) {
              try (PreparedStatement update = connection.prepareStatement(UPDATE)) {
                int size = round % 10 == 0 ? 90 : 1 + random.nextInt(12);
                for (int i = 0; i < size; i++) {
                  // Some meet a row twice or none, overflow, or break the driver's or the server's
                  // CHECK.
                  update.setObject(
                      1,
                      round % 3 == 0
                          ? Arrays.asList(0, 1, 76, 200, null).get(random.nextInt(5))
                          : (Object) random.nextInt(3));
                  update.setInt(2, round % 20 == 0 ? i : random.nextInt(round % 4 == 1 ? 4 : 110));
                  update.addBatch();
                }
                seen.note("batch " + round, () -> Arrays.toString(update.executeBatch()));
              }
              seen.note(
                  "rows " + round,
                  () -> Sql.rows(connection, "SELECT * FROM t ORDER BY id").toString());
              if (round % 8 == 7) {
                connection.rollback();
              }
            }
          });
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "&useServerPrepStmts=true&rewriteBatchedStatements=true",
        "&useAffectedRows=true"
      })
  void rowsThatAreWrittenTogetherKeepTheirOrderAndTheirErrors(String options) throws Exception {
    try (Twins twins =
        new Twins(true, "t: {pay: [], bonus: [order]}")
            .execute(
                "CREATE TABLE t (id INT PRIMARY KEY, pay INT, bonus INT)",
                "CREATE TABLE log (n INT PRIMARY KEY, id INT CHECK (id <> 7))",
                "CREATE TRIGGER logged AFTER UPDATE ON t FOR EACH ROW INSERT INTO log SELECT COUNT(*), NEW.id FROM log",
                IntStream.range(0, 9)
                    .mapToObj(id -> "(" + id + ", 1, 1)")
                    .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")))) {
      twins.compare(
          options,
          (connection, seen) -> {
            connection.setAutoCommit(false);
            for (List<Integer> ids :
                List.of(
                    List.of(5, 1, 4, 0, 2),
                    List.of(3, 1, 7, 2, 6),
                    List.of(8, 1),
                    List.of(1, 2, 1, 2, 3))) {
              try (PreparedStatement update =
                  connection.prepareStatement(
                      "UPDATE t SET pay = pay + ?, bonus = bonus + 0 WHERE id = ?")) {
                for (int id : ids) {
                  update.setInt(1, id);
                  update.setInt(2, id);
                  update.addBatch();
                }
                seen.note("batch " + ids, () -> Arrays.toString(update.executeBatch()));
              }
              seen.note(
                  "rows " + ids,
                  () -> Sql.rows(connection, "SELECT * FROM t ORDER BY id").toString());
              seen.note(
                  "log " + ids,
                  () -> Sql.rows(connection, "SELECT * FROM log ORDER BY n").toString());
            }
          });
    }
  }

  @Test
  void aBatchWritesOnceAndLocksOnlyItsRows() throws Exception {
    try (Twins twins = twins();
        Connection connection = twins.encrypted("");
        Connection other = twins.encrypted("");
        PreparedStatement update =
            connection.prepareStatement("UPDATE t SET bonus = pay + 1 WHERE id = ?")) {
      Sql.execute(connection, "DELETE FROM t WHERE id > 64");
      Sql.execute(connection, "ANALYZE TABLE t");
      connection.setAutoCommit(false);
      long before = count(connection, "Com_update");
      for (int id = 0; id < 64; id++) {
        update.setInt(1, id);
        update.addBatch();
      }
      assertThat(update.executeBatch()).hasSize(64).containsOnly(1);
      assertThat(count(connection, "Com_update")).isEqualTo(before + 1);
      assertThat(Sql.column(other, "SELECT pay FROM t WHERE id = 64 FOR UPDATE NOWAIT"))
          .containsExactly("1");
    }
  }

  @Test
  void aBatchReadsOnceAndOneRowNeedsNoSavepoint() throws Exception {
    try (Twins twins = twins();
        Connection connection = twins.encrypted("");
        PreparedStatement update = connection.prepareStatement(UPDATE)) {
      connection.setAutoCommit(false);
      List<Long> reads = new ArrayList<>();
      long savepoints = 0;
      for (int size : List.of(20, 20, 1)) {
        savepoints = count(connection, "Com_savepoint");
        long before = count(connection, "Com_select");
        for (int id = 0; id < size; id++) {
          update.setInt(1, 1);
          update.setInt(2, id);
          update.addBatch();
        }
        update.executeBatch();
        reads.add(count(connection, "Com_select") - before);
      }
      // The driver may also look at the catalog meanwhile.
      assertThat(reads.get(1)).isLessThan(10);
      assertThat(count(connection, "Com_savepoint")).isEqualTo(savepoints);
    }
  }

  private static long count(Connection connection, String name) throws SQLException {
    return Long.parseLong(
        Sql.rows(connection, "SHOW SESSION STATUS LIKE '" + name + "'").get(0).get(1));
  }
}
