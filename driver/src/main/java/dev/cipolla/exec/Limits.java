package dev.cipolla.exec;

import dev.cipolla.error.Errors;
import dev.cipolla.value.Collation;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement may hold in the driver's memory.
 *
 * @param rows for each of its steps
 * @param bytes for all of them together, as {@link #sizeOf} estimates them
 */
public record Limits(long rows, long bytes) {
  public static final Limits DEFAULT = new Limits(1_000_000, Runtime.getRuntime().maxMemory() / 3);

  private static final String NARROW =
      "Narrow the statement, let the policy reveal more (see 'cipolla explain'), or raise ";

  /** Refuses to go on past a limit. */
  public void check(long heldRows, long heldBytes) throws SQLException {
    if (heldRows > rows) {
      throw Errors.limit(
          "to hold this many rows in memory", rows, NARROW + "cipolla.maxLocalRows.");
    }
    if (heldBytes > bytes) {
      throw Errors.limit(
          "to hold this many bytes in memory",
          bytes,
          NARROW + "cipolla.maxLocalBytes, which by default is a third of the heap (-Xmx).");
    }
  }

  /** About how much of the heap a value, a key, or an array or list of them takes. */
  public static long sizeOf(@Nullable Object value) {
    if (value == null) {
      return 0;
    } else if (value instanceof Long || value instanceof Double) {
      return 24;
    } else if (value instanceof String text) {
      return 48 + (isLatin1(text) ? 1L : 2L) * text.length();
    } else if (value instanceof byte[] bytes) {
      return 24L + bytes.length;
    } else if (value instanceof Object[] values) {
      long size = 24 + 4L * values.length;
      for (Object member : values) {
        size += sizeOf(member);
      }
      return size;
    } else if (value instanceof List<?> values) {
      return 24 + sizeOf(values.toArray());
    } else if (value instanceof BigDecimal number) {
      return number.precision() > 18 ? 128 : 48;
    } else if (value instanceof ByteBuffer bytes) {
      return 80L + bytes.capacity();
    }
    return value instanceof Collation.Weights key ? 32 + sizeOf(key.weights()) : 72;
  }

  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xff) {
        return false;
      }
    }
    return true;
  }
}
