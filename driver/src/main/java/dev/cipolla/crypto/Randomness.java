package dev.cipolla.crypto;

import java.security.SecureRandom;

/** Random bytes: keys from the platform, nonces from a generator per thread that takes no lock. */
public final class Randomness {
  static final SecureRandom SOURCE = new SecureRandom();
  private static final ThreadLocal<Keystream> NONCES = ThreadLocal.withInitial(Keystream::new);

  private Randomness() {}

  public static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    SOURCE.nextBytes(bytes);
    return bytes;
  }

  /** Fills the start of an array with at most one block of unpredictable bytes. */
  static void nonce(byte[] out, int length) {
    NONCES.get().next(out, length);
  }

  /** AES-256 in counter mode under a random key. */
  private static final class Keystream {
    private final Aes aes = new Aes(bytes(32), 0, 32);
    private final byte[] counters = new byte[32 * Aes.BLOCK];
    private final byte[] stream = new byte[counters.length];
    private int used = stream.length;
    private long counter;

    void next(byte[] out, int length) {
      if (used + length > stream.length) {
        for (int i = 0; i < counters.length; i += Aes.BLOCK) {
          Words.put(counters, i, counter++);
        }
        aes.encrypt(counters, counters.length, stream);
        used = 0;
      }
      System.arraycopy(stream, used, out, 0, length);
      used += length;
    }
  }
}
