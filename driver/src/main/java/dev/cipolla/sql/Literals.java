package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that literals spell. Each method gives null for what the driver cannot represent. */
final class Literals {
  /** MySQL's decimals hold 81 digits, and longer numerals take quadratic time to convert. */
  private static final int MAX_NUMERAL = 82;

  /** The sign flag marks MySQL's hexadecimal and bit literals, which are numbers among numbers. */
  private static final SqlType NUMERIC_BYTES = Value.of(new byte[0]).type().withUnsigned(true);

  private static final SqlType WHOLE_DECIMAL = SqlType.of(dev.cipolla.value.Kind.DECIMAL, 65, 0);

  private static final Pattern DATE =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d?):(\\d\\d?)(?:\\.(\\d{1,9}))?)?");
  private static final Pattern TIME =
      Pattern.compile("(-?)(\\d{1,3}):([0-5]?\\d)(?::([0-5]?\\d)(?:\\.(\\d{1,6}))?)?");

  private Literals() {}

  static @Nullable Value number(Token token, boolean negated, Syntax syntax) {
    Value spelt = spelt(token, negated, syntax);
    return spelt == null ? null : syntax.language().number(spelt, token.kind() == Kind.INTEGER);
  }

  private static @Nullable Value spelt(Token token, boolean negated, Syntax syntax) {
    String text = negated ? "-" + token.text() : token.text();
    if (token.kind() == Kind.INTEGER && text.length() <= 18) {
      long whole = Long.parseLong(text);
      return whole == (int) whole ? Value.of((int) whole) : Value.of(whole);
    }
    if (text.length() > MAX_NUMERAL) {
      return null;
    }
    try {
      BigDecimal exact = new BigDecimal(text);
      if (token.kind() == Kind.FLOAT && syntax.has(Feature.DOUBLE_LITERALS)) {
        double rounded = Double.parseDouble(text);
        return Double.isInfinite(rounded) ? null : Value.of(rounded);
      }
      if (token.kind() == Kind.DECIMAL && exact.scale() == 0) {
        // "1." is a decimal, though it is whole.
        return new Value(WHOLE_DECIMAL, exact);
      }
      return Math.abs((long) exact.scale()) > 400 ? null : Value.of(exact);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  static Value string(String text, Syntax syntax) {
    return syntax.language().string(text);
  }

  static Value binary(Token token, Syntax syntax) {
    boolean quotedHex =
        token.kind() == Kind.HEX
            && token.end() - token.start() > token.text().length() + "0x".length();
    return syntax.has(Feature.NUMERIC_LITERALS)
            && !(quotedHex && syntax.has(Feature.QUOTED_HEX_IS_STRING))
        ? new Value(NUMERIC_BYTES, bytes(token))
        : Value.of(bytes(token));
  }

  static byte[] bytes(Token token) {
    String digits = token.text();
    if (token.kind() == Kind.HEX) {
      return HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
    }
    byte[] bytes = new byte[(digits.length() + 7) / 8];
    for (int bit = 0; bit < digits.length(); bit++) {
      if (digits.charAt(digits.length() - 1 - bit) == '1') {
        bytes[bytes.length - 1 - bit / 8] |= (byte) (1 << (bit % 8));
      }
    }
    return bytes;
  }

  /** Bytes after an introducer, read in its character set and with its default collation. */
  static @Nullable Value introduced(String charset, byte[] bytes, Syntax syntax) {
    if (charset.equals("binary")) {
      return Value.of(bytes);
    }
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (!Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8))) {
      return null;
    }
    boolean ascii = text.length() == bytes.length;
    boolean basicPlane = text.codePointCount(0, text.length()) == text.length();
    String collation =
        switch (charset) {
          case "utf8mb4" -> syntax.language().defaultCollation(charset, syntax.version());
          case "utf8", "utf8mb3" -> basicPlane ? "utf8mb3_general_ci" : null;
          case "latin1" -> ascii ? "latin1_swedish_ci" : null;
          case "ascii" -> ascii ? "ascii_general_ci" : null;
          default -> null;
        };
    return collation == null
        ? null
        : new Value(Value.of(text).type().withCollation(collation, 4), text);
  }

  static boolean isTemporalKeyword(Token token) {
    return token.is("DATE") || token.is("TIME") || token.is("TIMESTAMP");
  }

  /** The string after DATE, TIME or TIMESTAMP, if it has the standard form. */
  static @Nullable Value temporal(String keyword, String text) {
    if (keyword.equals("TIME")) {
      return time(text);
    }
    Matcher parts = DATE.matcher(text);
    if (!parts.matches() || keyword.equals("DATE") != (parts.group(4) == null)) {
      return null;
    }
    try {
      LocalDate date = LocalDate.of(field(parts, 1), field(parts, 2), field(parts, 3));
      if (keyword.equals("DATE")) {
        return Value.of(date);
      }
      LocalDateTime moment = date.atTime(field(parts, 4), field(parts, 5), field(parts, 6));
      String fraction = parts.group(7);
      return fraction != null && fraction.length() > 6
          ? null
          : withScale(moment.withNano(nanos(fraction)), fraction);
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static @Nullable Value time(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches() || field(parts, 2) > 838) {
      return null;
    }
    long seconds = field(parts, 2) * 3600L + field(parts, 3) * 60L + field(parts, 4);
    Duration time = Duration.ofSeconds(seconds, nanos(parts.group(5)));
    return withScale(text.startsWith("-") ? time.negated() : time, parts.group(5));
  }

  private static Value withScale(Object content, @Nullable String fraction) {
    int scale = fraction == null ? 0 : fraction.length();
    return new Value(SqlType.of(Value.of(content).type().kind(), 0, scale), content);
  }

  private static int field(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static int nanos(@Nullable String fraction) {
    return fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
  }
}
