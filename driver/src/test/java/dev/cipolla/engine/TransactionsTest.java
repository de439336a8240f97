package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A write of several statements belongs to the application's transaction, however that began. */
@Tag(OnMariaDb.OWN_DRIVER)
class TransactionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMMIT AND CHAIN",
        "ROLLBACK AND CHAIN",
        "SET completion_type = 'CHAIN'; UPDATE t SET n = n + 1; COMMIT",
        "SET completion_type = 'CHAIN'",
        "SET @@session.autocommit = OFF",
        "CALL opens()",
        "BEGIN; UPDATE t SET n = n + 1; CALL ends()",
        "LOCK TABLES other WRITE; UNLOCK TABLES"
      })
  void rollbackUndoesWhatItUndoesInMySql(String before) throws SQLException {
    try (Twins twins = open()) {
      twins.run(before.split("; "));
      failHalfWayAndRollBack(twins);
    }
  }

  @Test
  void autoCommitThatSqlSwitchedOnBehindJdbcStillGivesAtomicWrites() throws SQLException {
    try (Twins twins = open()) {
      twins.plain().setAutoCommit(false);
      twins.encrypted().setAutoCommit(false);
      twins.run("UPDATE t SET n = n + 1", "SET autocommit = 1");
      failHalfWayAndRollBack(twins);
    }
  }

  private static void failHalfWayAndRollBack(Twins twins) {
    twins.sameError("UPDATE t SET n = IF(id = 1, 7, 8), tag = IF(n > 7, 'b', 'a') ORDER BY id");
    twins.run("SELECT * FROM t", "UPDATE t SET n = n * 2", "ROLLBACK", "SELECT * FROM t");
  }

  private static Twins open() throws SQLException {
    Twins twins = new Twins("tables: {t: {n: [eq], tag: []}}", "", List.of());
    twins.run(
        "CREATE TABLE t (id INT PRIMARY KEY, n INT UNIQUE, tag CHAR(1))",
        "CREATE TABLE other (id INT)",
        "CREATE PROCEDURE opens() START TRANSACTION",
        "CREATE PROCEDURE ends() COMMIT",
        "INSERT INTO t VALUES (1, 100, 'x'), (2, 1000, 'x'), (3, 10000, 'x')",
        "UPDATE t SET n = n * 3");
    return twins;
  }
}
