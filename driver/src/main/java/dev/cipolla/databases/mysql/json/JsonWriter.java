package dev.cipolla.databases.mysql.json;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.regex.Pattern;

/**
 * Prints JSON. Text alone does not tell a DECIMAL from a DOUBLE, or a date from a string, as MySQL
 * does. So inside the driver and in stored cells such a scalar has a mark before it: white space
 * that the server never prints, and that leaves the text valid JSON.
 */
public final class JsonWriter {
  /** Before a DECIMAL, and before a quoted value that is no string. */
  static final char EXACT_MARK = '\t';

  /** Before an integer that is signed where the parser would make it unsigned, or the reverse. */
  static final char SIGN_MARK = '\r';

  static final String ESCAPES = "\"\\bfnrt";
  static final String ESCAPED = "\"\\\b\f\n\r\t";

  private static final Pattern STRING_OR_FRACTION =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|\\d{1,19}+(?![\\d.e])|(\\d++(?:\\.\\d++)?(?:e-?\\d{1,3})?)");
  private static final MathContext ROUGH = new MathContext(12);

  private final StringBuilder text = new StringBuilder();
  private final String comma;
  private final String colon;
  private final boolean marks;
  private final int indent;

  private JsonWriter(String comma, String colon, boolean marks, int indent) {
    this.comma = comma;
    this.colon = colon;
    this.marks = marks;
    this.indent = indent;
  }

  /** As the server prints it. */
  public static String plain(Json value) {
    return new JsonWriter(", ", ": ", false, 0).write(value);
  }

  /** With marks, as a value of MySQL's JSON type is held. */
  public static String typed(Json value) {
    return new JsonWriter(", ", ": ", true, 0).write(value);
  }

  /** What {@link #plain} gives for a value that {@link #typed} has printed. */
  public static String withoutMarks(String typed) {
    return typed.replace(String.valueOf(EXACT_MARK), "").replace(String.valueOf(SIGN_MARK), "");
  }

  /**
   * Printed JSON without marks, and with each fraction in a form that survives the server's parser,
   * which makes a double of it and may miss its last digit.
   */
  public static String withRoughNumbers(String printed) {
    return STRING_OR_FRACTION
        .matcher(withoutMarks(printed))
        .replaceAll(
            token ->
                token.group(1) == null
                    ? "$0"
                    : new BigDecimal(token.group(1)).round(ROUGH).stripTrailingZeros().toString());
  }

  public static String compact(Json value) {
    return new JsonWriter(",", ":", false, 0).write(value);
  }

  public static String pretty(Json value) {
    return new JsonWriter(",", ": ", false, 2).write(value);
  }

  public static String quote(String string) {
    StringBuilder result = new StringBuilder(string.length() + 2).append('"');
    for (int i = 0; i < string.length(); i++) {
      char c = string.charAt(i);
      if (c >= ' ' && c != '"' && c != '\\') {
        result.append(c);
      } else if (ESCAPED.indexOf(c) >= 0) {
        result.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
      } else {
        result.append("\\u").append(HexFormat.of().toHexDigits(c));
      }
    }
    return result.append('"').toString();
  }

  private String write(Json value) {
    append(value, 0);
    return text.toString();
  }

  private void append(Json value, int level) {
    if (value instanceof Json.Atom atom) {
      appendAtom(atom);
      return;
    }
    Iterator<String> keys =
        value instanceof Json.Members object ? object.members().keySet().iterator() : null;
    text.append(keys == null ? '[' : '{');
    String separator = "";
    for (Json child : value.children()) {
      text.append(separator);
      newLine(level + 1);
      if (keys != null) {
        text.append(quote(keys.next())).append(colon);
      }
      append(child, level + 1);
      separator = comma;
    }
    if (!value.children().isEmpty()) {
      newLine(level);
    }
    text.append(keys == null ? ']' : '}');
  }

  private void appendAtom(Json.Atom atom) {
    Json.Type type = atom.type();
    if (marks && (type == Json.Type.DECIMAL || (type.isQuoted() && type != Json.Type.STRING))) {
      text.append(EXACT_MARK);
    } else if (marks
        && (type == Json.Type.INTEGER || type == Json.Type.UNSIGNED)
        && JsonReader.isReadAsUnsigned(atom.text()) != (type == Json.Type.UNSIGNED)) {
      text.append(SIGN_MARK);
    }
    String spelling = atom.spelling();
    text.append(spelling != null ? spelling : type.isQuoted() ? quote(atom.text()) : atom.text());
  }

  private void newLine(int level) {
    if (indent > 0) {
      text.append('\n').append(" ".repeat(indent * level));
    }
  }
}
