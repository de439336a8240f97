package dev.cipolla.value;

import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The collations that order characters by their code. */
final class BinaryCollation extends WeightedCollation {
  private final IntUnaryOperator weight;

  private BinaryCollation(String name, boolean padsSpace, IntUnaryOperator weight) {
    super(name, padsSpace, ' ');
    this.weight = weight;
  }

  static @Nullable Collation named(String name) {
    if (name.startsWith(Collations.BYTEWISE) || name.startsWith(Collations.BYTEWISE_PADDED)) {
      return new BinaryCollation(
          name, name.startsWith(Collations.BYTEWISE_PADDED), BinaryCollation::inCodePointOrder);
    }
    return switch (name) {
      case Collations.UTF16_ORDER -> new BinaryCollation(name, false, unit -> unit);
      case Collations.UTF16_ORDER_PADDED -> new BinaryCollation(name, true, unit -> unit);
      case "utf8mb4_bin",
          "utf8mb3_bin",
          "utf8_bin",
          "ascii_bin",
          Collations.CODE_POINT_ORDER_PADDED ->
          new BinaryCollation(name, true, BinaryCollation::inCodePointOrder);
      case "utf8mb4_0900_bin",
          "utf8mb4_nopad_bin",
          "utf8mb3_nopad_bin",
          Collations.CODE_POINT_ORDER ->
          new BinaryCollation(name, false, BinaryCollation::inCodePointOrder);
      case "latin1_bin" -> new BinaryCollation(name, true, CharacterSet::latin1Byte);
      default -> null;
    };
  }

  /** Moves the surrogates above all other UTF-16 units, where their code points belong. */
  private static int inCodePointOrder(int unit) {
    if (unit < Character.MIN_SURROGATE) {
      return unit;
    }
    return unit <= Character.MAX_SURROGATE ? unit + 0x2000 : unit - 0x800;
  }

  @Override
  String weights(String text) {
    int same = 0;
    while (same < text.length() && text.charAt(same) < 0x80) {
      same++;
    }
    if (same == text.length()) {
      return text;
    }
    char[] weights = text.toCharArray();
    for (int i = same; i < weights.length; i++) {
      weights[i] = (char) weight.applyAsInt(weights[i]);
    }
    return new String(weights);
  }

  @Override
  public int likeClass(int codePoint) {
    return codePoint;
  }

  @Override
  public byte[] pinned() {
    return new byte[0];
  }
}
