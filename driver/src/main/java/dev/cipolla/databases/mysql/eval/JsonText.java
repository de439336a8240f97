package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks JSON text, and prints it as MySQL does after storing it: keys sorted, spaces fixed. */
public final class JsonText {
  private static final int DEEPEST = 100;
  private static final Pattern WORD =
      Pattern.compile("true|false|null|(-?(?:0|[1-9]\\d*))(\\.\\d+)?([eE][+-]?\\d+)?");
  private static final String ESCAPES = "\"\\bfnrt/";
  private static final String ESCAPED = "\"\\\b\f\n\r\t/";
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparing(
          (String key) -> key.getBytes(StandardCharsets.UTF_8),
          Comparator.<byte[]>comparingInt(bytes -> bytes.length)
              .thenComparing(Arrays::compareUnsigned));

  private final String text;
  private final String place;
  private int at;

  private JsonText(String text, String place) {
    this.text = text;
    this.place = place;
  }

  static Cast assign(SqlType from, Target target) throws SQLException {
    if (from.kind() == Kind.JSON) {
      return Cast.SAME;
    }
    if (target.mariaDb()) {
      // There JSON is text with a CHECK, and is kept as written.
      return Read.STRING
          .from(from)
          .then(
              (value, context) -> {
                if (!isValid((String) value)) {
                  throw Fault.CHECK_VIOLATED.error("Invalid JSON text" + target.place());
                }
                return value;
              });
    }
    return (value, context) -> {
      JsonText json = new JsonText(value instanceof String text ? text : "", target.place());
      if (value instanceof byte[]) {
        throw Fault.error(
            "22001", 3144, "Cannot create a JSON value from a string with CHARACTER SET 'binary'.");
      }
      return json.document();
    };
  }

  static Scalar cast(Call call, MySqlRules rules) throws SQLException {
    Kind from = call.type(0).kind();
    if (rules.isMariaDb()
        || !(from.isText() || from == Kind.JSON || from == Kind.NULL)
        || !call.type(0).members().isEmpty()) {
      throw Unknown.operands();
    }
    return call.unary(
        SqlType.of(Kind.JSON, MySqlTypes.LONG, 0),
        (value, context) -> {
          if (!isValid((String) value)) {
            throw Fault.error("22001", 3141, "Invalid JSON text in the argument of CAST");
          }
          return new JsonText((String) value, "").document();
        });
  }

  static Scalar validity(Call call) throws SQLException {
    if (!call.type(0).kind().isText() && call.type(0).kind() != Kind.JSON) {
      throw Unknown.operands();
    }
    return call.unary(Types.TRUTH, (value, context) -> Logic.of(isValid((String) value)));
  }

  private static boolean isValid(String text) {
    try {
      new JsonText(text, "").document();
      return true;
    } catch (SQLException invalid) {
      return false;
    }
  }

  private String document() throws SQLException {
    String normal = value(1);
    skipSpace();
    require(at == text.length());
    return normal;
  }

  private String value(int depth) throws SQLException {
    if (depth > DEEPEST) {
      throw Fault.error("22001", 3157, "The JSON document exceeds the maximum depth.");
    } else if (take('{')) {
      return object(depth);
    } else if (take('[')) {
      StringJoiner items = new StringJoiner(", ", "[", "]");
      for (boolean first = true; !take(']'); first = false) {
        require(first || take(','));
        items.add(value(depth + 1));
      }
      return items.toString();
    }
    return take('"') ? quote(string()) : word();
  }

  private String object(int depth) throws SQLException {
    Map<String, String> members = new TreeMap<>(KEY_ORDER);
    while (!take('}')) {
      require((members.isEmpty() || take(',')) && take('"'));
      String key = string();
      require(take(':'));
      members.put(key, value(depth + 1));
    }
    StringJoiner result = new StringJoiner(", ", "{", "}");
    members.forEach((key, value) -> result.add(quote(key) + ": " + value));
    return result.toString();
  }

  private String word() throws SQLException {
    Matcher word = WORD.matcher(text).region(at, text.length());
    require(word.lookingAt());
    at = word.end();
    if (word.group(1) == null) {
      return word.group();
    } else if (word.group(2) == null && word.group(3) == null) {
      BigInteger whole = new BigInteger(word.group());
      if (whole.bitLength() < (whole.signum() < 0 ? Long.SIZE : Long.SIZE + 1)) {
        return whole.toString();
      }
    }
    double number = Double.parseDouble(word.group());
    require(Double.isFinite(number));
    String printed = Text.of(number, Types.DOUBLE);
    return printed.contains(".") || printed.contains("e") ? printed : printed + ".0";
  }

  /** Reads up to and past the closing quote. */
  private String string() throws SQLException {
    StringBuilder result = new StringBuilder();
    for (char c = next(); c != '"'; c = next()) {
      require(c >= ' ');
      result.append(c == '\\' ? escape() : c);
    }
    require(result.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE));
    return result.toString();
  }

  private char escape() throws SQLException {
    char c = next();
    if (c != 'u') {
      require(ESCAPES.indexOf(c) >= 0);
      return ESCAPED.charAt(ESCAPES.indexOf(c));
    }
    for (int i = 0; i < 4; i++) {
      require(HexFormat.isHexDigit(next()));
    }
    return (char) HexFormat.fromHexDigits(text, at - 4, at);
  }

  public static String quote(String string) {
    StringBuilder result = new StringBuilder("\"");
    for (int i = 0; i < string.length(); i++) {
      char c = string.charAt(i);
      if (c != '/' && ESCAPED.indexOf(c) >= 0) {
        result.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
      } else {
        result.append(c < ' ' ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return result.append('"').toString();
  }

  private char next() throws SQLException {
    require(at < text.length());
    return text.charAt(at++);
  }

  private boolean take(char wanted) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (at < text.length() && " \t\n\r".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
  }

  private void require(boolean valid) throws SQLException {
    if (!valid) {
      throw Fault.error(
          "22001", 3140, "Invalid JSON text at position " + at + " in the value" + place);
    }
  }
}
