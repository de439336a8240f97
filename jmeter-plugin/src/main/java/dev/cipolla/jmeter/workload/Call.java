package dev.cipolla.jmeter.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * An HTTP request that is ready to send. Its headers may hold secrets.
 *
 * @param path below the application's base URL, encoded and with any query
 */
public record Call(String method, String path, Map<String, String> headers, String body) {
  public static final String FORM = "application/x-www-form-urlencoded";

  /** Fields as a query or a form's body has them. */
  public static String encode(Map<String, List<String>> fields) {
    StringJoiner text = new StringJoiner("&");
    fields.forEach(
        (name, values) -> values.forEach(value -> text.add(encode(name) + "=" + encode(value))));
    return text.toString();
  }

  /** Text that stays one value, in a path as in a query. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return method;
  }
}
