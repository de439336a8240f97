package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonOrder;
import dev.cipolla.databases.mysql.json.JsonReader;
import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between SQL values and MySQL's JSON. */
final class JsonValues {
  static final SqlType JSON = SqlType.of(Kind.JSON, MySqlTypes.LONG, 0);

  /** What the functions that give a JSON value's text return. */
  static final SqlType TEXT =
      SqlType.text(Kind.TEXT, MySqlTypes.LONG, "utf8mb4_bin")
          .withCollation("utf8mb4_bin", Derivation.COERCIBLE);

  static final Cast PRINT = (value, context) -> JsonWriter.withoutMarks((String) value);

  private static final Cast READ = (value, context) -> JsonReader.ofValue((String) value);

  /** The server breaks the base64 of more bytes into lines, and then prints invalid JSON. */
  private static final int LONGEST_OPAQUE = 57;

  private static final int NO_NUMBER = 3156;

  private JsonValues() {}

  /** JSON as the text that it is. */
  static SqlType asText(SqlType type) {
    if (type.kind() != Kind.JSON) {
      return type;
    }
    return type.collation() == null
        ? SqlType.text(Kind.TEXT, MySqlTypes.LONG, "utf8mb4_bin")
        : SqlType.of(Kind.TEXT, MySqlTypes.LONG, 0)
            .withCollation(type.collation(), type.coercibility());
  }

  /** The value of the JSON type that holds a document. */
  static String value(Json document) throws SQLException {
    if (document.depth() > JsonReader.DEEPEST) {
      throw JsonReader.tooDeep();
    }
    return JsonWriter.typed(document);
  }

  /** Reads an argument that is a document: JSON, or text that spells it. */
  static Cast document(SqlType type) {
    if (type.kind() == Kind.JSON) {
      return READ;
    }
    return (value, context) -> {
      if (type.kind().isBinary()) {
        throw binary();
      } else if (!spellsJson(type)) {
        throw Fault.error(
            "22001",
            3146,
            "Invalid data type for JSON data; a JSON string or JSON type is required.");
      }
      return parse((String) value);
    };
  }

  static boolean spellsJson(SqlType type) {
    return type.kind().isText() && type.members().isEmpty();
  }

  static Json parse(String text) throws SQLException {
    try {
      return JsonReader.parse(text);
    } catch (JsonReader.Invalid e) {
      throw Fault.error(
          "22001", 3141, "Invalid JSON text in an argument, at position " + e.position() + ".");
    }
  }

  static SQLException binary() {
    return Fault.error(
        "22001", 3144, "Cannot create a JSON value from a string with CHARACTER SET 'binary'.");
  }

  /** Reads an argument that becomes part of a document, where text is a string. */
  static Cast scalar(SqlType type) throws SQLException {
    if (type.isTruth()) {
      return (value, context) -> Json.of((Long) value != 0);
    } else if (type.kind() == Kind.BIT) {
      int skipped = Long.BYTES - (int) (type.length() + 7) / Byte.SIZE;
      return (value, context) ->
          opaque(
              Arrays.copyOfRange(
                  ByteBuffer.allocate(Long.BYTES).putLong(((Number) value).longValue()).array(),
                  skipped,
                  Long.BYTES),
              type);
    } else if (type.kind() == Kind.OPAQUE) {
      throw Unknown.operands();
    }
    return switch (Family.of(type)) {
      case NULL -> Cast.SAME;
      case INTEGER ->
          (value, context) ->
              new Json.Atom(
                  Types.isUnsigned(type) ? Json.Type.UNSIGNED : Json.Type.INTEGER,
                  value.toString());
      case DECIMAL ->
          (value, context) ->
              new Json.Atom(Json.Type.DECIMAL, Numbers.decimal(value).toPlainString());
      case REAL -> (value, context) -> Json.of((Double) value);
      case MOMENT, TIME -> (value, context) -> temporal(value, type);
      case TEXT -> (value, context) -> Json.string((String) value);
      case BYTES -> (value, context) -> opaque((byte[]) value, type);
      case OTHER -> READ;
    };
  }

  private static Json temporal(Object value, SqlType type) throws SQLException {
    if (value instanceof Duration time && time.toDays() != 0) {
      throw Unknown.value("a TIME of a day or more as a JSON value, which the database garbles");
    }
    return new Json.Atom(
        type.kind() == Kind.DATE
            ? Json.Type.DATE
            : type.kind() == Kind.TIME ? Json.Type.TIME : Json.Type.DATETIME,
        Text.of(value, SqlType.of(type.kind(), 0, Types.MICROS)));
  }

  /** The number is that of the type in the client protocol. */
  private static Json opaque(byte[] bytes, SqlType type) throws SQLException {
    if (bytes.length > LONGEST_OPAQUE) {
      throw Unknown.value("more than " + LONGEST_OPAQUE + " bytes as a JSON value");
    }
    long size = type.length();
    int code =
        switch (type.kind()) {
          case BIT -> 16;
          case BINARY -> 254;
          case BLOB -> size <= 0xFF ? 249 : size <= 0xFFFF ? 252 : size <= 0xFFFFFF ? 250 : 251;
          default -> 15;
        };
    return new Json.Atom(
        Json.Type.OPAQUE, "base64:type" + code + ":" + Base64.getEncoder().encodeToString(bytes));
  }

  /** A value as JSON_UNQUOTE gives it. */
  static String unquoted(Json value) {
    return value instanceof Json.Atom atom ? atom.text() : JsonWriter.plain(value);
  }

  /**
   * Reads JSON as a number of this family: a {@code Long}, {@code BigDecimal} or {@code Double}.
   */
  static Cast number(Family family) {
    return READ.then(coercion(family));
  }

  static boolean isCoercionError(SQLException error) {
    return error.getErrorCode() == NO_NUMBER;
  }

  /** As {@link #number}, for a value that has been parsed. */
  static Cast coercion(Family family) {
    return (value, context) -> {
      Json.Type type = ((Json) value).type();
      String text = value instanceof Json.Atom atom ? atom.text() : "";
      boolean string = type == Json.Type.STRING;
      NumberText number =
          NumberText.of(
              type == Json.Type.BOOLEAN
                  ? text.equals("true") ? "1" : "0"
                  : string || type.isNumber() ? text : "",
              string && family == Family.INTEGER);
      boolean whole =
          family == Family.DECIMAL ? number.clean() : number.digits().equals(text.stripLeading());
      if (type != Json.Type.BOOLEAN
          && !(whole && (!number.isEmpty() || (string && family == Family.REAL)))) {
        Warnings.raise(Fault.error("22001", NO_NUMBER, "Invalid JSON value for CAST"), context);
      }
      if (family == Family.REAL) {
        return Arithmetic.finite(number.real());
      }
      BigDecimal exact =
          type == Json.Type.DOUBLE
              ? Decimals.plain(Text.shortest(number.real()))
              : number.decimal();
      if (Numbers.wholeDigits(exact) > (family == Family.DECIMAL ? Types.MAX_DIGITS : 18)) {
        throw Unknown.value("so large a JSON number");
      }
      RoundingMode mode = type == Json.Type.DOUBLE ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
      return family == Family.DECIMAL ? exact : (Object) exact.setScale(0, mode).longValue();
    };
  }

  /** Reads the text of a JSON value that is a date or a time, or a string that spells one. */
  static Cast temporalText(boolean time) {
    return READ.then(
        (value, context) -> {
          String text =
              value instanceof Json.Atom atom && atom.type().isQuoted() ? atom.text() : "";
          if (!text.matches(
                  time
                      ? "-?\\d\\d:[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?"
                      : "\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?")
              || (!time && MomentText.of(text).value() == null)) {
            throw Unknown.value("a JSON value that is no date or time, where one is wanted");
          }
          return text;
        });
  }

  /** Beside JSON, any other value is compared as the JSON scalar that it would be. */
  static Comparison comparison(List<Operand> operands) throws SQLException {
    return Comparison.of(
        operands,
        JsonValues::scalar,
        () ->
            new Order.Of(
                (a, b) -> JsonOrder.compare((Json) a, (Json) b),
                value -> new JsonOrder.Key((Json) value, true)));
  }

  /** The keys of an ORDER BY item, which tie for arrays and objects of one size. */
  static Keys sortKeys() {
    return READ.then((value, context) -> new JsonOrder.Key((Json) value, false)).orNull()::apply;
  }

  static Scalar cast(Call call, MySqlRules rules) throws SQLException {
    if (rules.isMariaDb()) {
      throw Unknown.operands();
    }
    return call.strict(
        JSON,
        arguments -> value((Json) arguments.get(0)),
        from -> spellsJson(from) ? document(from) : scalar(from));
  }

  /** Stores into a JSON column. */
  static Cast assign(SqlType from, Target target) throws SQLException {
    if (target.mariaDb()) {
      return MariaDbJson.assign(from, target);
    } else if (from.kind() == Kind.JSON) {
      return Cast.SAME;
    }
    return (value, context) -> {
      if (value instanceof byte[]) {
        throw binary();
      }
      try {
        return JsonWriter.typed(JsonReader.parse(value instanceof String text ? text : ""));
      } catch (JsonReader.Invalid e) {
        throw Fault.error(
            "22001",
            3140,
            "Invalid JSON text at position " + e.position() + " in the value" + target.place());
      }
    };
  }

  /** Refuses a value that would print differently once the server has parsed its text. */
  static @Nullable Object survivingAsText(@Nullable Object value, Context context)
      throws SQLException {
    if (value instanceof String typed) {
      String text = JsonWriter.withoutMarks(typed);
      if (text.contains(".") && !JsonWriter.plain(parse(text)).equals(text)) {
        throw Errors.refusal(
            "to send a plain JSON column a document with a DECIMAL, of which the server would make a DOUBLE",
            "Write the document as text, or set that column in a statement that needs no protected value.");
      }
    }
    return value;
  }
}
