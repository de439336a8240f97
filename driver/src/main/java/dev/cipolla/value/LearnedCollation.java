package dev.cipolla.value;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A collation whose weights were read from a server. */
final class LearnedCollation extends WeightedCollation {
  private static final int LAST_LISTED = 0xE01FF;

  private final WeightTable table;
  private final boolean uca;
  private volatile @Nullable Map<String, Integer> firstWithWeights;

  LearnedCollation(String name, WeightTable table) throws SQLException {
    super(name, !name.contains("_0900_") && !name.contains("_nopad_"), table.single(' '));
    CollationFamily family = CollationFamily.of(name);
    if (family == null) {
      throw Collations.unsupported(name);
    }
    this.table = table;
    this.uca = family == CollationFamily.UCA;
  }

  @Override
  String weights(String text) {
    StringBuilder weights = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char single = table.single(text.charAt(i));
      if (single != 0) {
        weights.append(single);
      } else {
        int codePoint = text.codePointAt(i);
        table.append(codePoint, weights);
        i += Character.charCount(codePoint) - 1;
      }
    }
    return weights.toString();
  }

  @Override
  public int compare(String left, String right) {
    for (int i = 0; i < left.length() && i < right.length(); i++) {
      char a = table.single(left.charAt(i));
      char b = table.single(right.charAt(i));
      if (a == 0 || b == 0) {
        break;
      } else if (a != b) {
        return a - b;
      }
    }
    return left.equals(right) ? 0 : super.compare(left, right);
  }

  @Override
  public int likeClass(int codePoint) {
    if (uca && !isListed(codePoint)) {
      return 0x10000 + codePoint;
    }
    char single = codePoint <= Character.MAX_VALUE ? table.single((char) codePoint) : 0;
    if (single != 0) {
      return single;
    }
    String weights = weightsOf(codePoint);
    return weights.length() == 1
        ? weights.charAt(0)
        : 0x10000 + firstWithWeights().getOrDefault(weights, codePoint);
  }

  @Override
  public byte[] pinned() {
    return table.write();
  }

  /**
   * False in the blocks of 256 for which the server has no table and derives weights by formula.
   * LIKE matches such a character with itself alone.
   */
  private boolean isListed(int codePoint) {
    int block = codePoint >> 8;
    if (block > 0xFF) {
      boolean beyondBmp = name().contains("_0900_") || name().contains("_520_");
      return beyondBmp
          && (block < 0x200
              || (block >= 0x2F8 && block <= 0x2FA)
              || block == 0xE00
              || block == 0xE01);
    }
    return block < 0x34 || block == 0x4D || (block > 0x9F && block < 0xAC) || block >= 0xD7;
  }

  private String weightsOf(int codePoint) {
    StringBuilder weights = new StringBuilder();
    table.append(codePoint, weights);
    return weights.toString();
  }

  private Map<String, Integer> firstWithWeights() {
    Map<String, Integer> first = firstWithWeights;
    if (first == null) {
      first = new HashMap<>();
      for (int c = 0; uca && c <= LAST_LISTED; c++) {
        if (isListed(c) && (c > Character.MAX_VALUE || table.single((char) c) == 0)) {
          first.putIfAbsent(weightsOf(c), c);
        }
      }
      firstWithWeights = first;
    }
    return first;
  }
}
