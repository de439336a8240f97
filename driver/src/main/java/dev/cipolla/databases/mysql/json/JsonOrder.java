package dev.cipolla.databases.mysql.json;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How MySQL compares JSON values, and finds one in another. */
public final class JsonOrder {
  private JsonOrder() {}

  public static int compare(Json left, Json right) {
    if (rank(left) != rank(right)) {
      return Integer.compare(rank(left), rank(right));
    } else if (left instanceof Json.Atom a && right instanceof Json.Atom b) {
      return compareAtoms(a, b);
    }
    int sizes = Integer.compare(left.children().size(), right.children().size());
    if (left instanceof Json.Members a && right instanceof Json.Members b) {
      return sizes != 0 ? sizes : compareMembers(a, b);
    }
    for (int i = 0; i < Math.min(left.children().size(), right.children().size()); i++) {
      int order = compare(left.asItems().get(i), right.asItems().get(i));
      if (order != 0) {
        return order;
      }
    }
    return sizes;
  }

  private static int compareMembers(Json.Members left, Json.Members right) {
    Iterator<Map.Entry<String, Json>> others = right.members().entrySet().iterator();
    for (Map.Entry<String, Json> own : left.members().entrySet()) {
      Map.Entry<String, Json> other = others.next();
      int keys = compareText(own.getKey(), other.getKey());
      int order = keys != 0 ? keys : compare(own.getValue(), other.getValue());
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static int rank(Json value) {
    return (value.type().isNumber() ? Json.Type.INTEGER : value.type()).ordinal();
  }

  private static int compareAtoms(Json.Atom left, Json.Atom right) {
    if (left.type().isNumber() || left.type() == Json.Type.TIME) {
      return number(left).compareTo(number(right));
    }
    return left.type() == Json.Type.OPAQUE
        ? Arrays.compareUnsigned(opaque(left), opaque(right))
        : compareText(left.text(), right.text());
  }

  private static BigDecimal number(Json.Atom atom) {
    return new BigDecimal(atom.text().replace(":", ""));
  }

  /** The type's number, and then the bytes. */
  private static byte[] opaque(Json.Atom atom) {
    String[] parts = atom.text().split(":", 3);
    byte[] bytes = Base64.getMimeDecoder().decode(parts[2]);
    return ByteBuffer.allocate(bytes.length + 1)
        .put((byte) Integer.parseInt(parts[1].substring("type".length())))
        .put(bytes)
        .array();
  }

  /** By code points, which is the order of their bytes in UTF-8. */
  static int compareText(String left, String right) {
    for (int i = 0; i < left.length() && i < right.length(); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** JSON_CONTAINS. */
  public static boolean contains(Json whole, Json part) {
    if (whole instanceof Json.Members object) {
      return part instanceof Json.Members wanted
          && wanted.members().entrySet().stream()
              .allMatch(
                  member -> {
                    Json own = object.members().get(member.getKey());
                    return own != null && contains(own, member.getValue());
                  });
    } else if (whole instanceof Json.Array array) {
      return part.asItems().stream()
          .allMatch(
              wanted ->
                  array.items().stream()
                      .anyMatch(
                          item ->
                              (wanted instanceof Json.Atom || wanted.type() == item.type())
                                  && contains(item, wanted)));
    }
    return compare(whole, part) == 0;
  }

  /** JSON_OVERLAPS. */
  public static boolean overlaps(Json left, Json right) {
    if (left instanceof Json.Members a && right instanceof Json.Members b) {
      return a.members().entrySet().stream()
          .anyMatch(
              member -> {
                Json other = b.members().get(member.getKey());
                return other != null && compare(member.getValue(), other) == 0;
              });
    }
    Set<Json> items = new TreeSet<>(JsonOrder::compare);
    items.addAll(left.asItems());
    return right.asItems().stream().anyMatch(items::contains);
  }

  /**
   * A stand-in for hashing and sorting. ORDER BY looks only at the size of an array or an object,
   * so the size comes first, and is all that counts unless the key is {@code whole}.
   */
  public record Key(Json value, boolean whole) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      if (value instanceof Json.Atom || rank(value) != rank(other.value)) {
        return compare(value, other.value);
      }
      int sizes = Integer.compare(value.children().size(), other.value.children().size());
      return sizes != 0 || !whole ? sizes : compare(value, other.value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && compareTo(key) == 0;
    }

    @Override
    public int hashCode() {
      return whole || value instanceof Json.Atom ? hash(value) : value.children().size();
    }

    private static int hash(Json value) {
      if (value instanceof Json.Atom atom) {
        return (atom.type().isNumber() ? number(atom).stripTrailingZeros() : atom.text())
            .hashCode();
      }
      return value.children().stream().mapToInt(Key::hash).reduce(1, (all, one) -> 31 * all + one);
    }

    @Override
    public String toString() {
      return "key";
    }
  }
}
