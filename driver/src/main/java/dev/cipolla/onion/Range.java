package dev.cipolla.onion;

import dev.cipolla.crypto.Words;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Whole numbers between two bounds, each stored as its distance from the lower bound. */
final class Range {
  private final BigInteger min;
  private final BigInteger max;
  private final int bits;
  private final boolean small;
  private final long smallMin;
  private final long smallMax;

  Range(BigInteger min, BigInteger max) {
    this.min = min;
    this.max = max;
    bits = Math.max(1, max.subtract(min).bitLength());
    small = min.bitLength() < Long.SIZE && max.bitLength() < Long.SIZE;
    smallMin = min.longValue();
    smallMax = max.longValue();
  }

  Range(long min, long max) {
    this(BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  BigInteger min() {
    return min;
  }

  BigInteger max() {
    return max;
  }

  int bits() {
    return bits;
  }

  int width() {
    return (bits + 7) / 8;
  }

  /** True if every number fits a long. */
  boolean isSmall() {
    return small;
  }

  byte @Nullable [] encode(long number) {
    if (!small) {
      return encode(BigInteger.valueOf(number));
    }
    return number < smallMin || number > smallMax
        ? null
        : Words.toBytes(number - smallMin, width());
  }

  byte @Nullable [] encode(BigInteger number) {
    if (number.compareTo(min) < 0 || number.compareTo(max) > 0) {
      return null;
    }
    return Words.toBytes(number.subtract(min), width());
  }

  long decodeSmall(byte[] bytes) {
    return Words.toLong(bytes) + smallMin;
  }

  BigInteger decode(byte[] bytes) {
    return new BigInteger(1, bytes).add(min);
  }
}
