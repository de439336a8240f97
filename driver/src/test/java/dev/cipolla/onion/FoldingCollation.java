package dev.cipolla.onion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.value.Collation;
import java.util.Arrays;
import java.util.Locale;

/** Ignores case. */
record FoldingCollation(String name, boolean padsSpace) implements Collation {
  static final Collation INSTANCE = new FoldingCollation("folding", false);

  @Override
  public byte[] equalityKey(String text) {
    return text.toLowerCase(Locale.ROOT).getBytes(UTF_8);
  }

  @Override
  public byte[] sortPrefix(String text, int bytes) {
    return Arrays.copyOf(equalityKey(text), bytes);
  }

  @Override
  public Comparable<?> key(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  @Override
  public byte[] pinned() {
    return new byte[0];
  }

  @Override
  public int compare(String left, String right) {
    return Arrays.compareUnsigned(equalityKey(left), equalityKey(right));
  }

  @Override
  public int likeClass(int codePoint) {
    return Character.toLowerCase(codePoint);
  }
}
