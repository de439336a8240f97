package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.common.Unknown;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one JSON document. */
final class JsonScanner {
  private static final Pattern WORD =
      Pattern.compile("true|false|null|-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][-+]?\\d++)?");
  private static final int DEEPEST = 200;

  private final String text;
  private int at;

  JsonScanner(String text) {
    this.text = text;
  }

  JsonNode document() throws SQLException {
    JsonNode node = node(0);
    skipSpaces();
    if (at < text.length()) {
      throw invalid();
    }
    return node;
  }

  private static SQLException invalid() {
    return PgErrors.invalid(PgTypes.JSON);
  }

  private void skipSpaces() {
    while (at < text.length() && " \t\n\r".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
  }

  private boolean accept(char symbol) {
    skipSpaces();
    boolean found = at < text.length() && text.charAt(at) == symbol;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(char symbol) throws SQLException {
    if (!accept(symbol)) {
      throw invalid();
    }
  }

  private JsonNode node(int depth) throws SQLException {
    if (depth > DEEPEST) {
      throw Errors.limit("JSON that nests this deeply", DEEPEST, "Flatten the document.");
    }
    skipSpaces();
    int start = at;
    Object value =
        accept('{') ? fields(depth) : accept('[') ? items(depth) : accept('"') ? string() : word();
    return new JsonNode(value, text, start, at);
  }

  private Object fields(int depth) throws SQLException {
    Map<String, JsonNode> fields = new TreeMap<>(JsonNode.KEY_ORDER);
    if (!accept('}')) {
      do {
        expect('"');
        String key = string();
        expect(':');
        fields.put(key, node(depth + 1));
      } while (accept(','));
      expect('}');
    }
    return fields;
  }

  private Object items(int depth) throws SQLException {
    List<JsonNode> items = new ArrayList<>();
    if (!accept(']')) {
      do {
        items.add(node(depth + 1));
      } while (accept(','));
      expect(']');
    }
    return items;
  }

  private @Nullable Object word() throws SQLException {
    Matcher word = WORD.matcher(text).region(at, text.length());
    if (!word.lookingAt()) {
      throw invalid();
    }
    at = word.end();
    return switch (word.group()) {
      case "null" -> null;
      case "true", "false" -> Boolean.valueOf(word.group());
      default -> PgInput.read(word.group(), PgTypes.NUMERIC, () -> ZoneOffset.UTC);
    };
  }

  private char next() throws SQLException {
    if (at == text.length() || text.charAt(at) < ' ') {
      throw invalid();
    }
    return text.charAt(at++);
  }

  private String string() throws SQLException {
    StringBuilder string = new StringBuilder();
    for (char c = next(); c != '"'; c = next()) {
      string.append(c == '\\' ? escaped() : c);
    }
    if (string
        .codePoints()
        .anyMatch(c -> c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE))) {
      throw Unknown.value("an escape in JSON that spells no character");
    }
    return string.toString();
  }

  private char escaped() throws SQLException {
    int known = "\"\\/bfnrtu".indexOf(next());
    if (known < 0) {
      throw invalid();
    } else if (known < 8) {
      return "\"\\/\b\f\n\r\t".charAt(known);
    }
    String digits = new String(new char[] {next(), next(), next(), next()});
    if (!digits.matches("\\p{XDigit}+")) {
      throw invalid();
    }
    return (char) HexFormat.fromHexDigits(digits);
  }
}
