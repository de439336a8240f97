package dev.cipolla.jmeter.workload;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request to a user's own application. In its path, form and JSON, {@code {name}} stands for a
 * parameter.
 *
 * @param ignored the parts of its page that may differ between the targets
 */
public record WebRequest(
    String method,
    String path,
    Map<String, String> headers,
    Map<String, String> form,
    @Nullable JsonElement json,
    List<Pattern> ignored) {
  private static final Pattern HOLE = Source.Text.HOLE;

  /** What may not stand in a URL as it is. */
  private static final Pattern UNSAFE =
      Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%.~!$&'()*+,;=:@/?-]");

  public boolean onlyReads() {
    return method.equals("GET") || method.equals("HEAD");
  }

  public Call call(Draw draw) {
    String filled = fill(path, draw, Call::encode);
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    String body = "";
    if (json != null) {
      all.put("Content-Type", "application/json");
      body = fill(json, draw).toString();
    } else if (!form.isEmpty()) {
      all.put("Content-Type", Call.FORM);
      Map<String, List<String>> fields = new LinkedHashMap<>();
      form.forEach((name, value) -> fields.put(name, List.of(fill(value, draw, text -> text))));
      body = Call.encode(fields);
    }
    all.putAll(headers);
    return new Call(
        method, UNSAFE.matcher(filled).replaceAll(found -> Call.encode(found.group())), all, body);
  }

  List<Reference> references() {
    return new Source.Text(path + " " + String.join(" ", form.values()) + " " + json).references();
  }

  /** Without the headers, which may hold secrets. */
  @Override
  public String toString() {
    return method + " " + path;
  }

  private static String fill(String template, Draw draw, UnaryOperator<String> escape) {
    return HOLE.matcher(template)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    escape.apply(text(draw.get(Reference.parse(hole.group(1)))))));
  }

  private static String text(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(WebRequest::text).collect(Collectors.joining(","));
    }
    return value == null ? "" : InputType.write(value);
  }

  /** Text that is only a parameter takes that parameter's type. */
  private static JsonElement fill(JsonElement template, Draw draw) {
    if (template instanceof JsonObject object) {
      JsonObject filled = new JsonObject();
      object.asMap().forEach((name, value) -> filled.add(name, fill(value, draw)));
      return filled;
    }
    if (template instanceof JsonArray array) {
      return array(array.asList().stream().map(item -> fill(item, draw)));
    }
    if (template instanceof JsonPrimitive text && text.isString()) {
      Matcher hole = HOLE.matcher(text.getAsString());
      return hole.matches()
          ? typed(draw.get(Reference.parse(hole.group(1))))
          : new JsonPrimitive(fill(text.getAsString(), draw, same -> same));
    }
    return template;
  }

  private static JsonElement typed(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return array(items.stream().map(WebRequest::typed));
    }
    if (value instanceof Number number) {
      return new JsonPrimitive(number);
    }
    if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    return value == null ? JsonNull.INSTANCE : new JsonPrimitive(InputType.write(value));
  }

  static JsonArray array(Stream<JsonElement> items) {
    return items.collect(JsonArray::new, JsonArray::add, JsonArray::addAll);
  }
}
