package dev.cipolla.crypto;

import org.jspecify.annotations.Nullable;

/**
 * A keyed permutation of 64 bits: the network of Luby and Rackoff (1988), with eight rounds and
 * AES-256 as the round function. It reveals which blocks are equal.
 */
public final class Feistel {
  public static final int KEY = 32;
  public static final int BLOCK = 8;

  private static final int ROUNDS = 8;
  private static final int REMEMBERED_BITS = 10;

  private record Pair(long plain, long cipher) {}

  private final ThreadLocal<Engine> engines;

  // Foreign keys repeat from row to row. Threads share these without a lock, as a pair is
  // immutable.
  private final @Nullable Pair[] byPlain = new Pair[1 << REMEMBERED_BITS];
  private final @Nullable Pair[] byCipher = new Pair[1 << REMEMBERED_BITS];

  public Feistel(Secret key) {
    engines = ThreadLocal.withInitial(() -> new Engine(new Aes(key.reveal(), 0, KEY)));
  }

  public long encrypt(long plain) {
    Pair known = byPlain[place(plain)];
    if (known != null && known.plain() == plain) {
      return known.cipher();
    }
    Engine engine = engines.get();
    int left = (int) (plain >>> Integer.SIZE);
    int right = (int) plain;
    for (int round = 0; round < ROUNDS; round += 2) {
      left ^= engine.mix(round, right);
      right ^= engine.mix(round + 1, left);
    }
    long cipher = join(left, right);
    byPlain[place(plain)] = new Pair(plain, cipher);
    return cipher;
  }

  public long decrypt(long cipher) {
    Pair known = byCipher[place(cipher)];
    if (known != null && known.cipher() == cipher) {
      return known.plain();
    }
    Engine engine = engines.get();
    int left = (int) (cipher >>> Integer.SIZE);
    int right = (int) cipher;
    for (int round = ROUNDS - 2; round >= 0; round -= 2) {
      right ^= engine.mix(round + 1, left);
      left ^= engine.mix(round, right);
    }
    long plain = join(left, right);
    byCipher[place(cipher)] = new Pair(plain, cipher);
    return plain;
  }

  private static long join(int left, int right) {
    return (long) left << Integer.SIZE | Integer.toUnsignedLong(right);
  }

  private static int place(long block) {
    return (int) (block * 0x9E3779B97F4A7C15L >>> (Long.SIZE - REMEMBERED_BITS));
  }

  private static final class Engine {
    private final Aes aes;
    private final byte[] in = new byte[Aes.BLOCK];
    private final byte[] out = new byte[Aes.BLOCK];

    Engine(Aes aes) {
      this.aes = aes;
    }

    int mix(int round, int half) {
      Words.put(in, 0, join(round, half));
      aes.encrypt(in, Aes.BLOCK, out);
      return (int) (Words.get(out, 0) >>> Integer.SIZE);
    }
  }
}
