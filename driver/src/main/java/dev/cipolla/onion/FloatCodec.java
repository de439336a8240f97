package dev.cipolla.onion;

import dev.cipolla.crypto.Words;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import org.jspecify.annotations.Nullable;

/** IEEE 754 numbers, with their bits flipped so that they sort as unsigned integers. */
final class FloatCodec implements Codec {
  private final boolean single;

  FloatCodec(SqlType type) {
    single = type.kind() == Kind.FLOAT;
  }

  @Override
  public int width() {
    return single ? Float.BYTES : Double.BYTES;
  }

  @Override
  public int orderBits() {
    return 8 * width();
  }

  @Override
  public byte @Nullable [] encode(Object value) {
    double number = ((Number) value).doubleValue();
    if (!single) {
      long bits = Double.doubleToLongBits(number);
      return Words.toBytes(bits ^ (bits >> 63 | Long.MIN_VALUE), Double.BYTES);
    }
    if (Double.compare((float) number, number) != 0) {
      return null;
    }
    int bits = Float.floatToIntBits((float) number);
    return Words.toBytes(bits ^ (bits >> 31 | Integer.MIN_VALUE), Float.BYTES);
  }

  @Override
  public Object decode(byte[] bytes) {
    long key = Words.toLong(bytes);
    return single
        ? (double) Float.intBitsToFloat((int) key ^ (~(int) key >> 31 | Integer.MIN_VALUE))
        : Double.longBitsToDouble(key ^ (~key >> 63 | Long.MIN_VALUE));
  }

  @Override
  public byte @Nullable [] orderKey(Object value) {
    // Adding zero turns -0 into 0, which it equals.
    return encode(((Number) value).doubleValue() + 0.0);
  }

  @Override
  public Position below(Object constant) {
    double number = ((Number) constant).doubleValue();
    float nearest = (float) number;
    return new Position.After((double) (nearest > number ? Math.nextDown(nearest) : nearest));
  }
}
