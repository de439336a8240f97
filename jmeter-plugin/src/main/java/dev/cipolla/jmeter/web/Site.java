package dev.cipolla.jmeter.web;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.AnswerCheck;
import dev.cipolla.jmeter.workload.Call;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Inputs;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Session;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * A web application to measure: ours or a user's. It makes the requests, and sends those that are
 * not timed. It follows no redirect, and so talks to no other host.
 */
public final class Site implements AnswerCheck.Respondent {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final String ANSWER = "#answer table, #answer [data-rows]";

  private final String name;
  private final String base;
  private @Nullable HttpClient client;

  public Site(String name, String url) {
    this.name = name;
    this.base = url.replaceFirst("/+$", "");
    if (!isBase(base)) {
      throw new UsageException(
          "The base URL of "
              + name
              + " must be like http://localhost:8080 or https://host/shop, without a login or a query");
    }
  }

  /** Without a closing slash. */
  public String url() {
    return base;
  }

  /** The base URL with that of its database, which is blank if it is not known. */
  public String describe(String database) {
    return database.isEmpty() ? base : base + " on " + database;
  }

  /** A user's own request, or the one that has {@code cipolla serve} run a query. */
  public static Call call(Query query, Draw draw) {
    return query
        .script()
        .request()
        .map(request -> request.call(draw))
        .orElseGet(
            () -> {
              Map<String, List<String>> fields = Inputs.write(query, draw);
              fields.put(Application.PANEL, List.of("off"));
              return query.script().onlyReads()
                  ? new Call(
                      "GET", Application.route(query) + "?" + Call.encode(fields), Map.of(), "")
                  : new Call(
                      "POST",
                      Application.route(query),
                      Map.of("Content-Type", Call.FORM),
                      Call.encode(fields));
            });
  }

  /** The status of its front page. */
  public int probe() {
    return send(new Call("GET", "/", Map.of(), "")).statusCode();
  }

  /** Reads the rows back from a page of {@code cipolla serve}. */
  @Override
  public long answer(Query query, Draw draw, Session.Cells cells) throws SQLException {
    HttpResponse<String> response = send(call(query, draw));
    Element page = Jsoup.parse(response.body());
    if (response.statusCode() != 200 || page.getElementById("answer") == null) {
      String reason = page.select("[role=alert]").text();
      throw new SQLException(
          "status "
              + response.statusCode()
              + ": "
              + (reason.isEmpty()
                  ? "this is no page of cipolla serve. For another application, write requests in place of queries"
                  : reason));
    }
    long total = 0;
    for (Element part : page.select(ANSWER)) {
      if (part.hasAttr("data-rows")) {
        long rows = Long.parseLong(part.attr("data-rows"));
        cells.finished(query.sql(), rows);
        total += rows;
      } else {
        cells.columns(part.select("th").stream().map(Element::wholeText).toList());
        for (Element cell : part.select("td")) {
          cells.accept(
              cell.elementSiblingIndex() + 1, cell.hasClass("quiet") ? null : cell.wholeText());
        }
      }
    }
    return total;
  }

  /**
   * A page without what must differ: its own address in links, and all but the rows of one of ours.
   */
  String comparable(String page) {
    return page.contains(WebPages.ANSWER_START)
        ? Jsoup.parse(page).select(ANSWER).outerHtml()
        : page.replace(base, "").replace(URI.create(base).getAuthority(), "");
  }

  /** The body comes as UTF-8 unless the answer names another character set. */
  HttpResponse<String> send(Call call) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + call.path()))
            .timeout(PATIENCE)
            .method(call.method(), HttpRequest.BodyPublishers.ofString(call.body()));
    call.headers().forEach(request::header);
    try {
      return client().send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new RunFailure("Cannot reach " + name + " at " + base, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  private synchronized HttpClient client() {
    if (client == null) {
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(Duration.ofSeconds(30))
              .build();
    }
    return client;
  }

  private static boolean isBase(String url) {
    try {
      URI uri = new URI(url);
      return url.matches("https?://[^?#@]+") && uri.getHost() != null && uri.getPort() <= 0xFFFF;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
