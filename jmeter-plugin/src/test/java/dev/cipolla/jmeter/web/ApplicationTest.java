package dev.cipolla.jmeter.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cipolla.jmeter.workload.Call;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Source;
import dev.cipolla.jmeter.workload.Workload;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The application on a plain database in memory. WebIT has it on an encrypted one, in a browser.
 */
class ApplicationTest {
  private static final String HOSTILE = "<script>alert(\"é\")</script>' OR '1'='1 & 100% +";
  private static final String WORKLOAD =
      """
      title: <Shop>
      parameters:
        id: {range: [1, 3]}
        ids: {range: [1, 3], list: 2}
        p: {sample: "SELECT * FROM t"}
        lines: {sample: "SELECT id, price FROM t", list: [1, 3]}
        next: {sequence: t.id}
      queries:
        one: SELECT * FROM t WHERE id = :id
        some: SELECT id FROM t WHERE id IN (:ids) ORDER BY id
        by name/é: SELECT id FROM t WHERE name = :p.name
        same: SELECT id FROM t WHERE price = :p.price AND made = :p.made AND seen = :p.seen AND raw = :p.raw AND ok = :p.ok
        all: SELECT x FROM system_range(1, 7)
        add: INSERT INTO t (id, name) VALUES (:next, :p.name)
        broken: SELECT * FROM nowhere
        unsampled: {sql: "SELECT id FROM t WHERE id = :v", parameters: {v: {column: nowhere.v}}}
        total:
          steps:
            - {each: lines, sql: "SELECT CAST(:lines.id AS INT) * CAST(:lines.price AS DECIMAL(9, 2)) AS v"}
            - {repeat: [1, 9], parameters: {n: {range: [1, 1000000]}}, sql: "SELECT CAST(:n AS INT) AS v"}
        half: [UPDATE t SET name = 'half' WHERE id = :id, "INSERT INTO t (id) VALUES (:id)"]
      """;

  private static final HttpClient CLIENT = HttpClient.newHttpClient();
  private static Connection database;
  private static Workload workload;
  private static Application application;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    String url = "jdbc:h2:mem:" + UUID.randomUUID();
    database = DriverManager.getConnection(url);
    database
        .createStatement()
        .execute(
            "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(60), price DECIMAL(9, 2), made DATE, seen TIMESTAMP(3), raw VARBINARY(4), ok BOOLEAN);"
                + "INSERT INTO t SELECT x, 'n' || x, x * 1.5, DATE '2024-01-31', TIMESTAMP '2024-01-31 08:00:00.25', X'00ff', TRUE FROM system_range(1, 3)");
    workload = Workload.read(Files.writeString(folder.resolve("w.yaml"), WORKLOAD));
    application =
        new Application(
            url,
            workload,
            new Application.Options(
                new InetSocketAddress("127.0.0.1", 0), new Properties(), 1, 5, null));
  }

  @AfterAll
  static void stop() throws SQLException {
    application.close();
    database.close();
  }

  private static HttpResponse<String> send(
      String method, String path, String body, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(application.url() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", Call.FORM);
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static JsonObject json(String path) throws Exception {
    HttpResponse<String> response =
        send("GET", "/queries/" + path, "", "Accept", "application/json");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JsonParser.parseString(response.body()).getAsJsonObject();
  }

  private static String rows(String path) throws Exception {
    return json(path).getAsJsonArray("results").get(0).getAsJsonObject().get("rows").toString();
  }

  @Test
  void aReadAnswersWithTypedJsonOrWithAPageAndItsPanel() throws Exception {
    assertThat(rows("one?id=1"))
        .isEqualTo("[[1,\"n1\",1.50,\"2024-01-31\",\"2024-01-31 08:00:00.25\",\"00ff\",true]]");
    assertThat(json("one?id=1").has("server")).isFalse();
    assertThat(json("one?id=1&server-panel=on").get("server").toString())
        .contains("WHERE id = ?", "n1");

    HttpResponse<String> response = send("GET", "/queries/one?id=2", "");
    assertThat(response.headers().firstValue("Server-Timing").orElseThrow())
        .matches("db;dur=\\d+\\.\\d{3}, pool;dur=.*");
    Document page = Jsoup.parse(response.body());
    assertThat(page.select("#answer td").eachText()).startsWith("2", "n2", "3.00");
    assertThat(page.select("#server li").eachText()).containsExactly("2");
    assertThat(page.select("input[name=id]").val()).isEqualTo("2");
    assertThat(send("GET", "/queries/one?id=2&server-panel=off", "").body())
        .doesNotContain("server saw");
  }

  @Test
  void asAUsersOwnApplicationOnlyItsRowsAreCompared() throws Exception {
    Site site = new Site("a", application.url());
    assertThat(site.comparable(send("GET", "/queries/one?id=1", "").body()))
        .contains("n1")
        .isEqualTo(site.comparable(send("GET", "/queries/one?id=1&server-panel=off", "").body()));
  }

  @Test
  void listsAndNullsAreBound() throws Exception {
    assertThat(rows("some?ids=3&ids=1&ids=")).isEqualTo("[[1],[3]]");
    assertThat(rows("some?ids=2,%203")).isEqualTo("[[2],[3]]");
    assertThat(rows("one?is-null=id")).isEqualTo("[]");
  }

  @Test
  void everyTypeComesThroughARequestAsItWasDrawn() throws Exception {
    Query query = workload.query("same");
    Draw draw =
        new Draw(
            Map.of(
                "p",
                new Source.Row(
                    Map.of(
                        "price",
                        new BigDecimal("3.00"),
                        "made",
                        java.sql.Date.valueOf("2024-01-31"),
                        "seen",
                        java.sql.Timestamp.valueOf("2024-01-31 08:00:00.25"),
                        "raw",
                        new byte[] {0, -1},
                        "ok",
                        true))));
    List<Object> cells = new ArrayList<>();

    assertThat(
            new Site("a", application.url())
                .answer(query, draw, (column, value) -> cells.add(value)))
        .isOne();
    assertThat(cells).containsExactly("2");
  }

  @Test
  void hostileTextStaysOneValueInTheDatabaseAndTextOnThePage() throws Exception {
    HttpResponse<String> written =
        send("POST", "/queries/add", "next=50&p.name=" + Call.encode(HOSTILE));
    assertThat(Jsoup.parse(written.body()).select("#answer").text()).contains("1 row changed");

    assertThat(rows("by%20name%2F%C3%A9?p.name=" + Call.encode(HOSTILE))).isEqualTo("[[50]]");
    Document read = Jsoup.parse(send("GET", "/queries/one?id=50", "").body());
    assertThat(read.select("#answer td").get(1).text()).isEqualTo(HOSTILE);
    for (String html :
        List.of(
            written.body(), read.html(), send("GET", "/queries/one?%3Cscript%3E=1", "").body())) {
      assertThat(html).doesNotContain("<script", "<Shop");
    }
    database.createStatement().execute("DELETE FROM t WHERE id = 50");
  }

  @Test
  void theFrontPageHasAFormForEachQueryEvenIfItCannotBeSampled() throws Exception {
    Document page = Jsoup.parse(send("GET", "/", "").body());
    assertThat(page.select("form")).hasSize(workload.queries().size());
    assertThat(page.select("form[method=post]").eachAttr("action"))
        .containsExactly("/queries/add", "/queries/half");
    assertThat(rows("unsampled?v=2")).isEqualTo("[[2]]");
  }

  @Test
  void aSeedRepeatsWhatATransactionLeavesToChance() throws Exception {
    String path = "total?lines.id=2,3&lines.price=1.5&lines.price=10&random-seed=";
    assertThat(json(path + 7)).isEqualTo(json(path + 7)).isNotEqualTo(json(path + 8));
    assertThat(json(path + 7).toString()).contains("[[3.00]]", "[[30.00]]");
  }

  @Test
  void rowsBeyondTheMostAreOnlyCounted() throws Exception {
    assertThat(rows("all")).isEqualTo("[[1],[2],[3],[4],[5]]");
    assertThat(send("GET", "/queries/all", "").body()).contains("The first 5 of 7 rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET  | /queries/one                 |          | 400 | id is missing
          GET  | /queries/one?id=             |          | 400 | id must be a whole number
          GET  | /queries/one?id=1%20OR%201=1 |          | 400 | id must be a whole number
          GET  | /queries/one?id=1&id=2       |          | 400 | more than once
          GET  | /queries/one?idd=1           |          | 400 | no parameter idd; it takes id
          GET  | /queries/one?id=%ff          |          | 400 | UTF-8
          GET  | /queries/one?id=1&server-panel=x |      | 400 | on or off
          GET  | /queries/some?ids=           |          | 400 | from 1 to 10000 items
          GET  | /queries/total?lines.id=1,2&lines.price=1 | | 400 | same number of items
          GET  | /queries/same?p.price=1&p.made=2024-02-30 | | 400 | p.made must be a date
          GET  | /queries/same?p.price=1e999999999 |     | 400 | p.price must be a number
          POST | /queries/add                 | next=%   | 400 | percent-encoded
          POST | /queries/half                | id=1     | 400 | primary key violation
          GET  | /queries/half?id=1           |          | 405 | takes POST
          POST | /queries/one                 | id=1     | 405 | takes GET
          GET  | /queries/none                |          | 404 | one, some
          GET  | /queries/broken              |          | 500 | not found
          """)
  void aBadRequestGetsItsCauseAndChangesNothing(
      String method, String path, String body, int status, String cause) throws Exception {
    for (String accept : List.of("text/html", "application/json")) {
      HttpResponse<String> response =
          send(method, path, body == null ? "" : body, "Accept", accept);
      assertThat(response.statusCode()).isEqualTo(status);
      assertThat(response.body()).contains(cause);
    }
    assertThat(rows("one?id=1")).contains("n1");
  }

  @Test
  void otherSitesAndOddBodiesAreTurnedAway() throws Exception {
    assertThat(
            send("POST", "/queries/add", "next=60&p.name=x", "Origin", "http://elsewhere.test")
                .statusCode())
        .isEqualTo(403);
    assertThat(send("POST", "/queries/add", "{}", "Content-Type", "application/json").statusCode())
        .isEqualTo(415);
    assertThat(send("POST", "/queries/add", "x".repeat((1 << 20) + 1)).statusCode()).isEqualTo(413);
    assertThat(rows("one?id=60")).isEqualTo("[]");
    try (Socket socket = new Socket("127.0.0.1", URI.create(application.url()).getPort())) {
      socket
          .getOutputStream()
          .write("GET / HTTP/1.0\r\nHost: elsewhere.test\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 403");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HY000, 3819, 400",
    "HY000, 1525, 400",
    "01000, 1265, 400",
    "44000, 0, 400",
    "HY000, 1030, 500"
  })
  void dataThatMySqlRejectsIsTheRequestsFault(String state, int code, int status) {
    assertThat(Rejection.of(new SQLException("no", state, code)).status()).isEqualTo(status);
  }
}
