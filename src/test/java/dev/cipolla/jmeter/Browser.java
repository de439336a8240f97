package dev.cipolla.jmeter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cipolla.testkit.MissingServer;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Headless Chromium, through the few WebDriver commands that the tests need. */
final class Browser implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Cipolla driver;
  private String session;

  Browser(Path folder) throws Exception {
    driver = Cipolla.start(folder, List.of(onPath("chromedriver")), "--port=0");
    session =
        "http://127.0.0.1:" + driver.await("successfully on port (\\d+)").group(1) + "/session";
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1400,900",
                "--user-data-dir=" + folder.resolve("profile")));
    if (System.getProperty("user.name").equals("root")) {
      arguments.add("--no-sandbox");
    }
    Map<String, Object> wanted =
        Map.of(
            "goog:chromeOptions",
            Map.of("binary", onPath("chromium"), "args", arguments),
            "timeouts",
            Map.of("implicit", 60_000));
    try {
      session +=
          "/"
              + call("POST", "", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                  .get("sessionId")
                  .asText();
    } catch (IOException | AssertionError e) {
      driver.close();
      throw e;
    }
  }

  void open(String url) throws Exception {
    call("POST", "/url", Map.of("url", url));
  }

  void type(String selector, String text) throws Exception {
    call("POST", element(selector) + "/clear", Map.of());
    call("POST", element(selector) + "/value", Map.of("text", text));
  }

  void click(String selector) throws Exception {
    call("POST", element(selector) + "/click", Map.of());
  }

  /** Waits for the element, and gives its text as it is shown. */
  String text(String selector) throws Exception {
    return call("GET", element(selector) + "/text", Map.of()).asText();
  }

  JsonNode evaluate(String expression) throws Exception {
    return call(
        "POST", "/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try (Cipolla running = driver) {
      call("DELETE", "", Map.of());
    }
  }

  private String element(String selector) throws Exception {
    return "/element/"
        + call("POST", "/element", Map.of("using", "css selector", "value", selector))
            .elements()
            .next()
            .asText();
  }

  private JsonNode call(String method, String path, Object body)
      throws IOException, InterruptedException {
    HttpResponse<String> response =
        client.send(
            HttpRequest.newBuilder(URI.create(session + path))
                .method(
                    method,
                    HttpRequest.BodyPublishers.ofString(
                        method.equals("POST") ? JSON.writeValueAsString(body) : ""))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.readTree(response.body()).get("value");
  }

  private static String onPath(String program) {
    return MissingServer.require(
            Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst(),
            "Install chromium and chromedriver, to test the web application in a browser")
        .toString();
  }
}
