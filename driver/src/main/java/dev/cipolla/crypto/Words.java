package dev.cipolla.crypto;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;

/** Big-endian numbers in byte arrays. */
public final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Words() {}

  static long get(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  static void put(byte[] bytes, int offset, long word) {
    LONGS.set(bytes, offset, word);
  }

  /** Reads up to eight bytes as an unsigned number. */
  public static long toLong(byte[] bytes) {
    long word = 0;
    for (byte b : bytes) {
      word = word << 8 | (b & 0xff);
    }
    return word;
  }

  /** The lowest {@code width} bytes of a word. */
  public static byte[] toBytes(long word, int width) {
    byte[] bytes = new byte[width];
    for (int i = width - 1; i >= 0; i--, word >>>= 8) {
      bytes[i] = (byte) word;
    }
    return bytes;
  }

  /** The lowest {@code width} bytes of a number that is not negative. */
  public static byte[] toBytes(BigInteger number, int width) {
    byte[] minimal = number.toByteArray();
    int length = Math.min(minimal.length, width);
    byte[] bytes = new byte[width];
    System.arraycopy(minimal, minimal.length - length, bytes, width - length, length);
    return bytes;
  }
}
