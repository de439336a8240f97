package dev.cipolla.crypto;

/**
 * A keyed Bloom filter of trigrams, with 256 bits and two hashes. It reveals which texts are equal
 * or similar, and roughly how long they are.
 */
public final class Bloom {
  public static final int KEY = 32;
  public static final int WIDTH = 32;
  private static final int BATCH = 64;

  private final ThreadLocal<Engine> engines;

  public Bloom(Secret key) {
    engines = ThreadLocal.withInitial(() -> new Engine(new Aes(key.reveal(), 0, KEY)));
  }

  /** Sets the bits of every three neighbours among the first {@code count} symbols. */
  public void add(int[] symbols, int count, byte[] filter) {
    Engine engine = engines.get();
    for (int first = 0; first < count - 2; first += BATCH) {
      int trigrams = Math.min(BATCH, count - 2 - first);
      for (int i = 0; i < trigrams; i++) {
        int at = first + i;
        long pair = (long) symbols[at] << 32 | Integer.toUnsignedLong(symbols[at + 1]);
        Words.put(engine.in, i * Aes.BLOCK, pair);
        Words.put(engine.in, i * Aes.BLOCK + 8, (long) symbols[at + 2] << 32);
      }
      engine.aes.encrypt(engine.in, trigrams * Aes.BLOCK, engine.out);
      for (int i = 0; i < trigrams; i++) {
        set(filter, engine.out[i * Aes.BLOCK] & 0xff);
        set(filter, engine.out[i * Aes.BLOCK + 1] & 0xff);
      }
    }
  }

  private static void set(byte[] filter, int bit) {
    filter[bit / 8] |= (byte) (1 << (bit % 8));
  }

  private static final class Engine {
    private final Aes aes;
    private final byte[] in = new byte[BATCH * Aes.BLOCK];
    private final byte[] out = new byte[in.length];

    Engine(Aes aes) {
      this.aes = aes;
    }
  }
}
