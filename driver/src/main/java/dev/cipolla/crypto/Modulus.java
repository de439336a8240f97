package dev.cipolla.crypto;

import java.math.BigInteger;

/**
 * Multiplication with Barrett's reduction. The JVM has machine code for multiplying big numbers but
 * not for dividing them, so this beats {@link BigInteger#mod}.
 */
final class Modulus {
  record Division(BigInteger quotient, BigInteger rest) {}

  private final BigInteger value;
  private final int factorBits;
  private final BigInteger reciprocal;

  /** Multiplies numbers as long as the modulus with others of at most {@code factorBits}. */
  Modulus(BigInteger value, int factorBits) {
    this.value = value;
    this.factorBits = factorBits;
    reciprocal = BigInteger.ONE.shiftLeft(value.bitLength() + factorBits).divide(value);
  }

  Modulus(BigInteger value) {
    this(value, value.bitLength());
  }

  BigInteger value() {
    return value;
  }

  /** Neither may be negative. */
  BigInteger multiply(BigInteger number, BigInteger factor) {
    return divide(number.multiply(factor)).rest();
  }

  Division divide(BigInteger product) {
    BigInteger quotient =
        product.shiftRight(value.bitLength() - 1).multiply(reciprocal).shiftRight(factorBits + 1);
    BigInteger rest = product.subtract(quotient.multiply(value));
    while (rest.compareTo(value) >= 0) {
      rest = rest.subtract(value);
      quotient = quotient.add(BigInteger.ONE);
    }
    return new Division(quotient, rest);
  }
}
