package dev.cipolla.onion;

import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decimals that each keep their scale, in a last byte that has no part in comparisons. */
final class OwnScaleCodec implements Codec {
  private final Codec number = new FloatingDecimalCodec();

  @Override
  public int width() {
    return number.width() + 1;
  }

  @Override
  public int orderBits() {
    return number.orderBits();
  }

  @Override
  public byte @Nullable [] orderKey(Object value) {
    return number.encode(value);
  }

  @Override
  public byte @Nullable [] encode(Object value) {
    BigDecimal decimal = NumberCodec.decimal(value);
    byte[] key = SqlType.fitsOwnScale(decimal) ? orderKey(value) : null;
    if (key == null) {
      return null;
    }
    byte[] bytes = Arrays.copyOf(key, width());
    bytes[key.length] = (byte) Math.max(0, decimal.scale());
    return bytes;
  }

  @Override
  public Object decode(byte[] bytes) {
    return ((BigDecimal) number.decode(Arrays.copyOf(bytes, number.width())))
        .setScale(bytes[number.width()]);
  }

  @Override
  public Position below(Object constant) {
    return number.below(constant);
  }
}
