package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators and functions on json and jsonb. */
final class PgJson {
  private static final Cast.Reader DOCUMENT =
      from ->
          PgCasts.implicit(from, from.kind() == Kind.JSON ? from : PgTypes.JSONB)
              .then((value, context) -> JsonNode.parse((String) value));

  private PgJson() {}

  static void addTo(Library<PgRules> library) {
    library.add(
        "->,->>",
        2,
        2,
        (call, rules) -> {
          boolean indexed = call.type(1).kind().isInteger();
          return picked(
              call,
              call.name().endsWith(">>"),
              given ->
                  indexed
                      ? item((JsonNode) given.get(0), given.integer(1), call.type(0))
                      : field((JsonNode) given.get(0), given.text(1)),
              indexed ? PgArithmetic.INTEGER : PgStrings.TEXT);
        });
    library.add(
        "#>,#>>",
        2,
        2,
        (call, rules) ->
            picked(
                call,
                call.name().endsWith(">>"),
                given -> follow((JsonNode) given.get(0), PgArrays.split(given.text(1))),
                PgJson::path));
    library.add(
        "JSONB_EXTRACT_PATH,JSONB_EXTRACT_PATH_TEXT",
        2,
        Library.MANY,
        (call, rules) ->
            picked(
                binary(call),
                call.name().endsWith("TEXT"),
                given ->
                    follow(
                        (JsonNode) given.get(0),
                        IntStream.range(1, given.size())
                            .<@Nullable String>mapToObj(given::text)
                            .toList()),
                PgStrings.TEXT));
    library.add(
        "@>,<@",
        2,
        2,
        (call, rules) -> {
          int whole = call.name().equals("@>") ? 0 : 1;
          if (!call.types().contains(PgTypes.JSONB) || call.types().contains(PgTypes.JSON)) {
            throw Unknown.operands();
          }
          return call.strict(
              PgTypes.BOOLEAN,
              given -> {
                JsonNode document = (JsonNode) given.get(whole);
                JsonNode part = (JsonNode) given.get(1 - whole);
                // At the top alone, an array also contains its own scalars.
                return Logic.of(
                    document.contains(
                        document.items() != null && part.fields() == null
                            ? JsonNode.of(asItems(part))
                            : part));
              },
              DOCUMENT);
        });
    addFunctions(library);
  }

  private static void addFunctions(Library<PgRules> library) {
    library.add(
        "?,JSONB_EXISTS",
        2,
        2,
        (call, rules) ->
            binary(call)
                .strict(
                    PgTypes.BOOLEAN,
                    given -> Logic.of(has((JsonNode) given.get(0), given.text(1))),
                    DOCUMENT,
                    PgStrings.TEXT));
    library.add(
        "?|,?&",
        2,
        2,
        (call, rules) ->
            binary(call)
                .strict(
                    PgTypes.BOOLEAN,
                    given -> {
                      Stream<String> keys =
                          PgArrays.split(given.text(1)).stream().filter(Objects::nonNull);
                      Predicate<String> isThere = key -> has((JsonNode) given.get(0), key);
                      return Logic.of(
                          call.name().equals("?|")
                              ? keys.anyMatch(isThere)
                              : keys.allMatch(isThere));
                    },
                    DOCUMENT,
                    PgJson::path));
    library.add(
        "JSONB_TYPEOF",
        1,
        1,
        (call, rules) ->
            binary(call)
                .strict(PgTypes.TEXT, given -> ((JsonNode) given.get(0)).typeName(), DOCUMENT));
    library.add(
        "JSONB_ARRAY_LENGTH",
        1,
        1,
        (call, rules) ->
            binary(call)
                .strict(
                    PgTypes.INT4,
                    given -> {
                      List<JsonNode> items = ((JsonNode) given.get(0)).items();
                      if (items == null) {
                        throw PgErrors.of("22023", "cannot get array length of a non-array");
                      }
                      return (long) items.size();
                    },
                    DOCUMENT));
    library.add(
        "JSONB_SET",
        3,
        3,
        (call, rules) ->
            binary(call)
                .strict(
                    PgTypes.JSONB,
                    given ->
                        set(
                                (JsonNode) given.get(0),
                                PgArrays.split(given.text(1)),
                                (JsonNode) given.get(2))
                            .normalised(),
                    DOCUMENT,
                    PgJson::path,
                    DOCUMENT));
    library.add(
        "TO_JSONB,TO_JSON",
        1,
        1,
        (call, rules) -> {
          if (PgTypes.isOpen(call.type(0))) {
            throw Unknown.operands();
          }
          return call.unary(typeOf(call.name()), finished(call.name(), written(call.type(0))));
        });
    library.add(
        "JSONB_BUILD_OBJECT,JSON_BUILD_OBJECT,JSONB_BUILD_ARRAY,JSON_BUILD_ARRAY",
        0,
        Library.MANY,
        (call, rules) -> built(call));
  }

  static SqlType typeOf(String function) {
    return function.contains("JSONB") ? PgTypes.JSONB : PgTypes.JSON;
  }

  static Cast finished(String function, Cast text) {
    return function.contains("JSONB")
        ? text.then((value, context) -> JsonNode.parse((String) value).normalised())
        : text;
  }

  private static Call binary(Call call) throws SQLException {
    if (!call.type(0).equals(PgTypes.JSONB)) {
      throw Unknown.operands();
    }
    return call;
  }

  private static Cast path(SqlType type) throws SQLException {
    if (!PgTypes.isUnknown(type) && !type.equals(PgTypes.arrayOf(PgTypes.TEXT))) {
      throw Unknown.operands();
    }
    return Cast.SAME;
  }

  private static Scalar picked(Call call, boolean asText, Arguments.Body pick, Cast.Reader place)
      throws SQLException {
    SqlType type = call.type(0);
    if (type.kind() != Kind.JSON) {
      throw Unknown.operands();
    }
    return call.strict(
        asText ? PgTypes.TEXT : type,
        given -> {
          if (!(pick.apply(given) instanceof JsonNode found)) {
            return null;
          } else if (asText && (found.value() == null || found.value() instanceof String)) {
            return found.value();
          }
          return type.equals(PgTypes.JSON) ? found.written() : found.normalised();
        },
        DOCUMENT,
        place);
  }

  private static List<JsonNode> asItems(JsonNode node) {
    return Objects.requireNonNullElse(node.items(), List.of(node));
  }

  private static @Nullable JsonNode field(JsonNode node, String key) {
    Map<String, JsonNode> fields = node.fields();
    return fields == null ? null : fields.get(key);
  }

  /** jsonb keeps a lone scalar as an array of one. */
  private static @Nullable JsonNode item(JsonNode node, long index, SqlType type) {
    List<JsonNode> items =
        type.equals(PgTypes.JSONB) && node.fields() == null ? asItems(node) : node.items();
    long place = items != null && index < 0 ? items.size() + index : index;
    return items == null || place < 0 || place >= items.size() ? null : items.get((int) place);
  }

  private static @Nullable JsonNode follow(JsonNode document, List<@Nullable String> path) {
    JsonNode node = document;
    for (String step : path) {
      if (node == null || step == null) {
        return null;
      }
      node =
          node.items() != null && step.matches("\\s*[-+]?\\d{1,10}")
              ? item(node, Long.parseLong(step.strip()), PgTypes.JSON)
              : field(node, step);
    }
    return node;
  }

  private static JsonNode set(JsonNode node, List<@Nullable String> path, JsonNode value)
      throws SQLException {
    Map<String, JsonNode> fields = node.fields();
    String key = path.isEmpty() ? null : path.get(0);
    if (fields == null || key == null) {
      throw Unknown.value("a path of jsonb_set that leads through anything but objects");
    }
    JsonNode child = fields.get(key);
    if (path.size() == 1 || child != null) {
      fields.put(
          key,
          child == null || path.size() == 1
              ? value
              : set(child, path.subList(1, path.size()), value));
    }
    return node;
  }

  static Scalar merged(Call call) throws SQLException {
    return call.binary(
        PgTypes.JSONB,
        from -> PgCasts.implicit(from, PgTypes.JSONB),
        (a, b, context) -> {
          JsonNode left = JsonNode.parse((String) a);
          JsonNode right = JsonNode.parse((String) b);
          Map<String, JsonNode> fields = left.fields();
          Map<String, JsonNode> more = right.fields();
          if (fields == null || more == null) {
            return JsonNode.of(
                    Stream.concat(asItems(left).stream(), asItems(right).stream()).toList())
                .normalised();
          }
          fields.putAll(more);
          return left.normalised();
        });
  }

  static Scalar without(Call call) throws SQLException {
    return call.strict(
        PgTypes.JSONB,
        given -> {
          JsonNode document = (JsonNode) given.get(0);
          Map<String, JsonNode> fields = document.fields();
          List<JsonNode> items = document.items();
          if (fields != null) {
            fields.remove(given.text(1));
          } else if (items != null) {
            items.removeIf(item -> given.text(1).equals(item.value()));
          } else {
            throw PgErrors.of("22023", "cannot delete from scalar");
          }
          return document.normalised();
        },
        DOCUMENT,
        PgStrings.TEXT);
  }

  /** Any value as JSON's text. */
  static Cast written(SqlType type) {
    return (value, context) -> {
      String text = PgOutput.of(value, type, context::zone);
      if (type.kind() == Kind.BOOLEAN) {
        return String.valueOf(text.equals("t"));
      } else if (type.kind() == Kind.JSON
          || (PgTypes.isNumber(type) && Character.isDigit(text.charAt(text.length() - 1)))) {
        return text;
      }
      String timed = PgTypes.isMoment(type) ? text.replaceFirst(" (?=\\d)", "T") : text;
      return JsonNode.quoted(
          type.kind() == Kind.INSTANT
              ? timed.replaceFirst("([-+]\\d\\d)( BC)?$", "$1:00$2")
              : timed);
    };
  }

  private static Scalar built(Call call) throws SQLException {
    boolean object = call.name().endsWith("OBJECT");
    if (object
        && (call.size() % 2 != 0
            || IntStream.range(0, call.size() / 2)
                .anyMatch(i -> !PgTypes.isString(call.type(2 * i))))) {
      throw Unknown.operands();
    }
    List<Cast> casts = call.casts(PgJson::written);
    Cast finish = finished(call.name(), Cast.SAME);
    return Call.of(
        typeOf(call.name()),
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            StringBuilder text = new StringBuilder(object ? "{" : "[");
            for (int i = 0; i < parts.length; i++) {
              Object part = parts[i].evaluate(row, context);
              if (part == null && object && i % 2 == 0) {
                throw Unknown.value("NULL as a key");
              }
              text.append(i == 0 ? "" : object && i % 2 == 1 ? " : " : ", ").append(part);
            }
            return finish.apply(text.append(object ? '}' : ']').toString(), context);
          };
        });
  }

  private static boolean has(JsonNode document, String key) {
    return field(document, key) != null
        || asItems(document).stream().anyMatch(item -> key.equals(item.value()));
  }
}
