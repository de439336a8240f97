package dev.cipolla.onion;

import java.nio.ByteBuffer;
import java.util.UUID;

/** A UUID as its 16 bytes, which also give its order. */
final class UuidCodec implements Codec {
  @Override
  public int width() {
    return 2 * Long.BYTES;
  }

  @Override
  public int orderBits() {
    return 2 * Long.SIZE;
  }

  @Override
  public byte[] encode(Object value) {
    UUID uuid = (UUID) value;
    return ByteBuffer.allocate(width())
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .array();
  }

  @Override
  public Object decode(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong());
  }
}
