package dev.cipolla.onion;

import dev.cipolla.crypto.Bloom;
import dev.cipolla.value.Collation;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The SEARCH form of texts and of LIKE patterns. Marks for the start and the end count as
 * characters. Trailing spaces are left out, because databases differ on keeping them.
 */
final class Trigrams {
  private static final int START = -1;
  private static final int END = -2;
  private static final int FIRST_EAST_ASIAN = 0x3000;

  private final Bloom bloom;
  private final Collation collation;

  Trigrams(Bloom bloom, Collation collation) {
    this.bloom = bloom;
    this.collation = collation;
  }

  /**
   * A word equals others that LIKE does not match, as "Straße" does "strasse". With {@code
   * findsWords}, a text that may hold such a word gets every bit.
   */
  byte[] ofText(String text, boolean findsWords) {
    if (findsWords && text.chars().anyMatch(this::hidesLetters)) {
      byte[] all = new byte[Bloom.WIDTH];
      Arrays.fill(all, (byte) -1);
      return all;
    }
    Run run = new Run(text);
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      run.add(codePoint);
      i += Character.charCount(codePoint);
    }
    return run.finish();
  }

  /** Whether a letter or mark weighs as none or as several, other than those of East Asia. */
  private boolean hidesLetters(int c) {
    if (c < 0x80 || Character.getType(c) > Character.OTHER_NUMBER) {
      return false;
    }
    int weights = weights(c);
    return weights == 0 || (weights > 1 && (c < FIRST_EAST_ASIAN || c >= Character.MIN_SURROGATE));
  }

  private int weights(int c) {
    return collation.equalityKey(Character.toString(c)).length / 2;
  }

  byte[] ofWords(List<String> words, boolean findsWords) {
    String name = collation.name();
    boolean usable =
        name.matches(".*_(general_ci|bin)")
            || (findsWords
                && name.matches(".*_((0900|uca1400)_ai|unicode(_520)?)_ci")
                && !name.matches("utf8mb4_\\w+_0900.*"));
    return ofPattern(
        words.stream()
            .filter(
                word ->
                    usable && word.chars().allMatch(c -> c < FIRST_EAST_ASIAN && weights(c) == 1))
            .map(word -> "%" + word)
            .collect(Collectors.joining("", "", "%")),
        -1);
  }

  byte[] ofPattern(String pattern, int escape) {
    if (escape == '%' || escape == '_') {
      // Databases disagree on what such a pattern means, so rule nothing out.
      return new byte[Bloom.WIDTH];
    }
    Run run = new Run(pattern);
    int[] codePoints = pattern.codePoints().toArray();
    for (int i = 0; i < codePoints.length; i++) {
      if (codePoints[i] == '%' || codePoints[i] == '_') {
        run.interrupt();
      } else if (codePoints[i] == escape && i + 1 < codePoints.length) {
        run.add(codePoints[++i]);
      } else {
        run.add(codePoints[i]);
      }
    }
    return run.finish();
  }

  /** Characters with no wildcard between them. */
  private final class Run {
    private final byte[] filter = new byte[Bloom.WIDTH];
    private final int[] symbols;
    private int count = 1;

    Run(String whole) {
      symbols = new int[whole.length() + 2];
      symbols[0] = START;
    }

    void add(int codePoint) {
      symbols[count++] = collation.likeClass(codePoint);
    }

    void interrupt() {
      trim();
      bloom.add(symbols, count, filter);
      count = 0;
    }

    byte[] finish() {
      trim();
      symbols[count++] = END;
      bloom.add(symbols, count, filter);
      return filter;
    }

    private void trim() {
      int space = collation.likeClass(' ');
      while (count > 0 && symbols[count - 1] == space) {
        count--;
      }
    }
  }
}
