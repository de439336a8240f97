package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value, with the place in its source that the type json shows as it is.
 *
 * @param value a map of nodes by key, a list of nodes, a String, BigDecimal or Boolean, or null
 */
record JsonNode(@Nullable Object value, String source, int start, int end) {
  /** jsonb puts shorter keys first. */
  static final Comparator<String> KEY_ORDER =
      Comparator.<String>comparingInt(key -> key.getBytes(StandardCharsets.UTF_8).length)
          .thenComparing(PgRules.TEXT::compare);

  static JsonNode of(@Nullable Object value) {
    return new JsonNode(value, "", 0, 0);
  }

  static JsonNode parse(String text) throws SQLException {
    return new JsonScanner(text).document();
  }

  @SuppressWarnings("unchecked")
  @Nullable Map<String, JsonNode> fields() {
    return value instanceof Map ? (Map<String, JsonNode>) value : null;
  }

  @SuppressWarnings("unchecked")
  @Nullable List<JsonNode> items() {
    return value instanceof List ? (List<JsonNode>) value : null;
  }

  String written() {
    return source.substring(start, end);
  }

  /** As jsonb prints it. */
  String normalised() {
    return print(false);
  }

  /** The same for documents that are equal. */
  String canonical() {
    return print(true);
  }

  private String print(boolean strips) {
    Map<String, JsonNode> fields = fields();
    List<JsonNode> items = items();
    if (fields != null) {
      return fields.entrySet().stream()
          .map(field -> quoted(field.getKey()) + ": " + field.getValue().print(strips))
          .collect(Collectors.joining(", ", "{", "}"));
    } else if (items != null) {
      return items.stream()
          .map(item -> item.print(strips))
          .collect(Collectors.joining(", ", "[", "]"));
    } else if (value instanceof BigDecimal number) {
      return (strips ? number.stripTrailingZeros() : number).toPlainString();
    }
    return value instanceof String text ? quoted(text) : String.valueOf(value);
  }

  static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      int known = "\"\\\b\f\n\r\t".indexOf(c);
      json.append(
          known >= 0
              ? "\\" + "\"\\bfnrt".charAt(known)
              : c < ' ' ? "\\u" + HexFormat.of().toHexDigits(c) : String.valueOf(c));
    }
    return json.append('"').toString();
  }

  String typeName() {
    if (value == null) {
      return "null";
    }
    return fields() != null
        ? "object"
        : items() != null
            ? "array"
            : value instanceof String ? "string" : value instanceof Boolean ? "boolean" : "number";
  }

  /** For a cast to a number or a truth value. */
  Object scalar(SqlType type) throws SQLException {
    if (value == null) {
      throw Unknown.value("a cast of JSON's null");
    } else if (type.kind() == Kind.BOOLEAN
        ? !(value instanceof Boolean)
        : !(value instanceof BigDecimal)) {
      throw PgErrors.of(
          "22023", "cannot cast jsonb " + typeName() + " to type " + PgTypes.sql(type));
    }
    return value instanceof Boolean truth ? Logic.of(truth) : value;
  }

  boolean contains(JsonNode other) {
    Map<String, JsonNode> fields = fields();
    Map<String, JsonNode> wantedFields = other.fields();
    List<JsonNode> items = items();
    List<JsonNode> wantedItems = other.items();
    if (fields != null && wantedFields != null) {
      return wantedFields.entrySet().stream()
          .allMatch(
              field ->
                  fields.containsKey(field.getKey())
                      && fields.get(field.getKey()).contains(field.getValue()));
    } else if (items != null && wantedItems != null) {
      return wantedItems.stream()
          .allMatch(wanted -> items.stream().anyMatch(item -> item.contains(wanted)));
    }
    return canonical().equals(other.canonical());
  }

  @Override
  public String toString() {
    return "JsonNode";
  }
}
