package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonEdits;
import dev.cipolla.databases.mysql.json.JsonOrder;
import dev.cipolla.databases.mysql.json.JsonPath;
import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.databases.mysql.json.Place;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Choices;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MariaDB's JSON functions. {@link MariaDbJson} says how they differ from MySQL's. */
final class MariaDbJsonFunctions {
  private static final SqlType COUNT = SqlType.of(Kind.INT);
  private static final Cast.Reader DOCUMENT = MariaDbJson::document;
  private static final Cast.Reader PATH =
      type -> Read.STRING.from(type).then((value, context) -> MariaDbJson.path((String) value));

  private MariaDbJsonFunctions() {}

  static Library<MySqlRules> library() {
    Library<MySqlRules> library = new Library<>();
    library.add(
        "JSON_EXTRACT",
        2,
        Library.MANY,
        (call, rules) ->
            call.strict(
                MariaDbJson.extracted(text(call, rules)),
                MariaDbJsonFunctions::extract,
                DOCUMENT,
                PATH));
    addAtPath(
        library, "JSON_VALUE", 2, (call, rules) -> JsonValues.TEXT, MariaDbJsonFunctions::value);
    addAtPath(
        library,
        "JSON_QUERY",
        2,
        MariaDbJsonFunctions::json,
        value -> value == null || value instanceof Json.Atom ? null : value.spelling());
    addAtPath(
        library, "JSON_EXISTS", 2, (call, rules) -> Types.TRUTH, value -> Logic.of(value != null));
    addAtPath(
        library,
        "JSON_LENGTH",
        1,
        (call, rules) -> COUNT,
        value ->
            value == null
                ? null
                : (Object) (value instanceof Json.Atom ? 1L : value.children().size()));
    addAtPath(
        library,
        "JSON_KEYS",
        1,
        MariaDbJsonFunctions::text,
        value ->
            value instanceof Json.Members object
                ? JsonWriter.plain(
                    new Json.Array(
                        object.members().keySet().stream().<Json>map(Json::string).toList()))
                : null);
    addUnary(library, "JSON_DEPTH", (call, rules) -> COUNT, json -> (long) json.depth());
    addUnary(library, "JSON_COMPACT", MariaDbJsonFunctions::json, JsonWriter::compact);
    addUnary(library, "JSON_LOOSE", MariaDbJsonFunctions::json, JsonWriter::plain);
    addUnary(
        library,
        "JSON_TYPE",
        (call, rules) -> rules.text(12).withCollation("utf8mb3_general_ci", Derivation.COERCIBLE),
        json -> json.type().name());
    library.add(
        "JSON_SEARCH",
        3,
        Library.MANY,
        (call, rules) -> MariaDbJsonSearch.of(call, text(call, rules), rules));
    addTexts(library);
    addBuilders(library);
    return library;
  }

  private static void addTexts(Library<MySqlRules> library) {
    library.add(
        "JSON_VALID",
        1,
        1,
        (call, rules) ->
            call.strict(Types.TRUTH, a -> Logic.of(MariaDbJson.isValid(a.text(0))), text()));
    library.add(
        "JSON_UNQUOTE",
        1,
        1,
        (call, rules) ->
            call.strict(JsonValues.TEXT, a -> MariaDbJson.unquoted(a.text(0)), text()));
    library.add(
        "JSON_QUOTE",
        1,
        1,
        (call, rules) -> call.strict(JsonValues.TEXT, a -> MariaDbJson.quote(a.text(0)), text()));
    library.add(
        "JSON_CONTAINS",
        2,
        3,
        (call, rules) ->
            call.strict(Types.TRUTH, MariaDbJsonFunctions::contains, DOCUMENT, DOCUMENT, PATH));
    library.add(
        "JSON_CONTAINS_PATH",
        3,
        Library.MANY,
        (call, rules) ->
            call.strict(Types.TRUTH, MariaDbJsonFunctions::containsPaths, DOCUMENT, text(), PATH));
  }

  private static void addBuilders(Library<MySqlRules> library) {
    library.add("JSON_ARRAY,JSON_OBJECT", 0, Library.MANY, MariaDbJsonFunctions::build);
    library.add(
        String.join(",", JsonBuilders.EDITS.keySet()), 3, Library.MANY, MariaDbJsonFunctions::edit);
    library.add(
        "JSON_REMOVE",
        2,
        Library.MANY,
        (call, rules) ->
            call.strict(json(call, rules), MariaDbJsonFunctions::remove, DOCUMENT, PATH));
    library.add(
        "JSON_MERGE,JSON_MERGE_PRESERVE,JSON_MERGE_PATCH",
        2,
        Library.MANY,
        (call, rules) -> {
          boolean patches = call.name().endsWith("PATCH");
          if (patches && call.size() > 2) {
            throw Unknown.operands();
          }
          BinaryOperator<Json> merge = patches ? JsonEdits::patch : JsonEdits::merge;
          Scalar scalar =
              call.strict(
                  json(call, rules),
                  a ->
                      JsonWriter.plain(
                          IntStream.range(0, a.size())
                              .mapToObj(i -> JsonFunctions.json(a, i))
                              .reduce(merge)
                              .orElseThrow()),
                  DOCUMENT);
          return patches ? overNull(scalar) : scalar;
        });
  }

  /** A patch that is no object replaces NULL too. */
  private static Scalar overNull(Scalar patch) {
    return Call.of(
        patch.type(),
        inputs -> {
          Evaluator usual = Objects.requireNonNull(patch.compiler()).compile(inputs);
          Evaluator alone = MariaDbJson.VALID_DOCUMENT.after(inputs.get(1));
          return (row, context) -> {
            if (inputs.get(0).evaluate(row, context) != null) {
              return usual.evaluate(row, context);
            }
            return alone.evaluate(row, context) instanceof Json value
                    && !(value instanceof Json.Members)
                ? JsonWriter.plain(value)
                : null;
          };
        });
  }

  @FunctionalInterface
  private interface Typing {
    SqlType of(Call call, MySqlRules rules) throws SQLException;
  }

  private static Cast.Reader text() {
    return type -> {
      if (!JsonValues.asText(type).kind().isText()) {
        throw Unknown.operands();
      }
      return Cast.SAME;
    };
  }

  private static SqlType text(Call call, MySqlRules rules) throws SQLException {
    return Derivation.sized(Derivation.of(call.types().subList(0, 1), rules), MySqlTypes.LONG);
  }

  private static SqlType json(Call call, MySqlRules rules) throws SQLException {
    return MariaDbJson.asJson(text(call, rules));
  }

  private static void addUnary(
      Library<MySqlRules> library, String name, Typing type, Function<Json, Object> body) {
    library.add(
        name,
        1,
        1,
        (call, rules) ->
            call.strict(type.of(call, rules), a -> body.apply(JsonFunctions.json(a, 0)), DOCUMENT));
  }

  /** A function of the value at a path, which is null if there is none. */
  private static void addAtPath(
      Library<MySqlRules> library,
      String name,
      int least,
      Typing type,
      Function<@Nullable Json, @Nullable Object> body) {
    library.add(
        name,
        least,
        2,
        (call, rules) -> {
          if (call.option() != null) {
            throw Unknown.operands();
          }
          return call.strict(type.of(call, rules), a -> body.apply(at(a, 1)), DOCUMENT, PATH);
        });
  }

  private static @Nullable Json at(Arguments arguments, int index) throws SQLException {
    Json document = JsonFunctions.json(arguments, 0);
    if (index >= arguments.size()) {
      return document;
    }
    List<Place> found = MariaDbJson.find(single(arguments.get(index)), document);
    return found.isEmpty() ? null : found.get(0).value();
  }

  private static JsonPath single(Object path) throws SQLException {
    if (((JsonPath) path).isPlural()) {
      throw Unknown.value("a JSON path with * in this function");
    }
    return (JsonPath) path;
  }

  private static @Nullable Object value(@Nullable Json value) {
    if (!(value instanceof Json.Atom atom) || atom.type() == Json.Type.NULL) {
      return null;
    }
    return atom.type() == Json.Type.BOOLEAN ? atom.text().equals("true") ? "1" : "0" : atom.text();
  }

  /** Several values come in the document's order. */
  private static @Nullable Object extract(Arguments arguments) throws SQLException {
    Json document = JsonFunctions.json(arguments, 0);
    List<Place> found = new ArrayList<>();
    boolean plural = arguments.size() > 2;
    for (int i = 1; i < arguments.size(); i++) {
      plural |= ((JsonPath) arguments.get(i)).isPlural();
      found.addAll(MariaDbJson.find((JsonPath) arguments.get(i), document));
    }
    if (found.isEmpty() || !plural) {
      return found.isEmpty() ? null : JsonWriter.plain(found.get(0).value());
    }
    Set<List<Object>> routes = found.stream().map(Place::route).collect(Collectors.toSet());
    if (routes.size() < found.size()) {
      throw Unknown.value("two JSON paths that lead to one value");
    }
    return JsonWriter.plain(
        new Json.Array(
            Place.root(document).descendants().stream()
                .filter(place -> routes.contains(place.route()))
                .map(Place::value)
                .toList()));
  }

  /** The server compares spellings and rough numbers, and has its own way with nested arrays. */
  private static @Nullable Object contains(Arguments arguments) throws SQLException {
    Json whole = at(arguments, 2);
    if (whole == null && arguments.get(0) instanceof Json.Atom) {
      throw Unknown.value("a path into a JSON scalar in JSON_CONTAINS");
    }
    Json part = JsonFunctions.json(arguments, 1);
    boolean numbers =
        Place.root(part).descendants().stream().anyMatch(place -> place.value().type().isNumber());
    return whole == null
        ? null
        : Logic.of(JsonOrder.contains(asSpelt(whole, numbers), asSpelt(part, numbers)));
  }

  private static Json asSpelt(Json value, boolean numbersCount) throws SQLException {
    if (value instanceof Json.Atom atom) {
      if (numbersCount
          && atom.type().isNumber()
          && !atom.text().matches("-?\\d{1,15}(\\.\\d{1,9})?")) {
        throw Unknown.value("a long number in JSON_CONTAINS");
      }
      return new Json.Atom(atom.type(), MariaDbJson.spelling(atom));
    } else if (value instanceof Json.Members object) {
      Map<String, Json> members = object.copy();
      for (Map.Entry<String, Json> member : members.entrySet()) {
        member.setValue(asSpelt(member.getValue(), numbersCount));
      }
      return new Json.Members(members);
    }
    List<Json> items = new ArrayList<>();
    for (Json item : value.children()) {
      if (item instanceof Json.Array) {
        throw Unknown.value("an array of arrays in JSON_CONTAINS");
      }
      items.add(asSpelt(item, numbersCount));
    }
    return new Json.Array(items);
  }

  private static Object containsPaths(Arguments arguments) throws SQLException {
    if (!arguments.text(1).matches("(?i)one|all")) {
      throw Unknown.value("a word other than 'one' or 'all' in JSON_CONTAINS_PATH");
    }
    int present = 0;
    for (int i = 2; i < arguments.size(); i++) {
      JsonPath path = (JsonPath) arguments.get(i);
      present += MariaDbJson.find(path, JsonFunctions.json(arguments, 0)).isEmpty() ? 0 : 1;
    }
    return Logic.of(
        present >= (arguments.text(1).equalsIgnoreCase("all") ? arguments.size() - 2 : 1));
  }

  private static Cast key(SqlType type) throws SQLException {
    return Read.STRING.from(type).then((value, context) -> MariaDbJson.quote((String) value));
  }

  /** The collation of a document that is made from these, which must not lose a character. */
  private static SqlType made(List<SqlType> types, MySqlRules rules) throws SQLException {
    SqlType text = Derivation.of(types, rules);
    if (!types.isEmpty() && types.stream().allMatch(type -> type.kind() == Kind.NULL)) {
      throw Unknown.operands();
    }
    if (text.kind().isBinary() || Read.characters(text) != CharacterSet.UTF8MB4) {
      for (SqlType type : types) {
        if (type.kind().isBinary()
            || (type.kind().isText()
                && type.coercibility() == Derivation.IMPLICIT
                && Read.characters(type) != Read.characters(text))) {
          throw Unknown.operands();
        }
      }
    }
    return MariaDbJson.asJson(text);
  }

  private static String checked(String text, SqlType type) throws SQLException {
    if (!Read.characters(JsonValues.asText(type)).holds(text)) {
      throw Unknown.value("a character that the JSON document's character set lacks");
    }
    return text;
  }

  private static Scalar build(Call call, MySqlRules rules) throws SQLException {
    boolean object = call.name().equals("JSON_OBJECT");
    if (object) {
      JsonBuilders.requirePairs(call, 0);
    }
    SqlType type = made(call.types(), rules);
    List<Cast> casts =
        Choices.casts(
            call, i -> object && i % 2 == 0, MariaDbJsonFunctions::key, MariaDbJson::embedded);
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            StringJoiner text = new StringJoiner(", ", object ? "{" : "[", object ? "}" : "]");
            for (int i = 0; i < parts.length; i += object ? 2 : 1) {
              String key =
                  object
                      ? Objects.requireNonNullElse(parts[i].evaluate(row, context), "\"\"") + ": "
                      : "";
              text.add(key + parts[object ? i + 1 : i].evaluate(row, context));
            }
            return checked(text.toString(), type);
          };
        });
  }

  private static Scalar edit(Call call, MySqlRules rules) throws SQLException {
    JsonBuilders.requirePairs(call, 1);
    JsonBuilders.Edit edit = Objects.requireNonNull(JsonBuilders.EDITS.get(call.name()));
    boolean appends = call.name().equals("JSON_ARRAY_APPEND");
    SqlType type = json(call, rules);
    List<Cast> casts = Choices.casts(call, i -> i % 2 == 1, PATH, MariaDbJson::embedded);
    casts.set(0, call.type(0).kind() == Kind.NULL ? Cast.SAME : DOCUMENT.from(call.type(0)));
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            Json document = (Json) parts[0].evaluate(row, context);
            for (int i = 1; i < parts.length && document != null; i += 2) {
              if (!(parts[i].evaluate(row, context) instanceof JsonPath path)) {
                return null;
              }
              requirePlainEdit(call.name(), single(path), document);
              Object text = String.valueOf(parts[i + 1].evaluate(row, context));
              Json value =
                  (Json) Objects.requireNonNull(MariaDbJson.VALID_DOCUMENT.apply(text, context));
              document =
                  appends && path.first(document, false) == null
                      ? null
                      : edit.apply(document, path, value);
            }
            return document == null ? null : checked(JsonWriter.plain(document), type);
          };
        });
  }

  /** Passes a path that ends in a member, or in an item of an array that is there. */
  private static void requirePlainEdit(String function, JsonPath path, Json document)
      throws SQLException {
    MariaDbJson.find(path, document);
    boolean plain =
        path.last() instanceof JsonPath.Cell
            ? MariaDbJson.find(path.parent(), document).stream()
                .anyMatch(parent -> parent.value() instanceof Json.Array)
            : !function.equals("JSON_ARRAY_INSERT")
                && (path.last() != null || function.equals("JSON_ARRAY_APPEND"));
    if (!plain) {
      throw Unknown.value("this kind of path in " + function);
    }
  }

  private static Object remove(Arguments arguments) throws SQLException {
    Json document = JsonFunctions.json(arguments, 0);
    for (int i = 1; i < arguments.size(); i++) {
      JsonPath path = single(arguments.get(i));
      requirePlainEdit("JSON_REMOVE", path, document);
      document = JsonEdits.remove(document, path);
    }
    return JsonWriter.plain(document);
  }

  /** JSON_ARRAYAGG of one argument, or JSON_OBJECTAGG of two. */
  static Aggregator aggregate(List<SqlType> types, MySqlRules rules) throws SQLException {
    boolean object = types.size() == 2;
    SqlType type = made(types, rules);
    Conversion key = (object ? key(types.get(0)) : Cast.SAME).orNull();
    Conversion value = MariaDbJson.embedded(types.get(types.size() - 1)).orNull();
    long limit = rules.environment().groupConcatLimit();
    return new Aggregator(
        type,
        () ->
            new Aggregator.Accumulator() {
              private final StringJoiner text =
                  object ? new StringJoiner(", ", "{", "}") : new StringJoiner(",", "[", "]");
              private boolean empty = true;

              @Override
              public void add(@Nullable Object[] arguments, Context context) throws SQLException {
                if (!object || arguments[0] != null) {
                  text.add(
                      (object ? key.apply(arguments[0], context) + ":" : "")
                          + value.apply(arguments[types.size() - 1], context));
                  empty = false;
                }
              }

              @Override
              public @Nullable Object result(Context context) throws SQLException {
                if (text.toString().getBytes(StandardCharsets.UTF_8).length > limit) {
                  throw Errors.refusal(
                      "to aggregate more JSON than group_concat_max_len, where the database would cut it",
                      "Raise that setting.");
                }
                return empty ? null : checked(text.toString(), type);
              }
            });
  }
}
