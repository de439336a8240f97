package dev.cipolla.jmeter.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.cipolla.jmeter.report.ResultPage;
import dev.cipolla.jmeter.report.TextReport;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.web.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole benches of a user's requests, with JMeter's HTTP sampler, on two small applications. */
class OwnApplicationTest {

  @TempDir Path folder;
  private final List<HttpServer> servers = new ArrayList<>();
  private final Map<String, Site> sites = new TreeMap<>();
  private final AtomicLong requests = new AtomicLong();
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private final Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();

  @BeforeEach
  void startApplications() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    for (String name : List.of("plain", "encrypted")) {
      HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
      server.createContext("/shop", exchange -> answer(name, exchange));
      server.start();
      servers.add(server);
      sites.put(
          name.equals("plain") ? "a" : name,
          new Site(name, "http://127.0.0.1:" + server.getAddress().getPort() + "/shop/"));
    }
  }

  @AfterEach
  void stopApplications() {
    servers.forEach(server -> server.stop(0));
  }

  private void answer(String name, HttpExchange exchange) throws IOException {
    long number = requests.incrementAndGet();
    String path = exchange.getRequestURI().getPath().substring("/shop".length());
    boolean timed =
        exchange.getRequestHeaders().getFirst("User-Agent").startsWith("Apache-HttpClient");
    if (timed) {
      clientPorts.add(exchange.getRemoteAddress().getPort());
      seen.add(
          String.join(
                  " ",
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  exchange.getRequestHeaders().get("X-Key") + "",
                  exchange.getRequestHeaders().getFirst("Content-Type"),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8))
              .strip());
    }
    String page =
        "<p>\n<a href=\"http://"
            + exchange.getRequestHeaders().getFirst("Host")
            + "/x\">"
            + (path.startsWith("/clock") ? "<i>" + number + "</i>" : "")
            + (path.endsWith("differs") ? "<b>" + name + "</b>" : "");
    if (path.equals("/rows")) {
      page =
          name.equals("plain")
              ? "[{\"a\":1,\"b\":2},{\"a\":3,\"b\":4}]"
              : "[{\"a\":3,\"b\":4},{\"a\":1,\"b\":2}]";
    }
    int status =
        (path.equals("/missing") && name.equals("encrypted")) || (path.equals("/flaky") && timed)
            ? 503
            : path.equals("/away") ? 302 : 200;
    exchange.getResponseHeaders().set("Location", "/shop/login");
    exchange.sendResponseHeaders(status, page.length());
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(page.getBytes(UTF_8));
    }
  }

  private Results bench(String text) throws IOException, SQLException {
    return BriefBench.run(
        Files.writeString(folder.resolve("requests"), text), Map.of(), sites, "none");
  }

  @Test
  void eachRequestIsSentAsWrittenOnConnectionsThatAreKept() throws Exception {
    Results results =
        bench(
            """
            parameters: {id: {values: ["é 1"]}}
            headers: {X-Key: hush}
            requests:
              read: GET /item/{id}?a=b
              form: {request: POST /form, form: {id: "{id}"}}
              json: {request: "PUT /json", json: {id: "{id}"}, headers: {X-Key: other}}
              drop: DELETE /item/1
            """);

    assertThat(results.problems()).isEmpty();
    assertThat(results.warnings()).noneMatch(warning -> warning.contains("jdbc:cipolla"));
    assertThat(seen)
        .map(line -> line.replaceFirst(" (null|\\S+; charset=UTF-8)$", ""))
        .containsOnly(
            "GET /shop/item/%C3%A9%201?a=b [hush]",
            "POST /shop/form [hush] application/x-www-form-urlencoded id=%C3%A9%201",
            "PUT /shop/json [other] application/json {\"id\":\"é 1\"}",
            "DELETE /shop/item/1 [hush]");
    // Two threads, two targets and two plans.
    assertThat(clientPorts).hasSizeLessThanOrEqualTo(8);
    assertThat(results.targets()).containsOnlyKeys("a", "encrypted");
    assertThat(results.targets().get("encrypted").closedLoops())
        .hasSize(5)
        .allSatisfy((name, figures) -> assertThat(figures.addedLatency()).isNotNull());
    assertThat(TextReport.summary(results))
        .contains("What encryption adds to each page")
        .doesNotContain("JDBC");
    assertThat(Json.write(results) + ResultPage.of(results).html()).doesNotContain("hush");
  }

  @Test
  void aDifferentPageEndsTheRunBeforeAnyLoadEvenBesideAClock() throws Exception {
    assertThat(bench("/differs\n/clock-differs").problems())
        .hasSize(2)
        .allMatch(
            problem ->
                problem.contains("different page on encrypted than on a: it departs in line 2"));
    assertThat(bench("requests: {rows: {request: /rows, ordered: true}}").problems())
        .singleElement()
        .asString()
        .contains("from column 3");
    assertThat(seen).isEmpty();
  }

  @Test
  void whatMayDifferIsRemarkedOnAndWhatFailsIsListed() throws Exception {
    Results results =
        bench(
            """
            requests:
              clock: /clock
              away: /away
              rows: /rows
              ignored: {request: /differs, ignore: "<b>.*</b>"}
              missing: /missing
              flaky: {request: /flaky, alone: false}
            """);

    assertThat(results.warnings())
        .anyMatch(warning -> warning.startsWith("clock has parts that change"))
        .anyMatch(warning -> warning.startsWith("rows has the same parts in another order"))
        .anyMatch(warning -> warning.startsWith("away answers with a redirect"));
    assertThat(results.problems())
        .contains("missing fails on encrypted: status 503")
        .anyMatch(
            problem -> problem.startsWith("flaky errors on a") && problem.endsWith("status 503"))
        .allMatch(problem -> problem.matches("(missing|flaky) .*"));
    assertThat(results.measuredQueries()).contains("clock", "away", "ignored");
    assertThat(seen).noneMatch(line -> line.contains("login"));
  }
}
