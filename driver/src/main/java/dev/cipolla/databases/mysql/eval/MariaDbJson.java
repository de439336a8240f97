package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonPath;
import dev.cipolla.databases.mysql.json.JsonReader;
import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.databases.mysql.json.Place;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * How MariaDB reads and writes JSON. There it is text that keeps its spelling, and the JSON type
 * only says that it goes into another document without quotes. The server scans such text loosely
 * and stops early, so the driver refuses documents and paths on which that could show.
 */
final class MariaDbJson {
  static final Cast VALID_DOCUMENT =
      (value, context) -> {
        try {
          return JsonReader.parseKeepingSpelling((String) value);
        } catch (JsonReader.Invalid e) {
          throw Unknown.value("text that is not quite JSON");
        }
      };

  private static final Pattern NO_JSON = Pattern.compile("(?s)\\s*([^\\s\\[{\"\\dtfn-].*)?");
  private static final Pattern LOOSE_JSON = Pattern.compile("\\d\\.(?!\\d)|\\d[eE]|\\\\|-(?!\\d)");
  private static final Pattern PATH =
      Pattern.compile("\\$(\\.(\\*|[\\p{L}_]\\w*+|\"[^\"\\\\*]++\")|\\[(\\*|\\d{1,9})])*+");

  private MariaDbJson() {}

  static SqlType asJson(SqlType text) {
    return SqlType.of(Kind.JSON, MySqlTypes.LONG, 0)
        .withCollation(text.collation(), text.coercibility());
  }

  /** The type of JSON_EXTRACT, which is compared and read as a number without its quotes. */
  static SqlType extracted(SqlType text) {
    return SqlType.of(Kind.JSON, MySqlTypes.LONG, -1)
        .withCollation(text.collation(), text.coercibility());
  }

  static boolean isExtracted(SqlType type) {
    return type.kind() == Kind.JSON && type.scale() < 0;
  }

  /** What JSON_EXTRACT's result is beside a string. */
  static String unquoted(String text) throws SQLException {
    try {
      return text.stripLeading().startsWith("\"")
          ? JsonValues.unquoted(JsonReader.parse(text))
          : text;
    } catch (JsonReader.Invalid e) {
      throw Unknown.value("text that is not quite JSON");
    }
  }

  /** What JSON_EXTRACT's result is as a number's text. */
  static Object numberText(Object value, Context context) throws SQLException {
    NumberText number = NumberText.of(value.equals("true") ? "1" : unquoted((String) value), false);
    return number.isEmpty() ? "0" : number.digits();
  }

  /** As text, but JSON_EXTRACT's result meets one other string without its quotes. */
  static Comparison comparison(List<Operand> operands, boolean listed, MySqlRules rules)
      throws SQLException {
    List<SqlType> types = operands.stream().map(Operand::type).toList();
    int at = losesQuotes(operands.get(0)) ? 0 : 1;
    boolean extracts = types.stream().anyMatch(MariaDbJson::isExtracted);
    boolean strings =
        types.stream()
            .allMatch(type -> JsonValues.asText(type).kind().isText() || type.kind() == Kind.NULL);
    if (extracts && !strings) {
      if (types.stream().anyMatch(type -> !isExtracted(type) && !Family.of(type).isNumber())) {
        throw Unknown.operands();
      }
      return Comparison.of(operands, Read.REAL, () -> Order.DOUBLES);
    }
    Comparison texts = new Comparisons(asTexts(operands), listed, rules).resolve();
    if (!losesQuotes(operands.get(at)) || listed || operands.size() > 2) {
      return texts;
    }

    List<Cast> casts = new ArrayList<>(texts.casts());
    Cast unquote = (value, context) -> unquoted((String) value);
    casts.set(at, unquote.then(casts.get(at)));
    return new Comparison(casts, texts.order());
  }

  private static boolean losesQuotes(Operand operand) {
    return isExtracted(operand.type()) && operand.isWrittenOut();
  }

  /** Whether a test has an operand that keeps its quotes, though its type says otherwise. */
  static boolean keepsQuotes(List<Operand> operands) {
    return operands.stream()
        .anyMatch(operand -> isExtracted(operand.type()) && !operand.isWrittenOut());
  }

  static List<Operand> asTexts(List<Operand> operands) {
    return operands.stream()
        .map(
            operand ->
                operand.type().kind() == Kind.JSON
                    ? Comparison.columns(JsonValues.asText(operand.type())).get(0)
                    : operand)
        .toList();
  }

  /**
   * The call with each JSON column in its collation, and as text unless the function knows JSON.
   */
  static Call typed(Call call, boolean knowsJson) {
    List<Operand> operands = new ArrayList<>(call.operands());
    for (int i = 0; i < operands.size(); i++) {
      SqlType type = call.type(i);
      if (type.kind() == Kind.JSON && !isExtracted(type)) {
        operands.set(
            i,
            Comparison.columns(
                    knowsJson ? asJson(JsonValues.asText(type)) : JsonValues.asText(type))
                .get(0));
      }
    }
    return new Call(call.name(), call.option(), operands);
  }

  /** Gives NULL for text that does not even start as JSON. */
  static Cast document(SqlType type) throws SQLException {
    if (!JsonValues.asText(type).kind().isText()) {
      throw Unknown.operands();
    }
    return (value, context) ->
        NO_JSON.matcher((String) value).matches()
            ? Warnings.nothing(
                Fault.error("HY000", value.equals("") ? 4037 : 4038, "Syntax error in JSON text"),
                context)
            : VALID_DOCUMENT.apply(value, context);
  }

  static boolean isValid(String text) throws SQLException {
    try {
      if (JsonReader.parse(text).depth() < Integer.SIZE) {
        return true;
      }
    } catch (JsonReader.Invalid e) {
      if (NO_JSON.matcher(text).matches() || !LOOSE_JSON.matcher(text).find()) {
        return false;
      }
    }
    throw Unknown.value("JSON that is nested very deep, or text that is not quite JSON");
  }

  /** A JSON column is text with a CHECK. */
  static Cast assign(SqlType from, Target target) throws SQLException {
    return Read.STRING
        .from(JsonValues.asText(from))
        .then(
            (value, context) -> {
              if (!isValid((String) value)) {
                throw Fault.CHECK_VIOLATED.error("Invalid JSON text" + target.place());
              }
              return value;
            });
  }

  static JsonPath path(String text) throws SQLException {
    if (!PATH.matcher(text).matches()) {
      throw Unknown.value("a JSON path of more than names, indexes and *");
    }
    return JsonPath.parse(text);
  }

  static List<Place> find(JsonPath path, Json document) throws SQLException {
    List<Place> found = path.find(document, false);
    if (path.find(document, true).size() != found.size()) {
      throw Unknown.value("a JSON path that has an index where the document has no array");
    }
    return found;
  }

  /** Reads a value as the text that it has inside a document. */
  static Cast embedded(SqlType type) throws SQLException {
    if (type.kind() == Kind.JSON || type.kind() == Kind.NULL) {
      return Cast.SAME;
    } else if (type.isTruth()) {
      return (value, context) -> Boolean.toString((Long) value != 0);
    } else if (type.kind().isBinary() || type.equals(JsonValues.asText(JsonValues.JSON))) {
      // The second may be a JSON column that the server describes as text.
      throw Unknown.operands();
    }
    Cast text = Read.STRING.from(type);
    return Family.of(type).isNumber()
        ? text
        : text.then((value, context) -> quote((String) value, type));
  }

  /** A column of any text type counts as JSON if a CHECK says so, which its type does not show. */
  private static String quote(String text, SqlType type) throws SQLException {
    if (type.coercibility() == Derivation.IMPLICIT
        && text.matches("(?s)\\s*[\\[{].*")
        && isValid(text)) {
      throw Unknown.value("JSON in a text column as a string in another document");
    }
    return quote(text);
  }

  static String quote(String text) throws SQLException {
    if (text.chars().anyMatch(c -> c < ' ' && "\b\f\n\r\t".indexOf(c) < 0)) {
      throw Unknown.value("a control character in a JSON string");
    }
    return JsonWriter.quote(text);
  }

  /** Converts a value for a column of JSON_TABLE. The server bends one that does not fit. */
  static Cast converter(SqlType type, MySqlRules rules) throws SQLException {
    if (type.kind() == Kind.JSON) {
      return (value, context) -> spelling((Json) value);
    }
    Cast stored = JsonCells.strictly(JsonCells.stored(JsonValues.TEXT, type, rules));
    return (value, context) -> {
      String text = JsonValues.unquoted((Json) value);
      boolean counts = ((Json) value).type() == Json.Type.BOOLEAN && Family.of(type).isNumber();
      try {
        return stored.apply(counts ? text.equals("true") ? "1" : "0" : text, context);
      } catch (SQLException e) {
        throw Unknown.value("a value that does not fit its column of JSON_TABLE");
      }
    };
  }

  static String spelling(Json value) {
    return Objects.requireNonNullElseGet(value.spelling(), () -> JsonWriter.plain(value));
  }
}
