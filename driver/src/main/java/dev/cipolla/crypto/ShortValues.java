package dev.cipolla.crypto;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts values of one short length in a single block, after zeros by which damage shows: encode,
 * then encipher (Bellare and Rogaway, 2000). It reveals which values are equal, and no two collide.
 */
public final class ShortValues {
  public static final int KEY = 32;

  private static final int LEAST_ZEROS = 4;
  public static final int LONGEST = Aes.BLOCK - LEAST_ZEROS;

  private final int length;
  private final @Nullable Feistel narrow;
  private final ThreadLocal<Aes> forward;
  private final ThreadLocal<Aes> inverse;

  public ShortValues(Secret key, int length) {
    this.length = length;
    narrow = width(length) == Feistel.BLOCK ? new Feistel(key) : null;
    forward = ThreadLocal.withInitial(() -> new Aes(key.reveal(), 0, KEY));
    inverse = ThreadLocal.withInitial(() -> Aes.inverse(key.reveal()));
  }

  public static int width(int length) {
    return length + LEAST_ZEROS <= Feistel.BLOCK ? Feistel.BLOCK : Aes.BLOCK;
  }

  public byte[] encrypt(byte[] value) {
    if (narrow != null) {
      return Words.toBytes(narrow.encrypt(Words.toLong(value)), Feistel.BLOCK);
    }
    byte[] block = new byte[Aes.BLOCK];
    System.arraycopy(value, 0, block, Aes.BLOCK - length, length);
    byte[] cell = new byte[Aes.BLOCK];
    forward.get().encrypt(block, Aes.BLOCK, cell);
    return cell;
  }

  /** Null if authentication fails. */
  public byte @Nullable [] decrypt(byte[] cell) {
    if (cell.length != width(length)) {
      return null;
    }
    if (narrow != null) {
      long block = narrow.decrypt(Words.get(cell, 0));
      return block >>> (Byte.SIZE * length) == 0 ? Words.toBytes(block, length) : null;
    }
    byte[] block = new byte[Aes.BLOCK];
    inverse.get().encrypt(cell, Aes.BLOCK, block);
    int zeros = 0;
    for (int i = 0; i < Aes.BLOCK - length; i++) {
      zeros |= block[i];
    }
    return zeros == 0 ? Arrays.copyOfRange(block, Aes.BLOCK - length, Aes.BLOCK) : null;
  }
}
