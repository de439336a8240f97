package dev.cipolla.jmeter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The measuring commands, through the launcher. Nothing here depends on how fast the machine is.
 */
class BenchIT {
  private static final String BRIEF = " --seconds 0.03 --warm-up 0 --time-limit 0.1 --threads 2";

  @TempDir Path folder;

  private static List<String> ask(String url, String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet rows = connection.createStatement().executeQuery(sql)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  @Test
  void helpListsEveryCommandAndAMistakeExitsWith2() throws Exception {
    assertThat(Cipolla.start(folder, "--help").exitsWith(0))
        .contains("keygen", "encrypt", "bench", "workload", "predict", "report", "jmeter");
    assertThat(Cipolla.start(folder, "bench --queries Q99").exitsWith(2))
        .contains("has no query Q99")
        .doesNotContain("Exception");
    assertThat(Cipolla.start(folder, "predict A=1 B=3 --driver-jar none.jar").exitsWith(2))
        .contains("none.jar");
  }

  @Test
  void onH2ItMeasuresEveryTargetAndTheReportCanBeRebuilt() throws Exception {
    Cipolla.start(
            folder,
            "bench --out out --employees 300 --queries Q7,Q15-Q18 --find-knee --max-threads 2"
                + BRIEF)
        .exitsWith(0);

    Path out = folder.resolve("out");
    JsonNode targets = Cipolla.results(out).get("targets");
    assertThat(targets.fieldNames())
        .toIterable()
        .containsExactly("plain", "encrypted", "homomorphic");
    for (JsonNode target : targets) {
      assertThat(target.get("queries").fieldNames())
          .toIterable()
          .containsExactly("Q7", "Q15", "Q16", "Q17", "Q18");
      for (JsonNode query : target.get("queries")) {
        assertThat(query.get("throughput").asDouble())
            .isPositive()
            .isBetween(query.get("low").asDouble(), query.get("high").asDouble());
        assertThat(query.get("errors").asInt(-1)).isZero();
        assertThat(query.get("kneeThreads").asInt()).isBetween(1, 2);
      }
      assertThat(target.at("/setUp/storageBytes").asLong()).isPositive();
    }
    assertThat(targets.at("/homomorphic/pairs/0").fieldNames())
        .toIterable()
        .contains("a", "b", "expected", "bottleneckExpected", "actual", "deviation");
    assertThat(targets.at("/homomorphic/placements/Q15/sumsOnServer").asText()).isEqualTo("true");
    assertThat(targets.at("/encrypted/placements/Q15/sumsOnServer").asText()).isEqualTo("false");

    Cipolla.start(folder, "report out --out again").exitsWith(0);
    assertThat(folder.resolve("again/report.html"))
        .hasSameBinaryContentAs(out.resolve("report.html"));
    assertThat(Cipolla.start(folder, "report out --out strict --max-p99 0.000001").exitsWith(1))
        .contains("FAILED: Q7 p99 on plain");
    assertThat(folder.resolve("strict/junit.xml")).content().contains("<failure");
  }

  @Test
  void anInterruptedRunKeepsItsFinishedPhasesAndRemovesOnlyItsOwnDatabases() throws Exception {
    MySqlServer server = MySqlServer.shared();
    try (TestDatabase bystander = server.createDatabase()) {
      String ours = "SHOW DATABASES LIKE 'cipolla\\_%'";
      List<String> before = ask(server.url(), ours);
      List<String> created;
      try (Cipolla bench =
          Cipolla.start(
              folder,
              "bench --out out --employees 300 --targets encrypted --queries Q6,Q12 --rate 20 --hold 60"
                  + BRIEF
                  + " --db",
              bystander.url())) {
        bench.await("Open load: connecting");
        created = ask(server.url(), ours);
        created.removeAll(before);
      }

      JsonNode results = Cipolla.results(folder.resolve("out"));
      assertThat(results.get("complete").asBoolean(true)).isFalse();
      assertThat(results.at("/targets/encrypted/queries/Q6/share/value").asDouble()).isPositive();
      assertThat(folder.resolve("out/report.html"))
          .content()
          .contains("stopped before its end", "Q12");
      assertThat(created).hasSize(2);
      assertThat(ask(server.url(), ours)).doesNotContainAnyElementsOf(created);
      assertThat(ask(bystander.url(), "SHOW TABLES")).isEmpty();
    }
  }

  @Test
  void aUsersWorkloadIsGatedAndAWrongAnswerStopsIt() throws Exception {
    Files.writeString(
        folder.resolve("shop.yaml"),
        """
        parameters:
          id: {column: items.id}
        queries:
          find: SELECT * FROM items WHERE id = :id
          add:
            group: writes
            parameters: {next: {sequence: 100}}
            sql: INSERT INTO items VALUES (:next, 1)
            after: DELETE FROM items WHERE id = :next
        """);
    try (TestDatabase old = MySqlServer.shared().createDatabase();
        TestDatabase next = MySqlServer.shared().createDatabase()) {
      for (TestDatabase database : List.of(old, next)) {
        database
            .server()
            .execute(
                "CREATE TABLE "
                    + database.name()
                    + ".items (id INT PRIMARY KEY, price INT) SELECT 1 id, 5 price");
      }
      String line =
          "bench --workload shop.yaml --target old="
              + old.url()
              + " --target next="
              + next.url()
              + BRIEF;

      assertThat(Cipolla.start(folder, line + " --min-share 10 --pairs none").exitsWith(1))
          .contains("FAILED: find share on next", "FAILED: mix share on next");
      assertThat(ask(next.url(), "SELECT id FROM items")).containsExactly("1");

      next.server().execute("UPDATE " + next.name() + ".items SET price = 6");
      assertThat(Cipolla.start(folder, line).exitsWith(1))
          .contains("find gives a different answer on next than on old");
      assertThat(Cipolla.results(folder.resolve("cipolla-results")).get("phases")).isEmpty();
    }
  }

  @Test
  void aLogBecomesAWorkloadThatIsMeasuredOnCopiesUnderTwoPolicies() throws Exception {
    Files.writeString(folder.resolve("bare.yaml"), "tables: {items: {price: []}}");
    Files.writeString(folder.resolve("equal.yaml"), "tables: {items: {price: [eq]}}");
    Files.writeString(
        folder.resolve("traffic.sql"),
        """
        SELECT id FROM items WHERE price = 777;
        BEGIN;
        SELECT price FROM items WHERE id = 778 FOR UPDATE;
        UPDATE items SET price = price + 779 WHERE id = 778;
        COMMIT;
        """);
    try (TestDatabase shop = MySqlServer.shared().createDatabase()) {
      shop.server()
          .execute(
              "CREATE TABLE "
                  + shop.name()
                  + ".items (id INT PRIMARY KEY, price INT, KEY (price))"
                  + " WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 900) SELECT id, id AS price FROM n");
      String printed =
          Cipolla.start(folder, "workload --from-log traffic.sql --db", shop.url()).exitsWith(0);
      Files.writeString(
          folder.resolve("shop.yaml"),
          printed.replaceAll("(?m)^5 statements gave 2 queries.*", ""));
      String ours = "SHOW DATABASES LIKE 'cipolla\\_%'";
      List<String> before = ask(shop.server().url(), ours);

      Cipolla.start(
              folder,
              "bench --workload shop.yaml --policy bare.yaml --policy equal.yaml --pairs none"
                  + BRIEF
                  + " --db",
              shop.url())
          .exitsWith(0);

      JsonNode targets = Cipolla.results(folder.resolve("cipolla-results")).get("targets");
      assertThat(targets.fieldNames()).toIterable().containsExactly("plain", "bare", "equal");
      assertThat(targets.at("/bare/explanations/select-items/0/rowsFetched").asInt())
          .isEqualTo(900);
      assertThat(targets.at("/equal/explanations/select-items/0/rowsFetched").asInt()).isEqualTo(1);
      assertThat(targets.at("/equal/database/policy").asText()).contains("[eq]");
      assertThat(targets.at("/equal/database/rows/items").asInt()).isEqualTo(900);
      assertThat(targets.at("/equal/mixes/0/queries/tx-update-items/samples").asInt()).isPositive();
      assertThat(ask(shop.url(), "SELECT id FROM items WHERE price <> id")).isEmpty();
      assertThat(ask(shop.server().url(), ours)).isSubsetOf(before);
    }
  }

  @Test
  void theOrdersSuiteStaysConsistentWhenEncrypted() throws Exception {
    Cipolla.start(folder, "bench --suite orders --shrink 100 --out out" + BRIEF).exitsWith(0);
    JsonNode encrypted = Cipolla.results(folder.resolve("out")).at("/targets/encrypted");
    assertThat(encrypted.get("queries").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            "new-order", "payment", "order-status", "delivery", "stock-level");
    assertThat(encrypted.get("invariants")).hasSize(9).allMatch(broken -> broken.asInt(-1) == 0);
  }
}
