package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements on more rows or bytes than memory, or one packet, may hold. */
class SizesTest {
  private static final String POLICY =
      "tables: {doc: {n: [eq], body: []}, copy: {n: [], body: []}, tagged: {body: [eq]}}";
  private static final int ROWS = 600;

  /** Its texts are twelve times what the driver may hold. */
  private static Twins open() throws SQLException {
    Twins twins = new Twins(POLICY, "&cipolla.maxLocalBytes=100000", List.of("Quillon"));
    twins.run(
        "CREATE TABLE doc (id INT PRIMARY KEY, n INT UNIQUE, body TEXT)",
        "CREATE TABLE copy (id INT AUTO_INCREMENT PRIMARY KEY, n INT, body TEXT)",
        IntStream.range(0, ROWS)
            .mapToObj(
                i -> "(%d, %d, CONCAT(%d, REPEAT(' Quillon', 250)))".formatted(i, i, i * 7 % ROWS))
            .collect(Collectors.joining(", ", "INSERT INTO doc VALUES ", "")));
    return twins;
  }

  @Test
  void whatCanStreamIsAnswered() throws SQLException {
    try (Twins twins = open()) {
      twins.run(
          "SELECT id FROM doc WHERE body LIKE 'nothing%'",
          "SELECT * FROM doc WHERE body LIKE '%Quillon'",
          "SELECT body FROM doc ORDER BY body DESC LIMIT 2, 3",
          "SELECT id FROM doc WHERE body LIKE '7 %' UNION ALL SELECT n FROM doc WHERE body LIKE '8%' UNION ALL SELECT n FROM doc WHERE body LIKE '9%'",
          "SELECT a.id FROM doc a JOIN doc b ON a.n = b.n WHERE a.body LIKE '7%' AND b.body LIKE '7 %'",
          "SELECT id FROM doc a WHERE EXISTS (SELECT 1 FROM doc b WHERE b.id = a.n AND b.body LIKE '7%')",
          "UPDATE doc SET body = CONCAT(body, n)",
          "UPDATE doc a JOIN doc b ON b.id = a.id DIV 2 SET a.body = CONCAT(a.body, b.n)",
          "INSERT INTO copy (n, body) SELECT n, body FROM doc ORDER BY id",
          "SELECT LAST_INSERT_ID()",
          "DELETE FROM doc WHERE body LIKE '1%'",
          "SELECT * FROM doc",
          "SELECT n, body FROM copy");
    }
  }

  @Test
  void whatMustBeHeldIsRefusedWithTheRemedy() throws SQLException {
    try (Twins twins = open()) {
      twins.run(
          "CREATE PROCEDURE everything() SELECT body FROM doc",
          "CREATE PROCEDURE by_cursor() BEGIN DECLARE c CURSOR FOR SELECT body FROM doc; OPEN c; END");
      for (String sql :
          List.of(
              "SELECT * FROM doc ORDER BY body",
              "SELECT COUNT(*) FROM doc GROUP BY body",
              "SELECT COUNT(DISTINCT body) FROM doc",
              "SELECT COUNT(DISTINCT body COLLATE utf8mb4_general_ci) FROM doc",
              "SELECT GROUP_CONCAT(body ORDER BY n) FROM doc",
              "SELECT a.id FROM doc a JOIN doc b ON a.body = b.body",
              "SELECT body FROM doc UNION SELECT body FROM copy",
              "SELECT id FROM doc WHERE body IN (SELECT body FROM doc)",
              "SELECT body, LAG(n) OVER (ORDER BY n) FROM doc",
              "CALL everything()",
              "CALL by_cursor()")) {
        assertThat((Throwable) Outcome.of(twins.encrypted(), Probe.of(sql)).error())
            .as(sql)
            .hasMessageContaining("cipolla.maxLocalBytes");
      }
    }
  }

  @Test
  void rowsForAStoredFunctionWaitInAFile() throws SQLException {
    try (Twins twins = open()) {
      twins.run(
          "CREATE FUNCTION head(t TEXT) RETURNS INT READS SQL DATA RETURN LENGTH(t) + (SELECT MAX(n) FROM doc WHERE id = 3)",
          "SELECT id, head(body), body FROM doc",
          "SELECT id FROM doc WHERE head(body) < 2005 LIMIT 3",
          "SELECT SUM(head(body)) FROM doc WHERE n + 1 IN (SELECT n + 2 FROM doc WHERE id < 50)",
          "INSERT INTO copy (n, body) SELECT head(body), body FROM doc",
          "SELECT n, body FROM copy");
    }
  }

  @Test
  void aComputedUpdateKeepsItsOrderInFewStatements() throws SQLException {
    try (Twins twins = open()) {
      twins.sameError("UPDATE doc SET n = n + 1 ORDER BY id");
      long before = updates(twins.encrypted());
      twins.run("UPDATE doc SET n = n + 1 ORDER BY id DESC");
      assertThat(updates(twins.encrypted()) - before).isBetween(1L, ROWS / 20L);
      twins.run("SELECT id, n FROM doc");
    }
  }

  private static long updates(Connection connection) throws SQLException {
    return Long.parseLong(
        Sql.rows(connection, "SHOW SESSION STATUS LIKE 'Com_update'").get(0).get(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true", "&rewriteBatchedStatements=true"})
  void whatFitsAPacketInTheClearFitsEncrypted(String options) throws SQLException {
    assumeFalse(MySqlServer.isMariaDbConnector());
    String large = "x".repeat(190_000);
    try (Twins twins =
        new Twins(
            POLICY, "&maxAllowedPacket=200000&blobSendChunkSize=100000" + options, List.of())) {
      twins.run("CREATE TABLE tagged (id INT AUTO_INCREMENT PRIMARY KEY, body MEDIUMTEXT)");
      twins.same(
          "INSERT INTO tagged (body) VALUES "
              + String.join(", ", Collections.nCopies(180, "('" + "y".repeat(1000) + "')")));
      twins.same("INSERT INTO tagged (body) VALUES (?)", large);
      twins.same("UPDATE tagged SET body = ? WHERE id = 1", large);
      twins.same("UPDATE tagged SET body = CONCAT(body, 'z') WHERE body = ?", large);
      for (Connection connection : List.of(twins.plain(), twins.encrypted())) {
        try (PreparedStatement insert =
            connection.prepareStatement("INSERT INTO tagged (body) VALUES (?)")) {
          for (String body : List.of("small", large, large, "small")) {
            insert.setString(1, body);
            insert.addBatch();
          }
          insert.executeBatch();
        }
      }
      twins.run("SELECT LENGTH(body), MD5(body) FROM tagged");
    }
  }
}
