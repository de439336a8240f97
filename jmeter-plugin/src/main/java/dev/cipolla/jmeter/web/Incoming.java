package dev.cipolla.jmeter.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.cipolla.jmeter.workload.Call;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads and vets what a client sent. One that cannot be taken ends in a {@link Rejection}. */
final class Incoming {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

  private final HttpExchange exchange;

  Incoming(HttpExchange exchange) {
    this.exchange = exchange;
  }

  String path() {
    return Objects.requireNonNullElse(exchange.getRequestURI().getPath(), "");
  }

  boolean wantsJson() {
    return header("Accept").contains("application/json");
  }

  /** A page from elsewhere can give its own host name a loopback address, and then read ours. */
  void requireLoopbackName() {
    if (!LOOPBACK.matcher(header("Host")).matches()) {
      throw new Rejection(403, "This server answers only to localhost and loopback addresses.");
    }
  }

  void requireMethod(String method, String what) {
    if (!exchange.getRequestMethod().equals(method)) {
      exchange.getResponseHeaders().set("Allow", method);
      throw new Rejection(405, what + " takes " + method + ".");
    }
    // A browser says which site a form is from.
    String origin = header("Origin");
    if (method.equals("POST")
        && !origin.isEmpty()
        && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(header("Host"))) {
      throw new Rejection(403, "A page of another site may not write here.");
    }
  }

  /** Those of the URL, and of a form's body. */
  Map<String, List<String>> fields() throws IOException {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    add(Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""), fields);
    byte[] body = exchange.getRequestBody().readNBytes(MOST_BYTES + 1);
    if (body.length > MOST_BYTES) {
      throw new Rejection(413, "A request's body may have 1 MiB at most.");
    }
    if (body.length > 0 && !header("Content-Type").toLowerCase(Locale.ROOT).startsWith(Call.FORM)) {
      throw new Rejection(415, "Send the parameters as a form, " + Call.FORM + ".");
    }
    add(new String(body, StandardCharsets.ISO_8859_1), fields);
    return fields;
  }

  private static void add(String encoded, Map<String, List<String>> fields) {
    for (String pair : encoded.split("&", -1)) {
      if (!pair.isEmpty()) {
        String[] parts = pair.split("=", 2);
        fields
            .computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
            .add(parts.length > 1 ? decode(parts[1]) : "");
      }
    }
  }

  /** By way of the bytes, because URLDecoder would silently replace what is not UTF-8. */
  private static String decode(String text) {
    try {
      byte[] bytes =
          URLDecoder.decode(text, StandardCharsets.ISO_8859_1)
              .getBytes(StandardCharsets.ISO_8859_1);
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new Rejection(400, "The parameters are not percent-encoded UTF-8. Write % as %25.");
    }
  }

  private String header(String name) {
    return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }
}
