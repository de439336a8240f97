package dev.cipolla.onion;

import dev.cipolla.crypto.Lazy;
import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.ShortValues;
import dev.cipolla.crypto.Siv;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes and reads the DET cells of one encoding. */
final class EqualityCells {
  private static final byte[][] NO_HEADERS = {};

  private final Encoding encoding;
  private final @Nullable ShortValues block;
  private final Lazy<Siv> whole;
  private final Lazy<Siv> partial;

  EqualityCells(Secret dataKey, Encoding encoding, Codec codec) {
    this.encoding = encoding;
    Format format = encoding.format();
    int length = blockContent(encoding, codec);
    block =
        length < 0
            ? null
            : new ShortValues(format.derive(dataKey, "det/block", ShortValues.KEY), length);
    whole = new Lazy<>(() -> new Siv(format.derive(dataKey, "det", Siv.KEY)));
    partial = new Lazy<>(() -> new Siv(format.derive(dataKey, "det/partial", Siv.KEY)));
  }

  /** {@code value} is the most bytes that an encoded value takes. */
  static long width(Encoding encoding, Codec codec, long value) {
    int length = blockContent(encoding, codec);
    if (length >= 0) {
      return ShortValues.width(length);
    }
    return encoding.detHoldsValue() ? Siv.TAG + value : encoding.format().tagBytes;
  }

  /**
   * The bytes that go into a single block, or -1. A date starts with one that marks a partial date.
   */
  private static int blockContent(Encoding encoding, Codec codec) {
    int length = codec.width() + (encoding.type().kind().hasDate() ? 1 : 0);
    return encoding.format() != Format.ONE
            && encoding.detHoldsValue()
            && codec.width() >= 0
            && length <= ShortValues.LONGEST
        ? length
        : -1;
  }

  byte[] encrypt(byte[] equalityKey, boolean isPartialDate) {
    if (block != null) {
      return block.encrypt(
          encoding.type().kind().hasDate() ? marked(equalityKey, isPartialDate) : equalityKey);
    }
    Siv siv = (isPartialDate ? partial : whole).get();
    return encoding.detHoldsValue()
        ? siv.encrypt(equalityKey, NO_HEADERS)
        : Arrays.copyOf(siv.tag(equalityKey), encoding.format().tagBytes);
  }

  private static byte[] marked(byte[] date, boolean isPartial) {
    byte[] content = new byte[1 + date.length];
    content[0] = (byte) (isPartial ? 1 : 0);
    System.arraycopy(date, 0, content, 1, date.length);
    return content;
  }

  /** Null unless the cell authenticates as that kind of value. */
  byte @Nullable [] decrypt(byte[] cell, boolean isPartialDate) {
    if (block == null) {
      return (isPartialDate ? partial : whole).get().decrypt(cell, NO_HEADERS);
    }
    byte[] content = block.decrypt(cell);
    if (content == null || !encoding.type().kind().hasDate()) {
      return content;
    }
    return content[0] == (isPartialDate ? 1 : 0)
        ? Arrays.copyOfRange(content, 1, content.length)
        : null;
  }
}
