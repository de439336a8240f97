package dev.cipolla.crypto;

/**
 * S2V of RFC 5297 over AES-CMAC, for one thread. A result is left in {@link #high} and {@link
 * #low}, so that nothing is allocated.
 */
final class Cmac {
  long high;
  long low;

  private final Aes aes;
  private final byte[] in = new byte[Aes.BLOCK];
  private final byte[] out = new byte[Aes.BLOCK];
  private final byte[] tail = new byte[2 * Aes.BLOCK];
  private final long wholeHigh;
  private final long wholeLow;
  private final long paddedHigh;
  private final long paddedLow;
  private final long startHigh;
  private final long startLow;

  Cmac(Aes aes) {
    this.aes = aes;
    absorb(0, 0);
    wholeHigh = doubledHigh(high, low);
    wholeLow = doubledLow(high, low);
    paddedHigh = doubledHigh(wholeHigh, wholeLow);
    paddedLow = doubledLow(wholeHigh, wholeLow);
    mac(new byte[Aes.BLOCK], Aes.BLOCK, 0, 0);
    startHigh = high;
    startLow = low;
  }

  /** Begins a vector of strings. */
  void start() {
    high = startHigh;
    low = startLow;
  }

  /** Adds a string that is not the last. */
  void associate(byte[] data, int length) {
    long sumHigh = doubledHigh(high, low);
    long sumLow = doubledLow(high, low);
    mac(data, length, 0, 0);
    high ^= sumHigh;
    low ^= sumLow;
  }

  /** Adds the last string. */
  void finish(byte[] data) {
    if (data.length >= Aes.BLOCK) {
      mac(data, data.length, high, low);
      return;
    }
    long sumHigh = doubledHigh(high, low);
    long sumLow = doubledLow(high, low);
    loadTail(data, 0, data.length);
    high = sumHigh;
    low = sumLow;
    absorb(Words.get(tail, 0) ^ wholeHigh, Words.get(tail, 8) ^ wholeLow);
  }

  /** The CMAC of data whose last 16 bytes are first combined with a mask, if it has that many. */
  private void mac(byte[] data, int length, long maskHigh, long maskLow) {
    high = 0;
    low = 0;
    int at = 0;
    for (; length - at >= 2 * Aes.BLOCK; at += Aes.BLOCK) {
      absorb(Words.get(data, at), Words.get(data, at + 8));
    }
    int rest = length - at;
    if (rest == Aes.BLOCK) {
      absorb(
          Words.get(data, at) ^ maskHigh ^ wholeHigh, Words.get(data, at + 8) ^ maskLow ^ wholeLow);
      return;
    }
    loadTail(data, at, rest);
    int last = 0;
    if (rest > Aes.BLOCK) {
      Words.put(tail, rest - 16, Words.get(tail, rest - 16) ^ maskHigh);
      Words.put(tail, rest - 8, Words.get(tail, rest - 8) ^ maskLow);
      absorb(Words.get(tail, 0), Words.get(tail, 8));
      last = Aes.BLOCK;
    }
    absorb(Words.get(tail, last) ^ paddedHigh, Words.get(tail, last + 8) ^ paddedLow);
  }

  private void loadTail(byte[] data, int offset, int length) {
    for (int i = 0; i < tail.length; i += 8) {
      Words.put(tail, i, 0);
    }
    System.arraycopy(data, offset, tail, 0, length);
    tail[length] = (byte) 0x80;
  }

  private void absorb(long blockHigh, long blockLow) {
    Words.put(in, 0, high ^ blockHigh);
    Words.put(in, 8, low ^ blockLow);
    aes.encrypt(in, Aes.BLOCK, out);
    high = Words.get(out, 0);
    low = Words.get(out, 8);
  }

  private static long doubledHigh(long high, long low) {
    return high << 1 | low >>> 63;
  }

  private static long doubledLow(long high, long low) {
    return low << 1 ^ (high >> 63 & 0x87);
  }
}
