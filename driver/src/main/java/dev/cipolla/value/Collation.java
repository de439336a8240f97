package dev.cipolla.value;

/** How text compares. Instances are immutable and shared between threads. */
public interface Collation {
  String name();

  /** True if a shorter text compares as if it were filled up with spaces. */
  boolean padsSpace();

  /** Equal for texts that are equal, and for no others. */
  byte[] equalityKey(String text);

  /**
   * The start of the text's sort key, filled up to exactly {@code bytes} bytes so that {@code a <=
   * b} implies {@code prefix(a) <= prefix(b)} in unsigned byte order.
   */
  byte[] sortPrefix(String text, int bytes);

  /** A stand-in whose {@code equals}, {@code hashCode} and order are those of the collation. */
  Comparable<?> key(String text);

  /** A {@link #key} that is no string, but holds one. */
  interface Weights {
    String weights();
  }

  int compare(String left, String right);

  /** Equal for two characters exactly when LIKE matches one with the other. */
  int likeClass(int codePoint);

  /** What {@link Collations#restore} needs besides the name. Empty for a built-in collation. */
  byte[] pinned();

  /**
   * True if no character's weight depends on its neighbours. The {@link #equalityKey} of a text's
   * start is then the start of the text's {@link #sortPrefix}.
   */
  default boolean weighsEachCharacter() {
    return false;
  }
}
