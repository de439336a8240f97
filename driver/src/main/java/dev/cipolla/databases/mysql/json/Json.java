package dev.cipolla.databases.mysql.json;

import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A JSON value. */
public sealed interface Json {
  Atom NULL = new Atom(Type.NULL, "null");

  /** MySQL keeps an object's keys by their length in bytes, and then by those bytes. */
  Comparator<String> KEY_ORDER =
      Comparator.comparingInt(Json::utf8Length).thenComparing(JsonOrder::compareText);

  /** The types that MySQL tells apart, in the order in which they compare. */
  enum Type {
    NULL,
    INTEGER,
    UNSIGNED,
    DECIMAL,
    DOUBLE,
    STRING,
    OBJECT,
    ARRAY,
    BOOLEAN,
    DATE,
    TIME,
    DATETIME,
    /** The bytes of a binary string, whose text is "base64:type" and so on. */
    OPAQUE;

    public boolean isNumber() {
      return compareTo(INTEGER) >= 0 && compareTo(DOUBLE) <= 0;
    }

    /** Whether values of the type are printed in quotes. */
    public boolean isQuoted() {
      return this == STRING || compareTo(DATE) >= 0;
    }
  }

  Type type();

  /** The text that the value was read from. Kept for MariaDB alone, whose JSON is text. */
  @Nullable String spelling();

  /** The items of an array, or the values of an object. */
  default Collection<Json> children() {
    return List.of();
  }

  default int depth() {
    return 1 + children().stream().mapToInt(Json::depth).max().orElse(0);
  }

  /** An array's items, or any other value as the only item. */
  default List<Json> asItems() {
    return this instanceof Array array ? array.items() : List.of(this);
  }

  /** A scalar. Its text is what is printed, without quotes and escapes. */
  record Atom(Type type, String text, @Nullable String spelling) implements Json {
    public Atom(Type type, String text) {
      this(type, text, null);
    }
  }

  /** An array. */
  record Array(List<Json> items, @Nullable String spelling) implements Json {
    public Array(List<Json> items) {
      this(items, null);
    }

    @Override
    public Type type() {
      return Type.ARRAY;
    }

    @Override
    public Collection<Json> children() {
      return items;
    }
  }

  /** An object. MySQL's map is sorted by {@link #KEY_ORDER}, and MariaDB's is in written order. */
  record Members(Map<String, Json> members, @Nullable String spelling) implements Json {
    public Members(Map<String, Json> members) {
      this(members, null);
    }

    @Override
    public Type type() {
      return Type.OBJECT;
    }

    @Override
    public Collection<Json> children() {
      return members.values();
    }

    /** A map to change, which keeps its keys in the same way. */
    public Map<String, Json> copy() {
      return members instanceof SortedMap<String, Json> sorted
          ? new TreeMap<>(sorted)
          : new LinkedHashMap<>(members);
    }
  }

  static Atom string(String text) {
    return new Atom(Type.STRING, text);
  }

  static Atom of(boolean truth) {
    return new Atom(Type.BOOLEAN, Boolean.toString(truth));
  }

  static Atom of(double number) {
    String printed = Text.of(number, SqlType.of(Kind.DOUBLE));
    return new Atom(
        Type.DOUBLE, printed.contains(".") || printed.contains("e") ? printed : printed + ".0");
  }

  private static int utf8Length(String text) {
    int bytes = text.length();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      bytes += c < 0x80 ? 0 : c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
    }
    return bytes;
  }
}
