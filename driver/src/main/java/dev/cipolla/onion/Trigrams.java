package dev.cipolla.onion;

import dev.cipolla.crypto.Bloom;
import dev.cipolla.value.Collation;

/**
 * The SEARCH form of texts and of LIKE patterns. Marks for the start and the end count as
 * characters. Trailing spaces are left out, because databases differ on keeping them.
 */
final class Trigrams {
  private static final int START = -1;
  private static final int END = -2;

  private final Bloom bloom;
  private final Collation collation;

  Trigrams(Bloom bloom, Collation collation) {
    this.bloom = bloom;
    this.collation = collation;
  }

  byte[] ofText(String text) {
    Run run = new Run(text);
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      run.add(codePoint);
      i += Character.charCount(codePoint);
    }
    return run.finish();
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
