package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.value.CharacterSet;
import java.sql.SQLException;

/** Positions in text, which MySQL counts in code points. */
final class Strings {
  /** No string that the driver builds is longer. The server's limit is max_allowed_packet. */
  private static final long LONGEST = 4 << 20;

  private Strings() {}

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The index after the first {@code count} characters, within the text. */
  static int offset(String text, long count) {
    return count <= 0
        ? 0
        : count >= length(text) ? text.length() : text.offsetByCodePoints(0, (int) count);
  }

  static String left(String text, long count) {
    return count >= text.length() ? text : text.substring(0, offset(text, count));
  }

  static String withoutTrailingSpaces(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  /** The longest start of a text that fits in so many bytes. */
  static String leftBytes(String text, long bytes, CharacterSet characters) {
    if (characters.maxBytes() == 1 || 3L * text.length() <= bytes) {
      return left(text, bytes);
    }
    int end = 0;
    for (long used = 0; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
      int c = text.codePointAt(end);
      used += c < 0x80 ? 1 : c < 0x800 ? 2 : c <= Character.MAX_VALUE ? 3 : 4;
      if (used > bytes) {
        break;
      }
    }
    return text.substring(0, end);
  }

  static int checkedLength(double length) throws SQLException {
    if (length > LONGEST) {
      throw Errors.limit("to build so long a text", LONGEST, "Build it in the application.");
    }
    return (int) Math.max(0, length);
  }
}
