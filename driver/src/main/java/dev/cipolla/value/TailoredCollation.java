package dev.cipolla.value;

import dev.cipolla.error.Errors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A collation that was learned from a server with all its levels, such as letter, accent and case,
 * and with its contractions: the runs of characters that weigh as one, like the Czech "ch".
 */
public final class TailoredCollation implements Collation {
  static final byte FORMAT = 2;

  /** The most code points in a contraction. */
  public static final int LONGEST = 4;

  private final String name;
  private final boolean padsSpace;
  private final List<WeightTable> levels;
  private final Map<String, List<String>> contractions;
  private final WeightTable likeClasses;
  private final WeightTable repertoire;
  private final BitSet heads = new BitSet();

  /** The first two code points of each contraction. */
  private final Set<Long> starts = new HashSet<>();

  private final char[] spaces;

  /**
   * Takes what a server has said.
   *
   * @param contractions the weights of each at each level
   * @param likeClasses for each character, as {@link #asWeights}, the first that LIKE takes it for
   * @param repertoire likewise, what it becomes in the collation's character set
   */
  public TailoredCollation(
      String name,
      boolean padsSpace,
      List<WeightTable> levels,
      Map<String, List<String>> contractions,
      WeightTable likeClasses,
      WeightTable repertoire) {
    this.name = name;
    this.padsSpace = padsSpace;
    this.levels = List.copyOf(levels);
    this.contractions = new HashMap<>(contractions);
    this.likeClasses = likeClasses;
    this.repertoire = repertoire;
    for (String text : contractions.keySet()) {
      heads.set(text.codePointAt(0));
      starts.add(pair(text, 0));
    }
    spaces = new char[levels.size()];
    for (int level = 0; level < spaces.length; level++) {
      spaces[level] = padsSpace ? levels.get(level).single(' ') : 0;
    }
  }

  /** A code point in the form in which a {@link WeightTable} holds it. */
  public static String asWeights(int codePoint) {
    return new String(new char[] {(char) (codePoint >>> Character.SIZE), (char) codePoint});
  }

  private static int codePoint(WeightTable table, int of) {
    StringBuilder halves = new StringBuilder(2);
    table.append(of, halves);
    return halves.charAt(0) << Character.SIZE | halves.charAt(1);
  }

  /** A text's weights at each level. The longest contraction at each place wins. */
  public List<String> weights(String text) {
    List<String> all = new ArrayList<>(levels.size());
    for (int level = 0; level < levels.size(); level++) {
      all.add(weights(text, level));
    }
    return all;
  }

  private String weights(String text, int level) {
    WeightTable table = levels.get(level);
    StringBuilder weights = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); ) {
      int codePoint = text.codePointAt(at);
      int end =
          heads.get(codePoint) && starts.contains(pair(text, at))
              ? Math.min(text.length(), at + 2 * LONGEST)
              : at;
      while (end > at + 1 && !contractions.containsKey(text.substring(at, end))) {
        end--;
      }
      char single = table.single(text.charAt(at));
      if (end > at + 1) {
        weights.append(
            Objects.requireNonNull(contractions.get(text.substring(at, end))).get(level));
      } else if (single != 0) {
        weights.append(single);
      } else {
        table.append(codePoint, weights);
      }
      at = end > at + 1 ? end : at + Character.charCount(codePoint);
    }
    return weights.toString();
  }

  private static long pair(String text, int at) {
    int first = text.codePointAt(at);
    int next = at + Character.charCount(first);
    return first * (Character.MAX_CODE_POINT + 1L)
        + (next < text.length() ? text.codePointAt(next) : 0);
  }

  /** The text with each character as the collation's character set keeps it. */
  public String narrow(String text) {
    StringBuilder kept = new StringBuilder(text.length());
    text.codePoints().forEach(c -> kept.appendCodePoint(codePoint(repertoire, c)));
    return kept.toString();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean padsSpace() {
    return padsSpace;
  }

  @Override
  public byte[] equalityKey(String text) {
    String weights = key(text).weights();
    return WeightedCollation.bytes(weights, 2 * weights.length(), '\0');
  }

  @Override
  public byte[] sortPrefix(String text, int bytes) {
    return WeightedCollation.bytes(weights(text, 0), bytes, spaces[0]);
  }

  @Override
  public Key key(String text) {
    List<String> weights = weights(text);
    for (int level = 0; padsSpace && level < spaces.length; level++) {
      weights.set(level, WeightedCollation.withoutPadding(weights.get(level), spaces[level]));
    }
    return new Key(weights, padsSpace ? new String(spaces) : "");
  }

  @Override
  public int compare(String left, String right) {
    int order = 0;
    for (int level = 0; order == 0 && level < spaces.length; level++) {
      String a = weights(left, level);
      String b = weights(right, level);
      order = padsSpace ? WeightedCollation.comparePadded(a, b, spaces[level]) : a.compareTo(b);
    }
    return order;
  }

  @Override
  public int likeClass(int codePoint) {
    return codePoint(likeClasses, codePoint);
  }

  @Override
  public byte[] pinned() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(FORMAT);
    try (DataOutputStream out = new DataOutputStream(new DeflaterOutputStream(bytes))) {
      out.writeBoolean(padsSpace);
      out.writeByte(levels.size());
      for (WeightTable table :
          Stream.concat(levels.stream(), Stream.of(likeClasses, repertoire)).toList()) {
        byte[] written = table.write();
        out.writeInt(written.length);
        out.write(written);
      }
      out.writeInt(contractions.size());
      for (Map.Entry<String, List<String>> contraction : new TreeMap<>(contractions).entrySet()) {
        out.writeUTF(contraction.getKey());
        for (String weights : contraction.getValue()) {
          out.writeUTF(weights);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Collation read(String name, byte[] pinned) throws SQLException {
    try (DataInputStream in =
        new DataInputStream(
            new InflaterInputStream(new ByteArrayInputStream(pinned, 1, pinned.length)))) {
      boolean pads = in.readBoolean();
      int count = in.readByte();
      List<WeightTable> tables = new ArrayList<>();
      while (tables.size() < count + 2) {
        tables.add(WeightTable.read(in.readNBytes(in.readInt())));
      }
      Map<String, List<String>> contractions = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        List<String> weights = new ArrayList<>();
        contractions.put(in.readUTF(), weights);
        while (weights.size() < count) {
          weights.add(in.readUTF());
        }
      }
      return new TailoredCollation(
          name,
          pads,
          tables.subList(0, count),
          contractions,
          tables.get(count),
          tables.get(count + 1));
    } catch (IOException e) {
      throw Errors.tampered("A stored collation");
    }
  }

  @Override
  public String toString() {
    return name;
  }

  /** A text's weights at each level, and the weights that pad them, if any do. */
  public record Key(List<String> levels, String spaces) implements Comparable<Key>, Weights {
    @Override
    public String weights() {
      return String.join("\0", levels);
    }

    @Override
    public int compareTo(Key other) {
      int order = 0;
      for (int level = 0; order == 0 && level < levels.size(); level++) {
        String a = levels.get(level);
        String b = other.levels.get(level);
        order =
            spaces.isEmpty()
                ? a.compareTo(b)
                : WeightedCollation.comparePadded(a, b, spaces.charAt(level));
      }
      return order;
    }

    @Override
    public String toString() {
      return "key";
    }
  }
}
