package dev.cipolla.crypto;

/**
 * The order-revealing encryption of Chenette, Lewi, Weis and Wu (2016), with digits so wide that
 * ciphertexts compare bytewise. It reveals the order of any two numbers and the first bit in which
 * they differ, so a dense set of numbers is close to readable.
 */
public final class Ope {
  public static final int KEY = 96;
  public static final int MAX_BITS = 256;
  private static final int PART = 128;

  /** How a bit is stored. */
  public enum Digit {
    /** From 1 to 255, so that a lone zero byte sorts before every cell. */
    ONE_BYTE(1),
    TWO_BYTES(2);

    private final int bytes;

    Digit(int bytes) {
      this.bytes = bytes;
    }

    /** The length of a ciphertext. */
    public int width(int bits) {
      return bytes * bits;
    }
  }

  private final int bits;
  private final Digit digit;
  private final ThreadLocal<Engine> engines;

  public Ope(Secret key, int bits) {
    this(key, bits, Digit.ONE_BYTE);
  }

  public Ope(Secret key, int bits, Digit digit) {
    if (bits < 1 || bits > MAX_BITS) {
      throw new IllegalArgumentException("Order covers 1 to " + MAX_BITS + " bits");
    }
    this.bits = bits;
    this.digit = digit;
    engines = ThreadLocal.withInitial(() -> new Engine(key.reveal(), bits, digit));
  }

  /** Encrypts an unsigned big-endian number, in as few bytes as hold this cipher's bits. */
  public byte[] encrypt(byte[] number) {
    Engine engine = engines.get();
    byte[] cell = new byte[digit.width(bits)];
    int skipped = 8 * number.length - bits;
    long high = word(number, skipped);
    long low = word(number, skipped + 64);
    engine.digits(engine.ciphers[0], 0, 0, high, low, Math.min(bits, PART), cell, 0);
    if (bits > PART) {
      // A longer prefix takes two blocks, which a CBC-MAC under two further keys compresses.
      Words.put(engine.in, 0, high);
      Words.put(engine.in, 8, low);
      engine.ciphers[1].encrypt(engine.in, Aes.BLOCK, engine.out);
      engine.digits(
          engine.ciphers[2],
          Words.get(engine.out, 0),
          Words.get(engine.out, 8),
          word(number, skipped + PART),
          word(number, skipped + PART + 64),
          bits - PART,
          cell,
          digit.width(PART));
    }
    return cell;
  }

  /** The 64 bits from a position on, filled up with zeros. */
  private static long word(byte[] number, int position) {
    int first = position / 8;
    int shift = position % 8;
    long word = 0;
    for (int i = first; i < first + 8; i++) {
      word = word << 8 | byteAt(number, i);
    }
    return word << shift | byteAt(number, first + 8) >>> (8 - shift);
  }

  private static int byteAt(byte[] number, int index) {
    return index < number.length ? number[index] & 0xff : 0;
  }

  private static final class Engine {
    private final Aes[] ciphers;
    private final byte[] in;
    private final byte[] out;

    private final Digit digit;

    Engine(byte[] key, int bits, Digit digit) {
      this.digit = digit;
      ciphers = new Aes[bits > PART ? 3 : 1];
      for (int i = 0; i < ciphers.length; i++) {
        ciphers[i] = new Aes(key, 32 * i, 32);
      }
      in = new byte[Math.min(bits, PART) * Aes.BLOCK];
      out = new byte[in.length];
    }

    void digits(
        Aes aes, long maskHigh, long maskLow, long high, long low, int count, byte[] cell, int at) {
      // Block i holds the i earlier bits, a one, and zeros; so it names the position too.
      for (int i = 0; i < count; i++) {
        long one = Long.MIN_VALUE >>> i;
        Words.put(in, i * Aes.BLOCK, maskHigh ^ (i < 64 ? (high & -one) | one : high));
        Words.put(in, i * Aes.BLOCK + 8, maskLow ^ (i < 64 ? 0 : (low & -one) | one));
      }
      aes.encrypt(in, count * Aes.BLOCK, out);
      for (int i = 0; i < count; i++) {
        long bit = (i < 64 ? high : low) << i >>> 63;
        long random = Words.get(out, i * Aes.BLOCK) >>> 1;
        if (digit == Digit.ONE_BYTE) {
          cell[at + i] = (byte) (1 + random % 254 + bit);
        } else {
          long wide = random % 65535 + bit;
          cell[at + 2 * i] = (byte) (wide >>> 8);
          cell[at + 2 * i + 1] = (byte) wide;
        }
      }
    }
  }
}
