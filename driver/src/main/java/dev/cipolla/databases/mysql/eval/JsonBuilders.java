package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonEdits;
import dev.cipolla.databases.mysql.json.JsonPath;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MySQL's functions that build, change and aggregate JSON. */
final class JsonBuilders {
  /** One change at a path. */
  @FunctionalInterface
  interface Edit {
    Json apply(Json document, JsonPath path, Json value);
  }

  static final Map<String, Edit> EDITS =
      Map.of(
          "JSON_SET", JsonEdits::set,
          "JSON_INSERT", JsonEdits::insert,
          "JSON_REPLACE", JsonEdits::replace,
          "JSON_ARRAY_APPEND", JsonEdits::append,
          "JSON_ARRAY_INSERT", JsonEdits::insertItem);

  /** A function that reads its converted arguments as it needs them, NULLs included. */
  @FunctionalInterface
  private interface Body {
    @Nullable Json apply(Row arguments, int count) throws SQLException;
  }

  private JsonBuilders() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "JSON_ARRAY",
        0,
        Library.MANY,
        (call, rules) -> scalar(call, i -> JsonValues::scalar, JsonBuilders::array));
    library.add(
        "JSON_OBJECT",
        0,
        Library.MANY,
        (call, rules) -> {
          requirePairs(call, 0);
          return scalar(
              call,
              i -> i % 2 == 0 ? JsonFunctions::utf8 : JsonValues::scalar,
              JsonBuilders::object);
        });
    EDITS.forEach(
        (name, edit) -> library.add(name, 3, Library.MANY, (call, rules) -> edit(call, edit)));
    library.add(
        "JSON_REMOVE",
        2,
        Library.MANY,
        (call, rules) ->
            scalar(
                call,
                i -> i == 0 ? JsonValues::document : JsonFunctions.SINGLE_PATH,
                JsonBuilders::remove));
    library.add(
        "JSON_MERGE_PRESERVE,JSON_MERGE",
        2,
        Library.MANY,
        (call, rules) -> scalar(call, i -> JsonValues::document, JsonBuilders::merge));
    library.add(
        "JSON_MERGE_PATCH",
        2,
        Library.MANY,
        (call, rules) -> scalar(call, i -> JsonValues::document, JsonBuilders::patch));
  }

  static void requirePairs(Call call, int before) throws SQLException {
    if (call.size() % 2 != before) {
      throw Fault.error(
          "42000",
          1582,
          "Incorrect parameter count in the call to native function '" + call.name() + "'");
    }
  }

  private static Scalar scalar(Call call, IntFunction<Cast.Reader> readers, Body body)
      throws SQLException {
    List<Cast> casts =
        call.casts(IntStream.range(0, call.size()).mapToObj(readers).toArray(Cast.Reader[]::new));
    return Call.of(
        JsonValues.JSON,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            Json result = body.apply(i -> parts[i].evaluate(row, context), parts.length);
            return result == null ? null : JsonValues.value(result);
          };
        });
  }

  private static Json orNull(@Nullable Object value) {
    return value == null ? Json.NULL : (Json) value;
  }

  private static String key(@Nullable Object key) throws SQLException {
    if (key == null) {
      throw Fault.error("22001", 3158, "JSON documents may not contain NULL member names.");
    }
    return (String) key;
  }

  private static Json array(Row arguments, int count) throws SQLException {
    List<Json> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(orNull(arguments.get(i)));
    }
    return new Json.Array(items);
  }

  private static Json object(Row arguments, int count) throws SQLException {
    Map<String, Json> members = new TreeMap<>(Json.KEY_ORDER);
    for (int i = 0; i < count; i += 2) {
      members.put(key(arguments.get(i)), orNull(arguments.get(i + 1)));
    }
    return new Json.Members(members);
  }

  private static Scalar edit(Call call, Edit edit) throws SQLException {
    requirePairs(call, 1);
    boolean needsCell = call.name().equals("JSON_ARRAY_INSERT");
    return scalar(
        call,
        i ->
            i == 0
                ? JsonValues::document
                : i % 2 == 1 ? JsonFunctions.SINGLE_PATH : JsonValues::scalar,
        (arguments, count) -> {
          Json document = (Json) arguments.get(0);
          for (int i = 1; i < count && document != null; i += 2) {
            if (!(arguments.get(i) instanceof JsonPath path)) {
              return null;
            } else if (needsCell && !(path.last() instanceof JsonPath.Cell)) {
              throw Fault.error(
                  "42000", 3165, "A path expression is not a path to a cell in an array.");
            }
            document = edit.apply(document, path, orNull(arguments.get(i + 1)));
          }
          return document;
        });
  }

  private static @Nullable Json remove(Row arguments, int count) throws SQLException {
    Json document = (Json) arguments.get(0);
    for (int i = 1; i < count && document != null; i++) {
      if (!(arguments.get(i) instanceof JsonPath path)) {
        return null;
      } else if (path.legs().isEmpty()) {
        throw Fault.error("42000", 3153, "The path expression '$' is not allowed in this context.");
      }
      document = JsonEdits.remove(document, path);
    }
    return document;
  }

  private static @Nullable Json merge(Row arguments, int count) throws SQLException {
    Json merged = (Json) arguments.get(0);
    for (int i = 1; i < count && merged != null; i++) {
      merged = arguments.get(i) instanceof Json next ? JsonEdits.merge(merged, next) : null;
    }
    return merged;
  }

  /** A patch that is no object replaces what came before it, even NULL. */
  private static @Nullable Json patch(Row arguments, int count) throws SQLException {
    Json patched = (Json) arguments.get(0);
    for (int i = 1; i < count; i++) {
      Json patch = (Json) arguments.get(i);
      if (!(patch instanceof Json.Members)) {
        patched = patch;
      } else if (patched != null) {
        patched = JsonEdits.patch(patched, patch);
      }
    }
    return patched;
  }

  /** JSON_ARRAYAGG of one argument, or JSON_OBJECTAGG of two. */
  static Aggregator aggregate(List<SqlType> types) throws SQLException {
    Conversion key = types.size() == 2 ? JsonFunctions.utf8(types.get(0)).orNull() : null;
    Conversion value = JsonValues.scalar(types.get(types.size() - 1)).orNull();
    return new Aggregator(
        JsonValues.JSON,
        () ->
            new Aggregator.Accumulator() {
              private final List<Json> items = new ArrayList<>();
              private final Map<String, Json> members = new TreeMap<>(Json.KEY_ORDER);

              @Override
              public void add(@Nullable Object[] arguments, Context context) throws SQLException {
                Json next = orNull(value.apply(arguments[types.size() - 1], context));
                if (key == null) {
                  items.add(next);
                } else {
                  members.put(key(key.apply(arguments[0], context)), next);
                }
              }

              @Override
              public @Nullable Object result(Context context) throws SQLException {
                Json all = key == null ? new Json.Array(items) : new Json.Members(members);
                return all.children().isEmpty() ? null : JsonValues.value(all);
              }
            });
  }
}
