package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonPath;
import dev.cipolla.databases.mysql.json.Place;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.TypeName;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JSON_VALUE, and the conversion of one JSON value to a SQL type that it shares with JSON_TABLE.
 */
final class JsonCells {
  private static final Pattern CLAUSES =
      Pattern.compile(
          "(?:RETURNING (?<type>.+?))? ?(?:(?<empty>NULL|ERROR|DEFAULT) \\?? ?ON EMPTY)? ?(?:(?<error>NULL|ERROR|DEFAULT) \\?? ?ON ERROR)?");
  private static final String COLLATION = "utf8mb4_0900_bin";
  private static final SqlType WHOLE = Types.decimal(Types.MAX_DIGITS, 0);

  /** A run in which every warning is an error, which the caller catches. */
  private record Strict(Context outer) implements Context {
    @Override
    public ZoneId zone() throws SQLException {
      return outer.zone();
    }

    @Override
    public boolean strict() {
      return true;
    }

    @Override
    public void warn(SQLException warning) {
      outer.warn(warning);
    }

    @Override
    public <T> T memo(Object key, Loader<T> loader) throws SQLException {
      return outer.memo(key, loader);
    }
  }

  private JsonCells() {}

  /** Converts JSON that is not its null to the type, and fails where anything would be lost. */
  static Cast converter(SqlType type, MySqlRules rules) throws SQLException {
    Family family = Family.of(type);
    if (type.kind() == Kind.JSON) {
      return (value, context) -> JsonValues.value((Json) value);
    } else if (family == Family.OTHER
        || type.kind() == Kind.BIT
        || type.kind() == Kind.YEAR
        || !type.members().isEmpty()) {
      throw Unknown.operands();
    } else if (family.isNumber()) {
      SqlType read = family == Family.REAL ? Types.DOUBLE : WHOLE;
      return strictly(JsonValues.coercion(family).then(stored(read, type, rules)));
    }
    Cast fromText = stored(JsonValues.TEXT, type, rules);
    return strictly(
        (value, context) -> {
          Json json = (Json) value;
          if (json.type() == Json.Type.OPAQUE || (family.isTemporal() && json.type().isNumber())) {
            throw Unknown.value("a JSON number as a date or time, or JSON's bytes as a SQL value");
          } else if (family.isTemporal() && JsonValues.unquoted(json).isBlank()) {
            throw Fault.BAD_TEMPORAL.error("Incorrect date or time value");
          }
          return fromText.apply(JsonValues.unquoted(json), context);
        });
  }

  static Cast stored(SqlType from, SqlType to, MySqlRules rules) throws SQLException {
    return Assignments.of(from, new Target(to, "JSON", rules.isMariaDb()), rules);
  }

  static Cast strictly(Cast cast) {
    return (value, context) -> cast.apply(value, new Strict(context));
  }

  static boolean isRefusal(SQLException error) {
    return Errors.REFUSED.equals(error.getSQLState());
  }

  /** MySQL's JSON_VALUE. */
  static Scalar value(Call call, MySqlRules rules) throws SQLException {
    Matcher clauses = CLAUSES.matcher(Objects.requireNonNullElse(call.option(), ""));
    if (!clauses.matches() || !call.operands().get(1).isConstant()) {
      throw Unknown.operands();
    }
    SqlType type = returned(clauses.group("type"), call, rules);
    boolean emptyDefault = "DEFAULT".equals(clauses.group("empty"));
    List<Cast> casts =
        call.casts(from -> Cast.SAME, JsonFunctions.PATH, from -> fallback(from, type, rules));
    Cast document = JsonValues.document(call.type(0));
    Cast converter = withoutRounding(type).then(converter(type, rules));
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            Object given = parts[0].evaluate(row, context);
            if (given == null || !(parts[1].evaluate(row, context) instanceof JsonPath path)) {
              return null;
            }
            try {
              List<Place> found =
                  path.find((Json) Objects.requireNonNull(document.apply(given, context)), true);
              if (!found.isEmpty()) {
                return only(found, converter, context);
              }
            } catch (SQLException e) {
              if (isRefusal(e) || "ERROR".equals(clauses.group("error")) || !isText(call.type(0))) {
                throw e;
              }
              return "DEFAULT".equals(clauses.group("error"))
                  ? parts[parts.length - 1].evaluate(row, context)
                  : null;
            }
            if ("ERROR".equals(clauses.group("empty"))) {
              throw Fault.error("22001", 3966, "No value was found by 'json_value' on the path.");
            }
            return emptyDefault ? parts[2].evaluate(row, context) : null;
          };
        });
  }

  private static boolean isText(SqlType type) {
    return type.kind().isText() || type.kind() == Kind.JSON;
  }

  private static @Nullable Object only(List<Place> found, Cast converter, Context context)
      throws SQLException {
    if (found.size() > 1) {
      throw Fault.error(
          "22001", 3967, "More than one value was found by 'json_value' on the path.");
    }
    Json value = found.get(0).value();
    try {
      return value.type() == Json.Type.NULL ? null : converter.apply(value, context);
    } catch (SQLException e) {
      throw isRefusal(e) ? e : Fault.OVERFLOW.error("The value is out of range in 'json_value'");
    }
  }

  /** Unlike a column, JSON_VALUE cuts the decimals of seconds, and keeps spaces. */
  private static Cast withoutRounding(SqlType type) {
    return (value, context) -> {
      String text = JsonValues.unquoted((Json) value);
      if (type.kind().isText() && Strings.length(text) > type.length()) {
        throw Warnings.overflow("STRING");
      } else if (!Family.of(type).isTemporal()) {
        return value;
      } else if (((Json) value).type().isNumber()
          || (type.kind() == Kind.DATETIME && !text.matches(".*\\d[ T]\\d.*"))) {
        throw Warnings.overflow("DATETIME");
      } else if (type.kind() == Kind.TIME && !text.matches("\\d\\d:\\d\\d:.*")) {
        throw Unknown.value("a JSON value that is no time, where one is wanted");
      }
      return Json.string(text.replaceFirst("(:\\d\\d\\.\\d{" + type.scale() + "})\\d+$", "$1"));
    };
  }

  private static Cast fallback(SqlType from, SqlType type, MySqlRules rules) throws SQLException {
    Cast stored = strictly(stored(from, type, rules));
    return (value, context) -> {
      try {
        return stored.apply(value, context);
      } catch (SQLException e) {
        throw Unknown.value("a DEFAULT that does not fit the type that JSON_VALUE returns");
      }
    };
  }

  private static SqlType returned(@Nullable String written, Call call, MySqlRules rules)
      throws SQLException {
    if (written == null || written.matches("CHAR(\\(\\d+\\))?")) {
      long length = written == null ? 512 : TypeName.of(written).number(0, MySqlTypes.LONG);
      return Derivation.sized(
          JsonValues.TEXT.withCollation(COLLATION, Derivation.COERCIBLE), length);
    } else if (written.startsWith("BINARY")) {
      throw Unknown.operands();
    }
    Call cast = new Call(call.name(), null, Comparison.columns(JsonValues.TEXT));
    SqlType type = Casts.cast(cast, written, rules).type();
    return type.kind().isText() ? type.withCollation(type.collation(), Derivation.COERCIBLE) : type;
  }
}
