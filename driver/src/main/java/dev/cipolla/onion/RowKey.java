package dev.cipolla.onion;

import dev.cipolla.value.Kind;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A row's primary key as its bound cells authenticate it: the text of each part, joined by commas.
 * The server writes the same text before a cell that it sends.
 */
public record RowKey(String text) {
  /** Stands between the key and the cell. */
  public static final char END = ':';

  /** Whether a plain column of this kind can be a part. */
  public static boolean takes(Kind kind) {
    return kind.isInteger()
        || kind == Kind.DATE
        || Set.of(Kind.CHAR, Kind.VARCHAR, Kind.BINARY, Kind.VARBINARY).contains(kind);
  }

  /** Takes the DET cell of a protected part, the value of a plain one, and null for one to come. */
  public static RowKey of(List<@Nullable Object> parts) {
    StringJoiner text = new StringJoiner(",");
    for (Object part : parts) {
      if (part instanceof String string) {
        // Trailing spaces come and go with the type and the session's modes.
        text.add(
            HexFormat.of()
                .formatHex(withoutTrailingSpaces(string).getBytes(StandardCharsets.UTF_8)));
      } else if (part instanceof byte[] bytes) {
        text.add(HexFormat.of().formatHex(bytes));
      } else {
        text.add(part == null ? "" : part.toString());
      }
    }
    return new RowKey(text.toString());
  }

  private static String withoutTrailingSpaces(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  byte[] bytes() {
    return text.toLowerCase(Locale.ROOT).getBytes(StandardCharsets.US_ASCII);
  }
}
