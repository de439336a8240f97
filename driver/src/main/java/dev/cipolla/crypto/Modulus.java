package dev.cipolla.crypto;

import java.math.BigInteger;

/**
 * Multiplication with Barrett's reduction. The JVM has machine code for multiplying big numbers but
 * not for dividing them, so this beats {@link BigInteger#mod}.
 */
final class Modulus {
  private final BigInteger value;
  private final int bits;
  private final BigInteger reciprocal;

  Modulus(BigInteger value) {
    this.value = value;
    bits = value.bitLength();
    reciprocal = BigInteger.ONE.shiftLeft(2 * bits).divide(value);
  }

  BigInteger value() {
    return value;
  }

  /** Neither factor may be negative or longer than the modulus. */
  BigInteger multiply(BigInteger left, BigInteger right) {
    BigInteger product = left.multiply(right);
    BigInteger quotient = product.shiftRight(bits - 1).multiply(reciprocal).shiftRight(bits + 1);
    BigInteger rest = product.subtract(quotient.multiply(value));
    while (rest.compareTo(value) >= 0) {
      rest = rest.subtract(value);
    }
    return rest;
  }
}
