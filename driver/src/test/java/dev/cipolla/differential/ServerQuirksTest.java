package dev.cipolla.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cipolla.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Where the server's answer is a surprise, the driver gives the same one or refuses. */
class ServerQuirksTest extends TwinsSuite {
  private static final String POLICY =
      "tables: {t: {n: [], d: [], big: [], day: []}, u: {a: [], v: [], z: [eq], s: []}, parent: {n: []}, child: {n: []}, wide: {n: [eq]}, ratio: {n: [eq], s: [eq], g: [eq], b: [eq]}, names: {c: []}}";

  @BeforeAll
  void load() throws SQLException {
    open(POLICY, "Quillfeather");
    twins.run(
        "CREATE TABLE t (id INT PRIMARY KEY, word CHAR(9), n SMALLINT UNSIGNED, d DECIMAL(7,4), big DECIMAL(20,0), day DATE)",
        "INSERT INTO t VALUES (1, 'b', 65535, 999.9999, 89490200001234567891, '2020-01-15'), (2, NULL, 1, 1.25, 1, NULL), (3, 'a', 2, 2, 2, '1999-12-31')",
        "CREATE TABLE u (id INT PRIMARY KEY, a INT DEFAULT -5, v VARCHAR(12) DEFAULT 'x', z INT DEFAULT 0, s SMALLINT UNSIGNED, p INT DEFAULT 3, at DATETIME(6))",
        "INSERT INTO u VALUES (1, NULL, NULL, NULL, NULL, 1, NULL)");
  }

  private void refusedOnMySql(String sql) {
    twins.run("START TRANSACTION");
    if (MySqlServer.isMariaDb()) {
      twins.same(sql);
    } else {
      twins.refused(sql);
    }
    twins.run("ROLLBACK");
  }

  @Test
  void allUnderNot() {
    String all = "t.word > ALL (SELECT o.word FROM t o WHERE o.word = t.word)";
    twins.run(
        "SELECT n FROM t WHERE NOT " + all,
        "SELECT n FROM t WHERE NOT (id > 0 AND " + all + ")",
        "SELECT n, " + all + " FROM t");
  }

  @Test
  void anUpsertCountsNullOverNullInAColumnWithADefault() {
    for (String assignments :
        List.of(
            "a = NULL",
            "v = NULL",
            "z = NULL",
            "a = a + 1",
            "a = VALUES(a)",
            "z = VALUES(z)",
            "a = NULL, p = 1",
            "a = NULL, at = NOW(6)",
            "a = NULL, p = NULL",
            "a = NULL, p = NULL",
            "a = NULL, s = 4")) {
      twins.same(
          "INSERT INTO u (id, a, z) VALUES (1, ?, NULL) ON DUPLICATE KEY UPDATE " + assignments,
          (Object) null);
    }
  }

  @Test
  void aRewrittenBatchMayMixNullsAndValues() throws SQLException {
    try (Connection batching = twins.anotherEncrypted("&rewriteBatchedStatements=true")) {
      for (Connection connection : List.of(twins.plain(), batching)) {
        try (PreparedStatement upsert =
            connection.prepareStatement(
                "INSERT INTO u (id, a) VALUES (?, ?) ON DUPLICATE KEY UPDATE a = VALUES(a)")) {
          for (int i = 0; i < 7; i++) {
            upsert.setInt(1, 10 + i % 3);
            upsert.setObject(2, i % 2 == 0 ? null : i);
            upsert.addBatch();
          }
          assertEquals(7, upsert.executeBatch().length);
        }
      }
    }
    twins.same("SELECT id, a FROM u");
  }

  @Test
  void theFirstBadRowDecidesTheError() {
    twins.run(
        "error: INSERT INTO u (id, s) VALUES (50, 1), (1, 1), (51, 70000)",
        "error: INSERT INTO u (id, s) VALUES (50, 1), (51, 70000), (1, 1)",
        "SELECT id, s FROM u");
  }

  @Test
  void aDeleteMayNotReadWhatItsCascadeChanges() {
    twins.run(
        "CREATE TABLE parent (id INT PRIMARY KEY, n INT)",
        "CREATE TABLE child (id INT PRIMARY KEY, n INT, up INT, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE)",
        "INSERT INTO parent VALUES (1, 2), (2, 1), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0)",
        "INSERT INTO child VALUES (1, 0, 1), (2, 0, 2), (3, 3, 3), (4, 4, 4), (5, 5, 5), (6, 6, 6)");
    twins.refused("DELETE parent FROM parent JOIN child ON child.id = parent.n");
    twins.refused("DELETE FROM parent WHERE n IN (SELECT id FROM child)");
    twins.run(
        "DELETE parent FROM parent JOIN child ON child.up = parent.id WHERE child.n = 3",
        "DELETE FROM parent WHERE id IN (SELECT up FROM child WHERE n = 4)",
        "DELETE FROM parent WHERE id = (SELECT up FROM child WHERE n = 5)",
        "DELETE FROM parent WHERE NOT EXISTS (SELECT 1 FROM child WHERE up = parent.id)",
        "SELECT * FROM parent");
  }

  @Test
  void aWriteMayNotRestOnAFaultyRead() {
    refusedOnMySql(
        "INSERT INTO u (id, a) SELECT 60, COUNT(*) FROM (SELECT id FROM t EXCEPT SELECT n FROM t) rest");
    refusedOnMySql("INSERT INTO u (id, a) SELECT 60 + x.id, y.n FROM t x JOIN t y ON x.d = y.n");
    refusedOnMySql("INSERT INTO u (id, a) SELECT 60, n FROM t WHERE id = (SELECT MIN(d) FROM t)");
  }

  @Test
  void aListOfRowsWithALongNumber() {
    String sql = "SELECT id FROM t WHERE (big, id) IN (('%s', 1), ('2', 3))";
    twins.same(sql.formatted("7"));
    if (MySqlServer.isMariaDb()) {
      twins.refused(sql.formatted("89490200001234567890"));
    } else {
      twins.same(sql.formatted("89490200001234567890"));
    }
  }

  @Test
  void aBoundWithMoreDecimalsBesideANumber() {
    twins.same("SELECT id FROM t WHERE day BETWEEN '2020-01-15' AND 20200131");
    twins.refused("SELECT id FROM t WHERE day BETWEEN '2020-01-15 00:00:00.3' AND 20200131");
  }

  @Test
  void aLongNumberBesideNull() {
    twins.run(
        "CREATE TABLE wide (id INT PRIMARY KEY, n BIGINT UNSIGNED)",
        "INSERT INTO wide VALUES (1, 18446744073709551615), (2, 1)",
        "SELECT id FROM wide WHERE n IN ('1', NULL)");
    if (!MySqlServer.isMariaDb()) {
      twins.refused("DELETE FROM wide WHERE n IN ('18446744073709551615', NULL)");
      twins.refused("DELETE FROM t WHERE big NOT BETWEEN NULL AND 89490200001234567890");
    }
  }

  @Test
  void aNegatedRangeOfOneLongNumberIsNoEquality() {
    String range = "BETWEEN '89490200001234567890' AND '89490200001234567890'";
    for (String test :
        List.of(
            "big %s",
            "big NOT %s",
            "NOT (big %s AND id > 0)",
            "NOT (big NOT %s)",
            "NOT (id < 0 OR big NOT %s)",
            "(big %s) IS FALSE")) {
      twins.same("SELECT id FROM t WHERE " + test.formatted(range));
      twins.same("SELECT id, " + test.formatted(range) + " FROM t");
    }
  }

  @Test
  void distinctQuotientsAreRoundedBeforeTheyAreAdded() {
    twins.same(
        "SELECT SUM(DISTINCT n / 7), AVG(DISTINCT n / 7), SUM(DISTINCT d / 7), SUM(n / 7) FROM t");
  }

  @Test
  void aWriteFailsOnARowThatALaterConditionDrops() {
    assumeFalse(MySqlServer.isMariaDb(), "MariaDB's DELETE only warns of a division by zero");
    twins.run(
        "CREATE TABLE ratio (id INT PRIMARY KEY, n INT, p INT, u INT UNSIGNED, s VARCHAR(9), g VARCHAR(9) COLLATE utf8mb4_general_ci, b VARCHAR(9) COLLATE utf8mb4_bin, d DECIMAL(5,2), day DATE)",
        "INSERT INTO ratio VALUES (1, 0, 0, 0, 'a', 'a', 'a', 1, '2020-01-01'), (2, 1, 1, 1, 'b', 'b', 'b', 2, '2020-01-02')");
    for (String failing : List.of("1 / n > 5", "1 / p > 5", "1 % n > 5", "u - 1 + n > 5")) {
      for (String other :
          List.of(
              "s = NULL",
              "g = NULL",
              "n = NULL",
              "p > 0",
              "n <> 0",
              "n + 0 = 1",
              "id = 2",
              "p = 1",
              "n = 1",
              "s = 'b'",
              "g = 'b'",
              "b = 'b'",
              "d = 2",
              "d = 2.0",
              "p = '1'",
              "day = '2020-01-02'")) {
        for (String where : List.of(failing + " AND " + other, other + " AND " + failing)) {
          for (String write : List.of("UPDATE ratio SET n = n * 2", "DELETE FROM ratio")) {
            String sql = write + " WHERE " + where + " AND n + 1 > 9";
            assertEquals("", twins.difference(Probe.of(sql)), sql);
          }
        }
      }
    }
    twins.run(
        "error: DELETE FROM ratio WHERE 1 / n > 5 AND g = NULL",
        "error: DELETE FROM ratio WHERE 1 / p > 5 AND n + 0 = 1",
        "SELECT * FROM ratio");
  }

  @Test
  void aWriteMayNotRestOnCharsThatIntersectMisses() {
    twins.run(
        "CREATE TABLE names (id INT PRIMARY KEY, c CHAR(9))",
        "INSERT INTO names VALUES (1, 'Abc'), (2, 'abc'), (3, 'ábc')");
    String sql =
        "INSERT INTO names SELECT 9, c FROM names WHERE id = 1 INTERSECT SELECT 9, c FROM names WHERE id = ";
    refusedOnMySql(sql + 3);
    twins.run(sql + 2, "SELECT id FROM names");
  }

  @Test
  void literalsThatTheServerWouldTypeAsParameters() throws SQLException {
    try (Twins prepared =
        new Twins(
            "tables: {t: {n: [], u: plain, at: plain}}", "&useServerPrepStmts=true", List.of())) {
      prepared.run(
          "CREATE TABLE t (id INT PRIMARY KEY, n INT, u BIGINT UNSIGNED, at TIMESTAMP NULL)",
          "INSERT INTO t VALUES (1, 1, 18446744073709551615, '2020-01-31'), (2, 2, 1, NULL)",
          "SELECT n FROM t WHERE u IN (1, 18446744073709551615)",
          "SELECT n FROM t WHERE at IN ('2020-01-31', '2020-02-01')");
      prepared.same("SELECT n FROM t WHERE u = ?", 1L);
      prepared.refused("SELECT n FROM t WHERE at IN ('2020-01-01 12:30:00', 20200131)");
      if (!MySqlServer.isMariaDb()) {
        for (String test : List.of("u IN (NULL, 1, -1, '0')", "u > -1", "-1 < u")) {
          prepared.refused("SELECT n FROM t WHERE " + test);
        }
      }
    }
  }

  @Test
  void aYearAfterNullIfIsANumber() {
    twins.same("SELECT n / NULLIF(YEAR(day), 0) FROM t");
  }

  @Test
  void parametersThatTheServerTypes() throws SQLException {
    try (Twins prepared =
        new Twins(
            "tables: {t: {u: [], p: plain, big: plain}}", "&useServerPrepStmts=true", List.of())) {
      prepared.run(
          "CREATE TABLE t (id INT PRIMARY KEY, u BIGINT UNSIGNED, p INT UNSIGNED, big DECIMAL(20,0))",
          "INSERT INTO t VALUES (1, 1, 1, 89490200001234567891)");
      prepared.same("UPDATE t SET u = ?, p = ?", 2, 3);
      if (!MySqlServer.isMariaDb()) {
        prepared.refused("SELECT id FROM t WHERE big IN (1, '89490200001234567890')");
        for (String sql :
            List.of(
                "INSERT IGNORE INTO t (id, u) VALUES (2, ?)",
                "INSERT INTO t (id, p) VALUES (2, ?)",
                "INSERT INTO t (id, u) SELECT 2, ?",
                "UPDATE t SET p = ?",
                "INSERT INTO t (id) VALUES (1) ON DUPLICATE KEY UPDATE u = ?")) {
          prepared.refused(sql, -1);
        }
      }
      prepared.same("SELECT * FROM t");
    }
  }
}
