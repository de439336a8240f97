package dev.cipolla.value;

/** A collation that maps a text to 16-bit weights, held in a String, and compares those. */
abstract class WeightedCollation implements Collation {
  private final String name;
  private final boolean padsSpace;
  private final char space;

  WeightedCollation(String name, boolean padsSpace, char space) {
    this.name = name;
    this.padsSpace = padsSpace;
    this.space = space;
  }

  abstract String weights(String text);

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final boolean padsSpace() {
    return padsSpace;
  }

  @Override
  public final byte[] equalityKey(String text) {
    String weights = significant(text);
    return bytes(weights, 2 * weights.length(), '\0');
  }

  @Override
  public final byte[] sortPrefix(String text, int bytes) {
    return bytes(weights(text), bytes, padsSpace ? space : '\0');
  }

  @Override
  public final Comparable<?> key(String text) {
    return padsSpace ? new Padded(significant(text), space) : weights(text);
  }

  @Override
  public int compare(String left, String right) {
    return padsSpace
        ? comparePadded(weights(left), weights(right), space)
        : weights(left).compareTo(weights(right));
  }

  @Override
  public final String toString() {
    return name;
  }

  private String significant(String text) {
    return padsSpace ? withoutPadding(weights(text), space) : weights(text);
  }

  static String withoutPadding(String weights, char space) {
    int end = weights.length();
    while (end > 0 && weights.charAt(end - 1) == space) {
      end--;
    }
    return weights.substring(0, end);
  }

  static byte[] bytes(String weights, int count, char filler) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      char weight = i / 2 < weights.length() ? weights.charAt(i / 2) : filler;
      bytes[i] = (byte) (i % 2 == 0 ? weight >> 8 : weight);
    }
    return bytes;
  }

  static int comparePadded(String left, String right, char space) {
    for (int i = 0; i < left.length() || i < right.length(); i++) {
      int difference =
          (i < left.length() ? left.charAt(i) : space)
              - (i < right.length() ? right.charAt(i) : space);
      if (difference != 0) {
        return difference;
      }
    }
    return 0;
  }

  /** A tab weighs less than a space, so under padding a text can sort before its own prefix. */
  private record Padded(String weights, char space) implements Comparable<Padded>, Weights {
    @Override
    public int compareTo(Padded other) {
      return comparePadded(weights, other.weights, space);
    }

    @Override
    public String toString() {
      return "key";
    }
  }

  @Override
  public final boolean weighsEachCharacter() {
    return true;
  }
}
