package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonOrder;
import dev.cipolla.databases.mysql.json.JsonPath;
import dev.cipolla.databases.mysql.json.JsonReader;
import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.databases.mysql.json.Place;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.LikePattern;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MySQL's functions that read and search JSON. */
final class JsonFunctions {
  private static final SqlType COUNT = Types.integer(20, false);
  private static final Cast.Reader DOCUMENT = JsonValues::document;

  static final Cast.Reader PATH =
      type -> utf8(type).then((value, context) -> JsonPath.parse((String) value));

  /** A path that leads to one place at most. */
  static final Cast.Reader SINGLE_PATH =
      type ->
          PATH.from(type)
              .then(
                  (path, context) -> {
                    if (((JsonPath) path).isPlural()) {
                      throw Fault.error(
                          "42000",
                          3149,
                          "In this situation, path expressions may not contain the * and ** tokens or an array range.");
                    }
                    return path;
                  });

  private JsonFunctions() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "JSON_EXTRACT",
        2,
        Library.MANY,
        (call, rules) ->
            call.strict(
                JsonValues.JSON,
                a -> {
                  Json found = extract(a);
                  return found == null ? null : JsonValues.value(found);
                },
                DOCUMENT,
                PATH));
    library.add(
        "JSON_LENGTH",
        1,
        2,
        (call, rules) -> call.strict(COUNT, JsonFunctions::length, DOCUMENT, PATH));
    library.add(
        "JSON_KEYS",
        1,
        2,
        (call, rules) -> call.strict(JsonValues.JSON, JsonFunctions::keys, DOCUMENT, SINGLE_PATH));
    addUnary(library, "JSON_DEPTH", COUNT, json -> (long) json.depth());
    addUnary(library, "JSON_TYPE", Derivation.sized(JsonValues.TEXT, 17), JsonFunctions::typeName);
    addUnary(library, "JSON_PRETTY", JsonValues.TEXT, JsonWriter::pretty);
    library.add("JSON_VALID", 1, 1, (call, rules) -> validity(call));
    library.add(
        "JSON_QUOTE",
        1,
        1,
        (call, rules) ->
            call.strict(
                Derivation.sized(JsonValues.TEXT, 6 * Types.width(call.type(0)) + 2),
                a -> JsonWriter.quote(a.text(0)),
                JsonFunctions::textOnly));
    library.add("JSON_UNQUOTE", 1, 1, (call, rules) -> unquote(call));
    library.add("JSON_VALUE", 2, 4, JsonCells::value);
    addSearches(library);
  }

  private static void addSearches(Library<MySqlRules> library) {
    library.add(
        "JSON_CONTAINS",
        2,
        3,
        (call, rules) ->
            call.strict(
                Types.TRUTH,
                a -> {
                  Json whole = a.size() == 2 ? json(a, 0) : at(a, 2, true);
                  return whole == null ? null : Logic.of(JsonOrder.contains(whole, json(a, 1)));
                },
                DOCUMENT,
                DOCUMENT,
                SINGLE_PATH));
    library.add(
        "JSON_CONTAINS_PATH",
        3,
        Library.MANY,
        (call, rules) ->
            call.strict(
                Types.TRUTH,
                JsonFunctions::containsPaths,
                DOCUMENT,
                JsonFunctions::wantsAll,
                PATH));
    library.add(
        "JSON_OVERLAPS",
        2,
        2,
        (call, rules) ->
            call.strict(
                Types.TRUTH, a -> Logic.of(JsonOrder.overlaps(json(a, 0), json(a, 1))), DOCUMENT));
    library.add(
        "MEMBER OF",
        2,
        2,
        (call, rules) ->
            call.strict(
                Types.TRUTH,
                a ->
                    Logic.of(
                        json(a, 1).asItems().stream()
                            .anyMatch(item -> JsonOrder.compare(item, json(a, 0)) == 0)),
                JsonValues::scalar,
                DOCUMENT));
    library.add("JSON_SEARCH", 3, Library.MANY, JsonFunctions::search);
  }

  private static void addUnary(
      Library<MySqlRules> library, String name, SqlType type, Function<Json, Object> body) {
    library.add(
        name, 1, 1, (call, rules) -> call.strict(type, a -> body.apply(json(a, 0)), DOCUMENT));
  }

  static Json json(Arguments arguments, int index) {
    return (Json) arguments.get(index);
  }

  /** The value that a path among the arguments leads to in the first. */
  private static @Nullable Json at(Arguments arguments, int path, boolean wraps) {
    Place place = ((JsonPath) arguments.get(path)).first(json(arguments, 0), wraps);
    return place == null ? null : place.value();
  }

  /** Reads a path or a key, which may not be a binary string. */
  static Cast utf8(SqlType type) throws SQLException {
    return type.kind().isBinary()
        ? (value, context) -> {
          throw JsonValues.binary();
        }
        : Read.STRING.from(type);
  }

  private static Cast textOnly(SqlType type) throws SQLException {
    return Family.of(type).isString()
        ? utf8(type)
        : (value, context) -> {
          throw Fault.error("HY000", 3064, "Incorrect type for the argument of a JSON function.");
        };
  }

  private static @Nullable Json extract(Arguments arguments) {
    List<Json> found = new ArrayList<>();
    boolean plural = arguments.size() > 2;
    for (int i = 1; i < arguments.size(); i++) {
      JsonPath path = (JsonPath) arguments.get(i);
      plural |= path.isPlural();
      path.find(json(arguments, 0), true).forEach(place -> found.add(place.value()));
    }
    return found.isEmpty() ? null : plural ? new Json.Array(found) : found.get(0);
  }

  private static @Nullable Object length(Arguments arguments) {
    Json value = arguments.size() == 1 ? json(arguments, 0) : extract(arguments);
    return value == null
        ? null
        : (Object) (value instanceof Json.Atom ? 1L : value.children().size());
  }

  private static @Nullable Object keys(Arguments arguments) {
    return (arguments.size() == 1 ? json(arguments, 0) : at(arguments, 1, false))
            instanceof Json.Members object
        ? JsonWriter.plain(
            new Json.Array(object.members().keySet().stream().<Json>map(Json::string).toList()))
        : null;
  }

  private static String typeName(Json value) {
    return switch (value.type()) {
      case UNSIGNED -> "UNSIGNED INTEGER";
      case OPAQUE -> JsonValues.unquoted(value).startsWith("base64:type16:") ? "BIT" : "BLOB";
      default -> value.type().name();
    };
  }

  private static Scalar validity(Call call) {
    boolean text = JsonValues.spellsJson(call.type(0));
    if (call.type(0).kind().isBinary()) {
      return call.unary(Types.TRUTH, (value, context) -> Logic.FALSE);
    } else if (!text && call.type(0).kind() != Kind.JSON && call.type(0).kind() != Kind.NULL) {
      return Call.of(Types.TRUTH, inputs -> (row, context) -> Logic.FALSE);
    }
    return call.unary(
        Types.TRUTH,
        (value, context) -> {
          try {
            if (text) {
              JsonReader.parse((String) value);
            }
            return Logic.TRUE;
          } catch (JsonReader.Invalid e) {
            return Logic.FALSE;
          }
        });
  }

  private static Scalar unquote(Call call) throws SQLException {
    if (call.type(0).kind() == Kind.JSON) {
      return call.strict(JsonValues.TEXT, a -> JsonValues.unquoted(json(a, 0)), DOCUMENT);
    }
    return call.strict(
        Derivation.sized(JsonValues.TEXT, Types.width(call.type(0))),
        a -> {
          String text = a.text(0);
          boolean quoted = text.length() >= 2 && text.startsWith("\"") && text.endsWith("\"");
          return quoted ? JsonValues.unquoted(JsonValues.parse(text)) : text;
        },
        JsonFunctions::textOnly);
  }

  /** Reads 'one' or 'all' as a {@code Boolean}. */
  private static Cast wantsAll(SqlType type) throws SQLException {
    return Read.STRING
        .from(type)
        .then(
            (value, context) -> {
              if (!((String) value).matches("(?i)one|all")) {
                throw Fault.error(
                    "42000", 3154, "The oneOrAll argument may take these values: 'one' or 'all'.");
              }
              return ((String) value).equalsIgnoreCase("all");
            });
  }

  private static Object containsPaths(Arguments arguments) {
    IntStream paths = IntStream.range(2, arguments.size());
    IntPredicate present = path -> at(arguments, path, true) != null;
    return Logic.of((Boolean) arguments.get(1) ? paths.allMatch(present) : paths.anyMatch(present));
  }

  /** The strings are matched by LIKE, in the collation of the document or else of the pattern. */
  private static Scalar search(Call call, MySqlRules rules) throws SQLException {
    boolean escapes = call.size() > 3 && call.type(3).kind() != Kind.NULL;
    String escape = escapes && call.constant(3) instanceof String given ? given : "\\";
    if (Strings.length(escape) > 1) {
      throw Fault.WRONG_ARGUMENTS.error("Incorrect arguments to ESCAPE");
    } else if ((escapes && !(call.constant(3) instanceof String))
        || escape.matches("[%_]")
        || rules.mode("NO_BACKSLASH_ESCAPES")
        || call.type(2).kind().isBinary()) {
      throw Unknown.operands();
    }
    List<Operand> rest = new ArrayList<>(call.operands());
    if (call.size() > 3) {
      rest.remove(3);
    }
    SqlType type = Derivation.forComparison(List.of(JsonValues.TEXT, call.type(2)), rules);
    Scalar scalar =
        new Call(call.name(), null, rest)
            .strictOnceLoaded(
                JsonValues.JSON,
                () -> {
                  Collation collation = rules.collation(type);
                  int code = escape.isEmpty() ? LikePattern.NO_ESCAPE : escape.codePointAt(0);
                  return a -> matches(a, new LikePattern(a.text(2), code, collation::likeClass));
                },
                DOCUMENT,
                JsonFunctions::wantsAll,
                Read.STRING,
                PATH);
    return Call.of(
        scalar.type(),
        inputs ->
            Objects.requireNonNull(scalar.compiler())
                .compile(
                    IntStream.range(0, inputs.size())
                        .filter(i -> i != 3)
                        .mapToObj(inputs::get)
                        .toList()));
  }

  private static @Nullable Object matches(Arguments arguments, LikePattern pattern)
      throws SQLException {
    List<Place> roots = new ArrayList<>();
    for (int i = 3; i < arguments.size(); i++) {
      if (((JsonPath) arguments.get(i))
          .legs().stream().anyMatch(leg -> leg instanceof JsonPath.Cell cell && cell.fromEnd())) {
        throw Unknown.value("a path with 'last' in JSON_SEARCH");
      }
      roots.addAll(((JsonPath) arguments.get(i)).find(json(arguments, 0), false));
    }
    List<Json> paths =
        (arguments.size() > 3 ? roots : List.of(Place.root(json(arguments, 0))))
            .stream()
                .flatMap(root -> root.descendants().stream())
                .filter(
                    place ->
                        place.value().type() == Json.Type.STRING
                            && pattern.matches(JsonValues.unquoted(place.value())))
                .<Json>map(place -> Json.string(place.path()))
                .distinct()
                .limit((Boolean) arguments.get(1) ? Long.MAX_VALUE : 1)
                .toList();
    return paths.isEmpty()
        ? null
        : JsonWriter.plain(paths.size() == 1 ? paths.get(0) : new Json.Array(paths));
  }
}
