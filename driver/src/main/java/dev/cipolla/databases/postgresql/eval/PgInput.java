package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads text as a value of a type. What the server may take in a form that is not known here is
 * refused.
 */
public final class PgInput {
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,4})?");
  private static final Pattern NEWER_NUMBER =
      Pattern.compile("(?i)[-+]?(0[xob][\\w.+-]+|[\\d.e+-]*\\d_\\d[\\d_.e+-]*|[\\d.]+e[-+]?\\d+)");
  private static final Pattern UUID_FORM = Pattern.compile("(\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
  private static final Pattern OCTAL = Pattern.compile("\\\\(\\\\|[0-3][0-7][0-7])?");
  private static final int MOST_DIGITS = 10_000;

  private PgInput() {}

  public static Object read(String text, SqlType type, Context.Loader<ZoneId> zone)
      throws SQLException {
    return switch (type.kind()) {
      case BOOLEAN -> truth(text.trim().toLowerCase(Locale.ROOT));
      case SMALLINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE -> number(text.trim(), type);
      case DATE, TIME, DATETIME, INSTANT -> DateReader.read(text, type, zone);
      case INTERVAL -> Interval.parse(text, "second");
      case UUID ->
          uuid(
              text.startsWith("{") && text.endsWith("}")
                  ? text.substring(1, text.length() - 1)
                  : text);
      case VARBINARY -> bytes(text);
      case JSON -> {
        JsonNode document = JsonNode.parse(text);
        yield type.equals(PgTypes.JSON) ? text : document.normalised();
      }
      default -> text;
    };
  }

  private static Object truth(String word) throws SQLException {
    boolean yes =
        "true".startsWith(word) || "yes".startsWith(word) || word.equals("on") || word.equals("1");
    boolean no =
        "false".startsWith(word)
            || "no".startsWith(word)
            || word.equals("of")
            || word.equals("off")
            || word.equals("0");
    if (yes == no) {
      throw PgErrors.invalid(PgTypes.BOOLEAN);
    }
    return Logic.of(yes);
  }

  private static Object number(String text, SqlType type) throws SQLException {
    boolean whole = type.kind().isInteger();
    if (text.length() > MOST_DIGITS) {
      throw Unknown.value("a number of this many digits");
    }
    if (!(whole ? INTEGER : DECIMAL).matcher(text).matches()) {
      String word = text.toLowerCase(Locale.ROOT);
      if (!whole && word.matches("nan|[-+]?inf(inity)?")) {
        return word.equals("nan")
            ? Double.NaN
            : word.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      }
      throw NEWER_NUMBER.matcher(text).matches() && !DECIMAL.matcher(text).matches()
          ? Unknown.value("a number in this form")
          : PgErrors.invalid(type);
    }
    BigDecimal exact = new BigDecimal(text);
    if (!PgTypes.isFloat(type)) {
      return whole ? PgCasts.toInteger(exact, type) : exact.setScale(Math.max(0, exact.scale()));
    }
    double number = type.kind() == Kind.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
    if (Double.isInfinite(number) || (number == 0 && exact.signum() != 0)) {
      throw PgErrors.outOfRange(type);
    }
    return number;
  }

  private static UUID uuid(String text) throws SQLException {
    if (!UUID_FORM.matcher(text).matches()) {
      throw PgErrors.invalid(PgTypes.UUID);
    }
    String digits = text.replace("-", "");
    return new UUID(
        HexFormat.fromHexDigitsToLong(digits, 0, 16),
        HexFormat.fromHexDigitsToLong(digits, 16, 32));
  }

  static byte[] hex(String digits) throws SQLException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      for (String run : digits.split("[ \\t\\n\\r]+", -1)) {
        bytes.writeBytes(HexFormat.of().parseHex(run));
      }
    } catch (IllegalArgumentException showsValue) {
      throw PgErrors.of("22023", "invalid hexadecimal data");
    }
    return bytes.toByteArray();
  }

  private static byte[] bytes(String text) throws SQLException {
    if (text.startsWith("\\x")) {
      return hex(text.substring(2));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int copied = 0;
    for (Matcher escape = OCTAL.matcher(text); escape.find(); copied = escape.end()) {
      if (escape.group(1) == null) {
        throw PgErrors.invalid(PgTypes.BYTEA);
      }
      bytes.writeBytes(text.substring(copied, escape.start()).getBytes(StandardCharsets.UTF_8));
      bytes.write(escape.group(1).equals("\\") ? '\\' : Integer.parseInt(escape.group(1), 8));
    }
    bytes.writeBytes(text.substring(copied).getBytes(StandardCharsets.UTF_8));
    return bytes.toByteArray();
  }
}
