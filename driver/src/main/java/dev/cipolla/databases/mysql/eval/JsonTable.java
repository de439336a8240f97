package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonPath;
import dev.cipolla.databases.mysql.json.Place;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Expansion;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.JsonRows;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON_TABLE, or one NESTED PATH of it. */
final class JsonTable {
  private static final Pattern TYPE =
      Pattern.compile("(.+?)(?: CHARACTER SET (\\w+))?(?: COLLATE (\\w+))?");

  /** Gives a column's value in the row of a JSON value, which has this number from 1. */
  @FunctionalInterface
  private interface Cell {
    @Nullable Object of(Json value, long number, Context context) throws SQLException;
  }

  private final MySqlRules rules;
  private final JsonPath path;
  private final Map<Integer, Cell> cells = new LinkedHashMap<>();
  private final List<JsonTable> nested = new ArrayList<>();

  /** Adds its columns' types to {@code types}. */
  private JsonTable(JsonRows shape, List<SqlType> types, String collation, MySqlRules rules)
      throws SQLException {
    this.rules = rules;
    path = path(shape.path());
    for (JsonRows.Item item : shape.items()) {
      if (item instanceof JsonRows.Field field) {
        SqlType type = type(field.type(), collation);
        cells.put(types.size(), cell(field, type));
        types.add(type);
      } else {
        nested.add(new JsonTable(((JsonRows.Nested) item).rows(), types, collation, rules));
      }
    }
  }

  /** Text has the connection's collation on MySQL, and the database's on MariaDB. */
  static Expansion of(JsonRows shape, SqlType source, MySqlRules rules) throws SQLException {
    if (!source.kind().isText() && source.kind() != Kind.JSON && source.kind() != Kind.NULL) {
      throw Unknown.operands();
    }
    List<SqlType> types = new ArrayList<>();
    JsonTable table =
        new JsonTable(
            shape,
            types,
            rules.isMariaDb()
                ? rules.variable("collation_database")
                : rules.environment().collation(),
            rules);
    Cast document = rules.isMariaDb() ? MariaDbJson.VALID_DOCUMENT : JsonValues.document(source);
    return new Expansion(
        List.copyOf(types),
        (value, context) -> {
          List<@Nullable Object[]> rows = new ArrayList<>();
          Json json = (Json) Objects.requireNonNull(document.apply(value, context));
          table.addRows(json, new Object[types.size()], rows, context);
          return rows;
        });
  }

  /** Nested paths give their rows in turn, and a row without any is kept. */
  private void addRows(
      Json document, @Nullable Object[] outer, List<@Nullable Object[]> rows, Context context)
      throws SQLException {
    long number = 0;
    for (Place place : find(path, document)) {
      @Nullable Object[] row = outer.clone();
      number++;
      for (Map.Entry<Integer, Cell> cell : cells.entrySet()) {
        row[cell.getKey()] = cell.getValue().of(place.value(), number, context);
      }
      int before = rows.size();
      for (JsonTable inner : nested) {
        inner.addRows(place.value(), row, rows, context);
      }
      if (rows.size() == before) {
        rows.add(row);
      }
    }
  }

  private JsonPath path(String text) throws SQLException {
    return rules.isMariaDb() ? MariaDbJson.path(text) : JsonPath.parse(text);
  }

  private List<Place> find(JsonPath wanted, Json value) throws SQLException {
    return rules.isMariaDb() ? MariaDbJson.find(wanted, value) : wanted.find(value, true);
  }

  private SqlType type(@Nullable String written, String collation) throws SQLException {
    if (written == null) {
      return SqlType.of(Kind.INT).withUnsigned(!rules.isMariaDb());
    }
    Matcher parts = TYPE.matcher(written);
    if (!parts.matches()) {
      throw Unknown.operands();
    }
    String set = parts.group(2);
    if (!MySqlTypes.parse(parts.group(1), null).kind().isText()) {
      return MySqlTypes.parse(parts.group(1), null);
    }
    return MySqlTypes.parse(
        parts.group(1),
        parts.group(3) != null
            ? parts.group(3)
            : set != null ? Casts.defaultCollation(set, rules) : collation);
  }

  private Cell cell(JsonRows.Field field, SqlType type) throws SQLException {
    if (field.type() == null) {
      return (value, number, context) -> number;
    }
    JsonPath wanted = path(field.path());
    Cast converter =
        rules.isMariaDb() ? MariaDbJson.converter(type, rules) : JsonCells.converter(type, rules);
    if (field.exists()) {
      return (value, number, context) -> {
        String truth = find(wanted, value).isEmpty() ? "0" : "1";
        return converter.apply(new Json.Atom(Json.Type.INTEGER, truth, truth), context);
      };
    }
    Json onEmpty = fallback(field.onEmpty(), type);
    Json onError = fallback(field.onError(), type);
    return (value, number, context) -> {
      List<Place> found = find(wanted, value);
      if (found.isEmpty() && field.onEmpty().fails()) {
        throw failure(3665, "Missing value for JSON_TABLE column '" + field.name() + "'");
      } else if (found.isEmpty()) {
        return onEmpty == null ? null : converter.apply(onEmpty, context);
      }
      try {
        return convert(found, field, type, converter, context);
      } catch (SQLException e) {
        if (field.onError().fails() || JsonCells.isRefusal(e)) {
          throw rules.isMariaDb() && !JsonCells.isRefusal(e) ? failure(0, "") : e;
        }
        return onError == null ? null : converter.apply(onError, context);
      }
    };
  }

  private @Nullable Object convert(
      List<Place> found, JsonRows.Field field, SqlType type, Cast converter, Context context)
      throws SQLException {
    Json value = found.get(0).value();
    boolean json = type.kind() == Kind.JSON;
    if (found.size() > 1 && json && !rules.isMariaDb()) {
      value = new Json.Array(found.stream().map(Place::value).toList());
    } else if (found.size() > 1 || (!json && !(value instanceof Json.Atom))) {
      throw Fault.error(
          "22001",
          3666,
          "Can't store an array or an object in the scalar JSON_TABLE column '"
              + field.name()
              + "'");
    }
    try {
      return value.type() == Json.Type.NULL && !(json && rules.isMariaDb())
          ? null
          : converter.apply(value, context);
    } catch (SQLException e) {
      if (JsonCells.isRefusal(e) || JsonValues.isCoercionError(e)) {
        throw e;
      }
      throw Fault.error(
          "22001", 3669, "Value is out of range for JSON_TABLE's column '" + field.name() + "'");
    }
  }

  private SQLException failure(int code, String message) {
    return rules.isMariaDb()
        ? Unknown.value("a JSON_TABLE column that fails under ERROR ON EMPTY or ERROR ON ERROR")
        : Fault.error("22001", code, message);
  }

  /** MySQL reads a DEFAULT as JSON, and MariaDB as text. */
  private @Nullable Json fallback(JsonRows.Fallback fallback, SqlType type) throws SQLException {
    String text = fallback.text();
    if (text == null) {
      return null;
    } else if (rules.isMariaDb()) {
      return new Json.Atom(Json.Type.STRING, text, text);
    }
    Json value = JsonValues.parse(text);
    if (type.kind() != Kind.JSON && (!(value instanceof Json.Atom) || value.equals(Json.NULL))) {
      throw Unknown.operands();
    }
    return value;
  }
}
