package dev.cipolla.jmeter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serve} in a real browser, and {@code bench --via http}, on encrypted databases. */
class WebIT {
  private static final String NAME = "Zoë <b>O'Neil</b>";

  @TempDir Path folder;

  private Cipolla withKeys(String line, Object... more) throws IOException {
    return Cipolla.start(
        folder,
        List.of(
            "env",
            "CIPOLLA_KEYSTORE=keys.p12",
            "CIPOLLA_KEYSTORE_PASSWORD=only for this test",
            Cipolla.ROOT.resolve("cipolla").toString()),
        line,
        more);
  }

  @Test
  void aBrowserWritesAndReadsRowsThatTheServerSeesOnlyEncrypted() throws Exception {
    String url = "jdbc:h2:" + folder.resolve("shop");
    Files.writeString(folder.resolve("policy.yaml"), "tables: {staff: {name: [eq], pay: [order]}}");
    Files.writeString(
        folder.resolve("shop.yaml"),
        """
        parameters: {id: {sequence: 1}, name: {values: [Ada]}, pay: {range: [1.00, 9.00]}}
        queries:
          hire: INSERT INTO staff VALUES (:id, :name, :pay)
          find: SELECT name, pay * 2 AS twice FROM staff WHERE name = :name AND pay > :pay
        """);
    try (Browser browser = new Browser(folder)) {
      withKeys("keygen --keystore keys.p12").exitsWith(0);
      withKeys(
              "sql --policy policy.yaml --db",
              url,
              "-e",
              "CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(40), pay DECIMAL(9, 2))")
          .exitsWith(0);
      try (Cipolla serve = withKeys("serve --workload shop.yaml --port 0 --db", url)) {
        browser.open(serve.await("at (http://127.0.0.1:\\d+/)").group(1));
        assertThat(browser.text("header")).contains("On an encrypted database");
        browser.type("[action$=hire] [name=name]", NAME);
        browser.type("[action$=hire] [name=pay]", "4321.75");
        browser.click("[action$=hire] button");
        assertThat(browser.text("#answer")).contains("1 row changed");
        assertThat(browser.text("#server"))
            .contains("INSERT", "0x")
            .doesNotContain("Neil", "4321.75");

        browser.click("nav a");
        browser.type("[action$=find] [name=name]", NAME);
        browser.type("[action$=find] [name=pay]", "much");
        browser.click("[action$=find] button");
        assertThat(browser.text("[role=alert]")).startsWith("pay must be a number");
        browser.type("[name=pay]", "4000.25");
        browser.click("button");
        assertThat(browser.text("#answer tbody")).isEqualTo(NAME + " 8643.50");
        assertThat(browser.text("#server tbody")).startsWith("0x");
        assertThat(browser.text("#server")).doesNotContain("Neil", "4000.25", "4321.75", "8643.50");
        assertThat(
                browser
                    .evaluate(
                        "server.offsetTop == answer.offsetTop && server.offsetLeft > answer.offsetLeft")
                    .asBoolean())
            .as("side by side")
            .isTrue();
        assertThat(
                browser
                    .evaluate("performance.getEntriesByType('navigation')[0].serverTiming[0].name")
                    .asText())
            .isEqualTo("db");
        assertThat(serve.output()).doesNotContain("Neil", "ERROR", "WARN", "Exception");
      }
    }
  }

  @Test
  void benchSetsHttpBesideJdbcForEveryPartOfTheMethod() throws Exception {
    String output =
        Cipolla.start(
                folder,
                // This reaches the applications too, whose lives are too short for the optimising
                // compiler.
                List.of(
                    "env",
                    "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1",
                    Cipolla.ROOT.resolve("cipolla").toString()),
                "bench --via http --employees 200 --targets encrypted --queries Q8,Q13,Q18 --find-knee --max-threads 2"
                    + " --seconds 0.02 --warm-up 0 --time-limit 0.1 --rate 50 --hold 0.05 --workers 2 --start-up")
            .exitsWith(0);

    assertThat(output).contains("What encryption adds to each page", "JDBC: share");
    JsonNode results = Cipolla.results(folder.resolve("cipolla-results"));
    assertThat(results.get("targets").fieldNames())
        .toIterable()
        .containsExactly("plain", "encrypted");
    assertThat(results.at("/targets/encrypted/database/url").asText())
        .matches("http://127.0.0.1:\\d+ on jdbc:cipolla:h2:.*PASSWORD=\\*+");
    for (String figure :
        List.of(
            "/overJdbc/encrypted/Q8/share/value",
            "/overJdbc/encrypted/mix/throughput",
            "/targets/encrypted/queries/Q18/share/value",
            "/targets/encrypted/queries/Q8/kneeThreads",
            "/targets/encrypted/pairs/0/actual",
            "/targets/encrypted/mixes/0/actual/throughput",
            "/targets/encrypted/openLoads/1/figures/samples",
            "/targets/encrypted/startUp/1/randomOverFixed/value")) {
      assertThat(results.at(figure).asDouble()).as(figure).isPositive();
    }
  }
}
