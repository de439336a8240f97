package dev.cipolla.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts rows and adds up their hashes, so that their order does not matter. It is never stored.
 */
final class Checksum {
  private long rows;
  private long sum;

  void add(List<@Nullable Object[]> chunk) {
    MessageDigest digest = sha256();
    ByteBuffer word = ByteBuffer.allocate(1 + Long.BYTES);
    long hashes = 0;
    for (@Nullable Object[] row : chunk) {
      for (Object value : row) {
        if (value == null) {
          digest.update((byte) 0);
        } else if (value instanceof Long number) {
          digest.update(word.put(0, (byte) 1).putLong(1, number).array());
        } else {
          byte[] bytes = bytes(value);
          digest.update(word.put(0, (byte) 2).putLong(1, bytes.length).array());
          digest.update(bytes);
        }
      }
      hashes += ByteBuffer.wrap(digest.digest()).getLong();
    }
    synchronized (this) {
      rows += chunk.size();
      sum += hashes;
    }
  }

  synchronized long rows() {
    return rows;
  }

  synchronized boolean matches(Checksum other) {
    return rows == other.rows && sum == other.sum;
  }

  private static byte[] bytes(Object value) {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    if (value instanceof Object[] array) {
      return Arrays.deepToString(array).getBytes(UTF_8);
    }
    Object canonical = value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
    return canonical.toString().getBytes(UTF_8);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
