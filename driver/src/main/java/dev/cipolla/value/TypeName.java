package dev.cipolla.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as written, taken apart.
 *
 * @param words all that stands outside the parentheses, in lower case
 * @param arguments what stands inside them, between commas
 */
public record TypeName(String words, List<String> arguments) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

  public static TypeName of(String text) {
    int open = text.indexOf('(');
    int close = text.lastIndexOf(')');
    if (open < 0 || close < open) {
      return new TypeName(normal(text), List.of());
    }
    return new TypeName(
        normal(text.substring(0, open) + ' ' + text.substring(close + 1)),
        split(text.substring(open + 1, close)));
  }

  /** The number that starts an argument, or the fallback. */
  public long number(int index, long fallback) {
    Matcher number = NUMBER.matcher(index < arguments.size() ? arguments.get(index) : "");
    return number.lookingAt() ? Long.parseLong(number.group()) : fallback;
  }

  public int scale(int index, int fallback) {
    return (int) number(index, fallback);
  }

  private static String normal(String words) {
    return words.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
  }

  private static List<String> split(String list) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      if (quoted && c == '\\' && i + 1 < list.length()) {
        char escaped = list.charAt(++i);
        int known = "0nrtZ".indexOf(escaped);
        part.append(known < 0 ? escaped : "\0\n\r\t\032".charAt(known));
      } else if (quoted && list.startsWith("''", i)) {
        part.append(list.charAt(i++));
      } else if (c == '\'') {
        quoted = !quoted;
      } else if (c == ',' && !quoted) {
        parts.add(part.toString());
        part.setLength(0);
      } else if (quoted || !Character.isWhitespace(c)) {
        part.append(c);
      }
    }
    parts.add(part.toString());
    return List.copyOf(parts);
  }
}
