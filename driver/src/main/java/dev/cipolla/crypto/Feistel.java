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
  private static final int REMEMBERED_BITS = 8;

  private final ThreadLocal<Engine> engines;

  public Feistel(Secret key) {
    engines = ThreadLocal.withInitial(() -> new Engine(new Aes(key.reveal(), 0, KEY)));
  }

  public long encrypt(long plain) {

    Engine engine = engines.get();
    int left = (int) (plain >>> Integer.SIZE);
    int right = (int) plain;
    for (int round = 0; round < ROUNDS; round += 2) {
      left ^= engine.mix(round, right);
      right ^= engine.mix(round + 1, left);
    }
    return join(left, right);
  }

  public long decrypt(long cipher) {
    Engine engine = engines.get();
    long[] remembered = engine.remembered();
    int place = 2 * (int) (cipher >>> (Long.SIZE - REMEMBERED_BITS));
    // An unused place holds zeros.
    if (remembered[place] == cipher && cipher != 0) {
      return remembered[place + 1];
    }
    int left = (int) (cipher >>> Integer.SIZE);
    int right = (int) cipher;
    for (int round = ROUNDS - 2; round >= 0; round -= 2) {
      right ^= engine.mix(round + 1, left);
      left ^= engine.mix(round, right);
    }
    remembered[place] = cipher;
    remembered[place + 1] = join(left, right);
    return remembered[place + 1];
  }

  private static long join(int left, int right) {
    return (long) left << Integer.SIZE | Integer.toUnsignedLong(right);
  }

  private static final class Engine {
    private final Aes aes;
    private final byte[] in = new byte[Aes.BLOCK];
    private final byte[] out = new byte[Aes.BLOCK];

    private long @Nullable [] remembered;

    Engine(Aes aes) {
      this.aes = aes;
    }

    /** Recent blocks, each before its plaintext. Foreign keys repeat from row to row. */
    long[] remembered() {
      if (remembered == null) {
        remembered = new long[2 << REMEMBERED_BITS];
      }
      return remembered;
    }

    int mix(int round, int half) {
      Words.put(in, 0, join(round, half));
      aes.encrypt(in, Aes.BLOCK, out);
      return (int) (Words.get(out, 0) >>> Integer.SIZE);
    }
  }
}
