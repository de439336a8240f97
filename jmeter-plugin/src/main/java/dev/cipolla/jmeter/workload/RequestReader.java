package dev.cipolla.jmeter.workload;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns YAML, or a bare list, into requests to a user's own application. */
final class RequestReader {
  /** The keys of a request that a query does not have. */
  static final List<String> KEYS = List.of("request", "form", "json", "headers");

  private static final String METHOD = "(?:(?i)(GET|HEAD|POST|PUT|PATCH|DELETE)\\h+)?";
  private static final Pattern LINE =
      Pattern.compile(METHOD + "(/[^#\\t]*?)(?:#.*|\\h+HTTP/[\\d.]+)?");
  private static final Pattern FIRST_LINE = Pattern.compile(METHOD + "(/|https?://).*");
  private static final Pattern BLANK = Pattern.compile("[\\h\\u200b]*(#.*)?");
  private static final Pattern MARGIN = Pattern.compile("^\\h*(- +)?|\\h+$");

  private final Map<String, String> shared;

  /** Takes the headers of all requests. */
  RequestReader(@Nullable Yaml headers) {
    this.shared = headers == null ? Map.of() : headers(headers);
  }

  /** Whether a file has one request on each line, and so is no YAML. */
  static boolean isList(String text) {
    return text.lines()
        .filter(line -> !BLANK.matcher(line).matches())
        .findFirst()
        .filter(line -> FIRST_LINE.matcher(MARGIN.matcher(line).replaceAll("")).matches())
        .isPresent();
  }

  static List<Yaml> lines(String file, String text) {
    List<String> lines = text.lines().toList();
    return IntStream.range(0, lines.size())
        .filter(i -> !BLANK.matcher(lines.get(i)).matches())
        .mapToObj(i -> Yaml.of(file + ":" + (i + 1), MARGIN.matcher(lines.get(i)).replaceAll("")))
        .toList();
  }

  /** The name of a request that was given none. */
  static String name(Yaml line) {
    Matcher parts = parts(line);
    return (method(parts) + " " + parts.group(2).strip())
        .replaceFirst("^GET ", "")
        .replace(",", "%2C");
  }

  Script script(Yaml node, Map<String, Yaml> keys, Map<String, Source> sources) {
    Yaml line = keys.get("request");
    Yaml form = keys.get("form");
    Yaml json = keys.get("json");
    if (line == null || (form != null && json != null)) {
      throw node.mistake(
          "a request needs a line such as request: GET /orders, and at most one of form and json");
    }
    Matcher parts = parts(line);
    Map<String, String> headers = new LinkedHashMap<>(shared);
    headers.putAll(Yaml.optional(keys, "headers", RequestReader::headers, Map.of()));
    Map<String, String> fields = new LinkedHashMap<>();
    Yaml.optional(keys, "form", Yaml::map, Map.<String, Yaml>of())
        .forEach((name, value) -> fields.put(name, text(value)));
    WebRequest request =
        new WebRequest(
            method(parts),
            parts.group(2).strip(),
            headers,
            fields,
            json == null ? null : json(json),
            Yaml.optional(keys, "ignore", RequestReader::patterns, List.of()));
    if (request.onlyReads() && (form != null || json != null)) {
      throw line.mistake(
          request.method() + " has no body; put the values into the path, or write POST");
    }
    for (Reference reference : request.references()) {
      if (!sources.containsKey(reference.source())) {
        throw node.mistake("{" + reference.source() + "} is not among the parameters");
      }
    }
    return new Script(List.of(new Step.Http(request)), Script.Conduct.AUTO_COMMIT);
  }

  private static Matcher parts(Yaml line) {
    Matcher parts = LINE.matcher(line.text().strip());
    if (!parts.matches()) {
      throw line.mistake(
          "write a request as GET /orders?page=2, without the host, which each target gives");
    }
    return parts;
  }

  private static String method(Matcher parts) {
    return Objects.requireNonNullElse(parts.group(1), "GET").toUpperCase(Locale.ROOT);
  }

  private static Map<String, String> headers(Yaml node) {
    Map<String, String> headers = new LinkedHashMap<>();
    node.map()
        .forEach(
            (name, value) -> {
              String text = value.isScalar() ? value.text() : fromEnvironment(value);
              try {
                HttpRequest.newBuilder().header(name, text);
              } catch (IllegalArgumentException e) {
                throw value.mistake(
                    "the header "
                        + name
                        + " is set by the client itself, or holds a character that no header may");
              }
              headers.put(name, text);
            });
    return headers;
  }

  private static String fromEnvironment(Yaml node) {
    String name = Yaml.optional(node.map("env"), "env", Yaml::text, "");
    String value = System.getenv(name);
    if (value == null) {
      throw node.mistake("the environment variable " + name + " is not set");
    }
    return value;
  }

  private static List<Pattern> patterns(Yaml node) {
    List<Pattern> patterns = new ArrayList<>();
    for (Yaml item : node.isList() ? node.list() : List.of(node)) {
      try {
        patterns.add(Pattern.compile(item.text()));
      } catch (PatternSyntaxException e) {
        throw item.mistake("this is no regular expression: " + e.getDescription());
      }
    }
    return patterns;
  }

  /** YAML reads a parameter without quotes as a mapping. */
  private static String text(Yaml node) {
    if (!node.isScalar() || node.isEmpty()) {
      throw node.mistake("expected one value; write a parameter in quotes, as in \"{id}\"");
    }
    return node.text();
  }

  private static JsonElement json(Yaml node) {
    if (node.isList()) {
      return WebRequest.array(
          node.isEmpty() ? Stream.empty() : node.list().stream().map(RequestReader::json));
    }
    if (!node.isScalar()) {
      JsonObject object = new JsonObject();
      node.map().forEach((name, value) -> object.add(name, json(value)));
      return object;
    }
    String text = text(node);
    return !node.isQuoted() && text.matches("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?")
        ? JsonParser.parseString(text)
        : new JsonPrimitive(text);
  }
}
