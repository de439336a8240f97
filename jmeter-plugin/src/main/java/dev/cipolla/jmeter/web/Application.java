package dev.cipolla.jmeter.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.workload.Call;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Inputs;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Workload;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A web application with a route and a form for each query of a workload, as the ERP evaluation
 * had. It has no login: whoever reaches it reads decrypted rows, and may run the writes.
 */
public final class Application implements AutoCloseable {
  /** With the value "off", a page has no panel; with "on", JSON has one too. */
  static final String PANEL = "server-panel";

  private static final String QUERIES = "/queries/";
  private static final String HTML = "text/html; charset=utf-8";
  private static final int THREADS = 256;
  private static final Gson JSON =
      new GsonBuilder().serializeNulls().disableHtmlEscaping().create();
  private static final Map<String, Reply> FILES =
      Map.of(
          "/style.css",
              new Reply(200, "text/css", Page.resource("report.css") + Page.resource("forms.css")),
          "/logo.svg", new Reply(200, "image/svg+xml", Page.resource("logo.svg")));

  static {
    // Otherwise each answer waits 40 ms for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "60");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "10000");
  }

  private final Workload workload;
  private final Options options;
  private final Backend backend;
  private final WebPages pages;
  private final HttpServer server;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          THREADS,
          60,
          TimeUnit.SECONDS,
          new java.util.concurrent.SynchronousQueue<>(),
          new ThreadPoolExecutor.CallerRunsPolicy());

  /**
   * How to serve.
   *
   * @param keys the encrypting driver's settings, beyond those of the URL and the environment
   * @param mostRows on one page
   * @param samples another database with the same data, to sample parameters from
   */
  public record Options(
      InetSocketAddress address,
      Properties keys,
      int connections,
      int mostRows,
      Feeds.@Nullable Origin samples) {}

  private record Reply(int status, String type, String body) {
    static Reply json(int status, Map<String, ?> content) {
      return new Reply(status, "application/json; charset=utf-8", JSON.toJson(content) + "\n");
    }
  }

  /** Connects to the database, and starts to answer. */
  public Application(String url, Workload workload, Options options) {
    if (workload.hasRequests()) {
      throw new UsageException(
          "This workload holds requests to another application; serve needs one with queries");
    }
    this.workload = workload;
    this.options = options;
    this.backend = new Backend(url, options);
    this.pages = new WebPages(workload, backend.isEncrypted());
    try {
      server = HttpServer.create(options.address(), THREADS);
    } catch (IOException e) {
      backend.close();
      throw new RunFailure(
          "Cannot listen on "
              + options.address().getHostString()
              + ":"
              + options.address().getPort(),
          e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** The base URL, without a closing slash. */
  public String url() {
    String host = options.address().getHostString();
    return "http://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + server.getAddress().getPort();
  }

  static String route(Query query) {
    return QUERIES + Call.encode(query.name());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
    backend.close();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Incoming request = new Incoming(exchange);
      Headers headers = exchange.getResponseHeaders();
      Reply reply;
      try {
        reply = reply(request, headers);
      } catch (Rejection e) {
        reply = rejected(request, e, "");
      } catch (RuntimeException e) {
        reply = rejected(request, new Rejection(500, RunFailure.describe(e)), "");
      }
      headers.set("Content-Type", reply.type());
      headers.set("Cache-Control", "no-store");
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set(
          "Content-Security-Policy",
          "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'");
      byte[] body =
          exchange.getRequestMethod().equals("HEAD") ? new byte[0] : reply.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Reply reply(Incoming request, Headers headers) throws IOException {
    if (options.address().getAddress().isLoopbackAddress()) {
      request.requireLoopbackName();
    }
    String path = request.path();
    Query query =
        path.startsWith(QUERIES) ? workload.queries().get(path.substring(QUERIES.length())) : null;
    if (query != null) {
      return answer(query, request, headers);
    }
    if (!path.equals("/") && !FILES.containsKey(path)) {
      throw new Rejection(
          404,
          "There is no such page. The queries are at "
              + QUERIES
              + "NAME: "
              + String.join(", ", workload.queries().keySet())
              + ".");
    }
    request.requireMethod("GET", "This page");
    Reply file = FILES.get(path);
    return file != null
        ? file
        : new Reply(
            200,
            HTML,
            pages.page(
                workload.title(),
                workload.queries().values().stream()
                    .map(this::offer)
                    .collect(Collectors.joining())));
  }

  /** A query that cannot be sampled says so, and leaves the others usable. */
  private String offer(Query query) {
    try {
      Inputs inputs = backend.inputs(query);
      return WebPages.query(query, WebPages.form(query, inputs, inputs.example()));
    } catch (RunFailure | UsageException e) {
      return WebPages.query(query, WebPages.notice(RunFailure.describe(e)));
    }
  }

  private Reply answer(Query query, Incoming request, Headers headers) throws IOException {
    Map<String, List<String>> fields = request.fields();
    List<String> panel = fields.remove(PANEL);
    if (panel != null && !String.join(",", panel).matches("on|off")) {
      throw new Rejection(400, PANEL + " must be on or off.");
    }
    Wire wire = (panel == null ? !request.wantsJson() : panel.contains("on")) ? new Wire() : null;
    Inputs inputs = backend.inputs(query);
    Supplier<String> form =
        () ->
            WebPages.query(
                query, WebPages.form(query, inputs, fields.isEmpty() ? inputs.example() : fields));
    try {
      boolean reads = query.script().onlyReads();
      request.requireMethod(
          reads ? "GET" : "POST",
          query.name() + (reads ? " only reads, and so" : " changes data, and so"));
      Backend.Outcome outcome = backend.run(query, inputs.read(fields), options.mostRows(), wire);
      headers.set(
          "Server-Timing",
          "db;dur="
              + millis(outcome.databaseNanos())
              + ", pool;dur="
              + millis(outcome.poolNanos()));
      return request.wantsJson()
          ? json(query, outcome, wire)
          : new Reply(
              200, HTML, pages.page(query.name(), form.get() + pages.answer(outcome, wire)));
    } catch (Rejection e) {
      return rejected(request, e, form.get());
    } catch (UsageException e) {
      return rejected(request, new Rejection(400, String.valueOf(e.getMessage())), form.get());
    } catch (SQLException e) {
      return rejected(
          request,
          Rejection.of(e),
          form.get() + (wire == null || wire.statements().isEmpty() ? "" : pages.panel(wire)));
    }
  }

  private static Reply json(Query query, Backend.Outcome outcome, @Nullable Wire wire) {
    Map<String, Object> content = new LinkedHashMap<>();
    content.put("query", query.name());
    content.put("results", outcome.rows().results());
    content.put("rolledBack", outcome.rolledBack());
    if (wire != null) {
      content.put("server", wire.statements());
      content.put("serverChecks", wire.checks());
    }
    return Reply.json(200, content);
  }

  private Reply rejected(Incoming request, Rejection rejection, String below) {
    return request.wantsJson()
        ? Reply.json(rejection.status(), Map.of("error", rejection.reason()))
        : new Reply(
            rejection.status(),
            HTML,
            pages.page("Error " + rejection.status(), WebPages.notice(rejection.reason()) + below));
  }

  private static String millis(long nanos) {
    return BigDecimal.valueOf(nanos / 1000, 3).toPlainString();
  }
}
