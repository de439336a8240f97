package dev.cipolla.databases.postgresql.syntax;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;

/**
 * Names as the server keeps them: in lower case unless they are quoted, and at most 63 bytes long.
 */
public final class PgNames {
  private static final int LONGEST = 63;

  private PgNames() {}

  public static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 128) {
        return false;
      }
    }
    return true;
  }

  /** Only ASCII letters change. */
  public static String fold(String word) {
    char[] letters = word.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
    }
    return new String(letters);
  }

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String clip(String name) {
    return name.length() <= LONGEST / 3 ? name : clip(name, LONGEST);
  }

  private static String clip(String name, int bytes) {
    byte[] whole = name.getBytes(StandardCharsets.UTF_8);
    if (whole.length <= bytes) {
      return name;
    }
    int end = bytes;
    while ((whole[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(whole, 0, end, StandardCharsets.UTF_8);
  }

  /**
   * The name that the server makes up, as in {@code staff_mail_key}, with a number if that is
   * taken.
   */
  public static String invented(
      String table, List<String> columns, String ending, Predicate<String> taken) {
    String middle = String.join("_", columns);
    for (int number = 0; ; number++) {
      String label = "_" + ending + (number == 0 ? "" : number);
      int first = table.getBytes(StandardCharsets.UTF_8).length;
      int second = middle.getBytes(StandardCharsets.UTF_8).length;
      while (first + second + label.length() + (middle.isEmpty() ? 0 : 1) > LONGEST) {
        if (first > second) {
          first--;
        } else {
          second--;
        }
      }
      String name =
          clip(table, first) + (middle.isEmpty() ? "" : "_" + clip(middle, second)) + label;
      if (!taken.test(name)) {
        return name;
      }
    }
  }
}
