package dev.cipolla.studies.paillier;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;

/** Numbers modulo one modulus. Products use Barrett's reduction, as the driver's do. */
record Ring(BigInteger modulus, BigInteger reciprocal) {
  Ring(BigInteger modulus) {
    this(modulus, ONE.shiftLeft(2 * modulus.bitLength()).divide(modulus));
  }

  /** Both factors are below the modulus. */
  BigInteger times(BigInteger a, BigInteger b) {
    int bits = modulus.bitLength();
    BigInteger rest = a.multiply(b);
    rest =
        rest.subtract(
            rest.shiftRight(bits - 1).multiply(reciprocal).shiftRight(bits + 1).multiply(modulus));
    while (rest.compareTo(modulus) >= 0) {
      rest = rest.subtract(modulus);
    }
    return rest;
  }

  BigInteger power(BigInteger base, BigInteger exponent) {
    return base.modPow(exponent, modulus);
  }
}
