package dev.cipolla.databases.mysql.json;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.common.Unknown;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses JSON text. */
public final class JsonReader {
  public static final int DEEPEST = 100;

  private static final int DEEPEST_AS_TEXT = 31;
  private static final Pattern WORD =
      Pattern.compile("true|false|null|(-?(?:0|[1-9]\\d*+))(\\.\\d++)?([eE][+-]?\\d++)?");

  /** Where the text comes from. */
  private enum Source {
    /** An application, for MySQL. */
    WRITTEN,
    /** MySQL's own printing, or {@link JsonWriter#typed}. */
    PRINTED,
    /** An application, for MariaDB, which keeps the spelling. */
    KEPT
  }

  /** The text is no JSON. */
  public static final class Invalid extends Exception {
    private static final long serialVersionUID = 1;
    private final int position;

    Invalid(int position) {
      super(null, null, false, false);
      this.position = position;
    }

    public int position() {
      return position;
    }
  }

  private final String text;
  private final Source source;
  private int at;

  private JsonReader(String text, Source source) {
    this.text = text;
    this.source = source;
  }

  /** As MySQL reads an application's text. */
  public static Json parse(String text) throws Invalid, SQLException {
    return new JsonReader(text, Source.WRITTEN).document();
  }

  /** As MariaDB reads it. Refuses an object whose keys the tree would not give back as written. */
  public static Json parseKeepingSpelling(String text) throws Invalid, SQLException {
    return new JsonReader(text, Source.KEPT).document();
  }

  /** A value of MySQL's JSON type, with the types that {@link JsonWriter#typed} has marked. */
  public static Json ofValue(String text) throws SQLException {
    try {
      return new JsonReader(text, Source.PRINTED).document();
    } catch (Invalid e) {
      throw Unknown.value("a JSON value whose printed form is no JSON");
    }
  }

  public static SQLException tooDeep() {
    return Fault.error("22001", 3157, "The JSON document exceeds the maximum depth.");
  }

  private Json document() throws Invalid, SQLException {
    Json value = value(1);
    skipSpace();
    require(at == text.length());
    return value;
  }

  private Json value(int depth) throws Invalid, SQLException {
    skipSpace();
    int start = at;
    char mark = source == Source.PRINTED && at > 0 ? text.charAt(at - 1) : ' ';
    if (take('"')) {
      String string = string();
      return new Json.Atom(
          mark == JsonWriter.EXACT_MARK ? quotedType(string) : Json.Type.STRING,
          string,
          spelling(start));
    } else if (!take('{') && !take('[')) {
      return word(mark);
    } else if (source == Source.KEPT && depth > DEEPEST_AS_TEXT) {
      throw Unknown.value("JSON that is nested more than " + DEEPEST_AS_TEXT + " deep");
    } else if (depth > DEEPEST) {
      throw tooDeep();
    } else if (text.charAt(start) == '{') {
      return new Json.Members(members(depth), spelling(start));
    }
    List<Json> items = new ArrayList<>();
    while (!take(']')) {
      require(items.isEmpty() || take(','));
      items.add(value(depth + 1));
    }
    return new Json.Array(items, spelling(start));
  }

  private Map<String, Json> members(int depth) throws Invalid, SQLException {
    Map<String, Json> members =
        source == Source.KEPT ? new LinkedHashMap<>() : new TreeMap<>(Json.KEY_ORDER);
    while (!take('}')) {
      require((members.isEmpty() || take(',')) && take('"'));
      int start = at - 1;
      String key = string();
      if (source == Source.KEPT
          && (members.containsKey(key) || !JsonWriter.quote(key).equals(spelling(start)))) {
        throw Unknown.value("a JSON object with a repeated key, or a needless escape in a key");
      }
      require(take(':'));
      members.put(key, value(depth + 1));
    }
    return members;
  }

  private @Nullable String spelling(int start) {
    return source == Source.KEPT ? text.substring(start, at) : null;
  }

  private static Json.Type quotedType(String string) {
    if (string.startsWith("base64:")) {
      return Json.Type.OPAQUE;
    }
    return string.contains(" ")
        ? Json.Type.DATETIME
        : string.contains(":") ? Json.Type.TIME : Json.Type.DATE;
  }

  private Json word(char mark) throws Invalid {
    Matcher word = WORD.matcher(text).region(at, text.length());
    require(word.lookingAt());
    at = word.end();
    String spelt = word.group();
    boolean whole = word.group(2) == null && word.group(3) == null;
    if (word.group(1) == null) {
      return spelt.equals("null") ? Json.NULL : Json.of(spelt.equals("true"));
    } else if (source == Source.KEPT) {
      return new Json.Atom(
          word.group(2) == null ? Json.Type.INTEGER : Json.Type.DOUBLE, spelt, spelt);
    } else if (mark == JsonWriter.EXACT_MARK) {
      return new Json.Atom(Json.Type.DECIMAL, spelt);
    }
    BigInteger integer = whole && spelt.length() <= 20 ? new BigInteger(spelt) : null;
    if (integer != null && integer.bitLength() < Long.SIZE + (integer.signum() < 0 ? 0 : 1)) {
      String digits = integer.toString();
      boolean unsigned = isReadAsUnsigned(digits) != (mark == JsonWriter.SIGN_MARK);
      return new Json.Atom(unsigned ? Json.Type.UNSIGNED : Json.Type.INTEGER, digits);
    } else if (source == Source.PRINTED) {
      // What no double prints as was a DECIMAL.
      Json.Atom real = Json.of(Double.parseDouble(spelt));
      return real.text().equals(spelt) ? real : new Json.Atom(Json.Type.DECIMAL, spelt);
    }
    double number = JsonDoubles.parse(word.group(1), word.group(2), word.group(3));
    require(Double.isFinite(number));
    return Json.of(number);
  }

  /** MySQL's parser makes an unsigned integer of one that is too large for 32 bits. */
  static boolean isReadAsUnsigned(String digits) {
    return !digits.startsWith("-") && new BigInteger(digits).bitLength() > Integer.SIZE;
  }

  /** Reads up to and past the closing quote. */
  private String string() throws Invalid {
    StringBuilder result = new StringBuilder();
    for (char c = next(); c != '"'; c = next()) {
      require(c >= ' ');
      result.append(c == '\\' ? escape() : c);
    }
    require(result.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE));
    return result.toString();
  }

  private char escape() throws Invalid {
    char c = next();
    if (c != 'u') {
      int known = JsonWriter.ESCAPES.indexOf(c);
      require(known >= 0 || c == '/');
      return known < 0 ? c : JsonWriter.ESCAPED.charAt(known);
    }
    for (int i = 0; i < 4; i++) {
      require(HexFormat.isHexDigit(next()));
    }
    return (char) HexFormat.fromHexDigits(text, at - 4, at);
  }

  private char next() throws Invalid {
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

  private void require(boolean valid) throws Invalid {
    if (!valid) {
      throw new Invalid(at);
    }
  }
}
