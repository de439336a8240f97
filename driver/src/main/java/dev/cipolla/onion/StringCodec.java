package dev.cipolla.onion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cipolla.value.Collation;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Text in UTF-8, and bytes, padded as in PKCS #7 so that only a rough length shows. */
final class StringCodec implements Codec {
  private static final int BUCKET = 16;
  private static final int ORDER_PREFIX = 16;

  private final boolean binary;
  private final @Nullable Collation collation;

  StringCodec(SqlType type, @Nullable Collation collation) {
    binary = type.kind() == Kind.VARBINARY;
    this.collation = collation;
  }

  /** The most bytes that a value of the column takes once it is encoded. */
  static long maxWidth(SqlType column) {
    String collation = String.valueOf(column.collation());
    long length = Math.min(column.length(), Encoding.MAX_WIDTH);
    boolean narrow = collation.matches("(utf8mb3|utf8|latin1)_.*");
    long bytes =
        switch (column.kind()) {
          case CHAR, VARCHAR -> length * (narrow ? 3 : 4);
          case TEXT -> length * (collation.startsWith("utf8") ? 1 : 3);
          case SET -> String.join(",", column.members()).getBytes(UTF_8).length;
          case JSON -> Encoding.MAX_WIDTH;
          default -> length;
        };
    return padded(bytes);
  }

  private static long padded(long length) {
    return (length / BUCKET + 1) * BUCKET;
  }

  @Override
  public int width() {
    return -1;
  }

  @Override
  public int orderBits() {
    return 8 * ORDER_PREFIX;
  }

  @Override
  public byte[] encode(Object value) {
    byte[] bytes = binary ? (byte[]) value : ((String) value).getBytes(UTF_8);
    byte[] padded = Arrays.copyOf(bytes, (int) padded(bytes.length));
    Arrays.fill(padded, bytes.length, padded.length, (byte) (padded.length - bytes.length));
    return padded;
  }

  @Override
  public Object decode(byte[] bytes) {
    int length = bytes.length - bytes[bytes.length - 1];
    return binary ? Arrays.copyOf(bytes, length) : new String(bytes, 0, length, UTF_8);
  }

  @Override
  public byte[] equalityKey(Object value) {
    return binary ? encode(value) : requireNonNull(collation).equalityKey((String) value);
  }

  @Override
  public byte[] orderKey(Object value) {
    return binary
        ? Arrays.copyOf((byte[]) value, ORDER_PREFIX)
        : requireNonNull(collation).sortPrefix((String) value, ORDER_PREFIX);
  }
}
