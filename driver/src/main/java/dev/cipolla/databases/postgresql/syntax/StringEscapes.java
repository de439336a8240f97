package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.value.CharacterSet;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the escapes in strings. Each method gives null if they spell no text. */
final class StringEscapes {
  private static final Pattern BACKSLASH =
      Pattern.compile(
          "(?s)''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|((?:u\\p{XDigit}{4}(?:\\\\u[dD][c-fC-F]\\p{XDigit}{2})?)|U\\p{XDigit}{8})|(.))");
  private static final Pattern CODE_POINT =
      Pattern.compile("\\\\(\\\\|\\p{XDigit}{4}|\\+\\p{XDigit}{6})?");

  private StringEscapes() {}

  /** As in {@code E'\n'}, where a number stands for one byte of UTF-8. */
  static @Nullable String backslashes(String written) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int copied = 0;
    for (Matcher escape = BACKSLASH.matcher(written); escape.find(); copied = escape.end()) {
      bytes.writeBytes(written.substring(copied, escape.start()).getBytes(StandardCharsets.UTF_8));
      if (escape.group(1) != null || escape.group(2) != null) {
        bytes.write(
            escape.group(1) != null
                ? Integer.parseInt(escape.group(1), 8)
                : Integer.parseInt(escape.group(2), 16));
        continue;
      }
      String single = Objects.requireNonNullElse(escape.group(4), "'");
      int control = "bfnrt".indexOf(single);
      String text =
          escape.group(3) != null
              ? characters(escape.group(3).substring(1).split("\\\\u", -1))
              : control < 0 ? single : "\b\f\n\r\t".substring(control, control + 1);
      if (text == null || single.equalsIgnoreCase("u")) {
        return null;
      }
      bytes.writeBytes(text.getBytes(StandardCharsets.UTF_8));
    }
    bytes.writeBytes(written.substring(copied).getBytes(StandardCharsets.UTF_8));
    return CharacterSet.UTF8MB4.decode(bytes.toByteArray());
  }

  /** As in {@code U&'\0041'}. */
  static @Nullable String codePoints(String written) {
    StringBuilder text = new StringBuilder();
    Matcher escape = CODE_POINT.matcher(written);
    while (escape.find()) {
      String digits = escape.group(1);
      String character = digits == null ? null : digits.equals("\\") ? digits : characters(digits);
      if (character == null) {
        return null;
      }
      escape.appendReplacement(text, Matcher.quoteReplacement(character));
    }
    return escape.appendTail(text).toString();
  }

  private static @Nullable String characters(String... numbers) {
    StringBuilder text = new StringBuilder();
    for (String number : numbers) {
      long code = Long.parseLong(number, 16);
      if (code == 0 || code > Character.MAX_CODE_POINT) {
        return null;
      }
      text.appendCodePoint((int) code);
    }
    return text.toString();
  }
}
