package dev.cipolla.crypto;

import org.jspecify.annotations.Nullable;

/**
 * AES-SIV (RFC 5297). With a nonce it reveals only the length of a message. Without one it also
 * reveals which messages are equal.
 */
public final class Siv {
  public static final int KEY = 64;
  public static final int TAG = 16;

  private final ThreadLocal<Engine> engines;

  private final int nonce;

  /** With nonces of 12 bytes. */
  public Siv(Secret key) {
    this(key, 12);
  }

  public Siv(Secret key, int nonceBytes) {
    nonce = nonceBytes;
    engines = ThreadLocal.withInitial(() -> new Engine(key.reveal()));
  }

  /** Gives the tag and then the ciphertext. */
  public byte[] encrypt(byte[] message, byte[]... associated) {
    Engine engine = engines.get();
    engine.start(associated);
    return engine.encrypt(message, new byte[TAG + message.length], 0);
  }

  /** Null if authentication fails. */
  public byte @Nullable [] decrypt(byte[] stored, byte[]... associated) {
    Engine engine = engines.get();
    engine.start(associated);
    return engine.decrypt(stored, 0);
  }

  /** Gives a fresh nonce, the tag and then the ciphertext. The nonce is the last header. */
  public byte[] encryptRandomised(byte[] message, byte[]... associated) {
    byte[] stored = new byte[nonce + TAG + message.length];
    Randomness.nonce(stored, nonce);
    Engine engine = engines.get();
    engine.start(associated);
    engine.mac.associate(stored, nonce);
    return engine.encrypt(message, stored, nonce);
  }

  /** Null if authentication fails. */
  public byte @Nullable [] decryptRandomised(byte[] stored, byte[]... associated) {
    if (stored.length < nonce) {
      return null;
    }
    Engine engine = engines.get();
    engine.start(associated);
    engine.mac.associate(stored, nonce);
    return engine.decrypt(stored, nonce);
  }

  /** The tag alone: a pseudorandom function of the message. */
  public byte[] tag(byte[] message) {
    Engine engine = engines.get();
    engine.mac.start();
    byte[] tag = new byte[TAG];
    engine.writeTag(message, tag, 0);
    return tag;
  }

  private static final class Engine {
    private final Cmac mac;
    private final Aes aes;
    private final byte[] counters = new byte[32 * Aes.BLOCK];
    private final byte[] stream = new byte[counters.length];

    Engine(byte[] key) {
      int half = key.length / 2;
      mac = new Cmac(new Aes(key, 0, half));
      aes = new Aes(key, half, half);
    }

    void start(byte[][] associated) {
      mac.start();
      for (byte[] data : associated) {
        mac.associate(data, data.length);
      }
    }

    void writeTag(byte[] message, byte[] out, int at) {
      mac.finish(message);
      Words.put(out, at, mac.high);
      Words.put(out, at + 8, mac.low);
    }

    byte[] encrypt(byte[] message, byte[] stored, int tagAt) {
      writeTag(message, stored, tagAt);
      counterMode(mac.high, mac.low, message, 0, stored, tagAt + TAG);
      return stored;
    }

    byte @Nullable [] decrypt(byte[] stored, int tagAt) {
      if (stored.length < tagAt + TAG) {
        return null;
      }
      long high = Words.get(stored, tagAt);
      long low = Words.get(stored, tagAt + 8);
      byte[] message = new byte[stored.length - tagAt - TAG];
      counterMode(high, low, stored, tagAt + TAG, message, 0);
      mac.finish(message);
      return ((mac.high ^ high) | (mac.low ^ low)) == 0 ? message : null;
    }

    private void counterMode(long high, long low, byte[] in, int from, byte[] out, int to) {
      // The RFC clears these two bits so that the counter never carries.
      long counter = low & 0x7fffffff7fffffffL;
      while (from < in.length) {
        int length = Math.min(in.length - from, stream.length);
        int filled = 0;
        for (; filled < length; filled += Aes.BLOCK) {
          Words.put(counters, filled, high);
          Words.put(counters, filled + 8, counter++);
        }
        aes.encrypt(counters, filled, stream);
        int i = 0;
        for (; i + 8 <= length; i += 8) {
          Words.put(out, to + i, Words.get(in, from + i) ^ Words.get(stream, i));
        }
        for (; i < length; i++) {
          out[to + i] = (byte) (in[from + i] ^ stream[i]);
        }
        from += length;
        to += length;
      }
    }
  }
}
