package dev.cipolla.onion;

import dev.cipolla.crypto.Lazy;
import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Siv;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes and reads the RND cells of one column. */
final class RandomCells {
  private static final byte[][] NO_HEADERS = {};

  private final boolean bound;
  private final Lazy<Siv> whole;
  private final Lazy<Siv> partial;

  /**
   * A {@code boundCell} has keys of its own, so that no other column of its join group reads it.
   */
  RandomCells(Secret dataKey, Format format, @Nullable Cell boundCell) {
    bound = boundCell != null;
    String own = boundCell == null ? "" : "/bound/" + boundCell.name();
    whole =
        new Lazy<>(() -> new Siv(format.derive(dataKey, "rnd" + own, Siv.KEY), format.nonceBytes));
    partial =
        new Lazy<>(
            () -> new Siv(format.derive(dataKey, "rnd/partial" + own, Siv.KEY), format.nonceBytes));
  }

  byte[] encrypt(byte[] encoded, boolean isPartialDate, @Nullable RowKey row) {
    return (isPartialDate ? partial : whole)
        .get()
        .encryptRandomised(
            encoded,
            bound
                ? new byte[][] {
                  Objects.requireNonNull(row, "A bound cell needs its row's key").bytes()
                }
                : NO_HEADERS);
  }

  /** Null unless it authenticates as that kind of value. A bound cell comes after its row's key. */
  byte @Nullable [] decrypt(byte[] stored, boolean isPartialDate) {
    Siv siv = (isPartialDate ? partial : whole).get();
    if (!bound) {
      return siv.decryptRandomised(stored, NO_HEADERS);
    }
    for (int end = 0; end < stored.length; end++) {
      if (stored[end] == RowKey.END) {
        RowKey row = new RowKey(new String(stored, 0, end, StandardCharsets.US_ASCII));
        return siv.decryptRandomised(
            Arrays.copyOfRange(stored, end + 1, stored.length), row.bytes());
      }
    }
    return null;
  }
}
