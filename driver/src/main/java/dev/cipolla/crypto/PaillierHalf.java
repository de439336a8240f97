package dev.cipolla.crypto;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;

/**
 * Encrypts modulo one prime's square, from a table of the base's powers with a row for each byte of
 * the exponent. A power is kept as a(1 + tp) with a and t below p. The a's are then multiplied,
 * which at half the length costs under half as much, and the t's are merely added.
 */
final class PaillierHalf {
  private record Power(BigInteger a, BigInteger t) {}

  private final BigInteger p;
  private final BigInteger alpha;
  private final Modulus square;
  private final Power[][] powers = new Power[PaillierPrime.ALPHA_BITS / 8][256];

  PaillierHalf(PaillierPrime prime) {
    p = prime.p();
    alpha = prime.alpha();
    square = new Modulus(p.pow(2), p.bitLength());
    Modulus modP = new Modulus(p);
    Modulus.Division digits = modP.divide(prime.base());
    BigInteger baseInverse = digits.rest().modInverse(p);
    Power base = new Power(digits.rest(), modP.multiply(digits.quotient(), baseInverse));
    for (int row = powers.length - 1; row >= 0; row--) {
      Power power = new Power(ONE, ZERO);
      BigInteger inverse = ONE;
      for (int digit = 0; digit < 256; digit++) {
        powers[row][digit] = power;
        // The product of two a's is rest + quotient * p, which is rest * (1 + quotient / rest * p).
        Modulus.Division product = modP.divide(power.a().multiply(base.a()));
        inverse = modP.multiply(inverse, baseInverse);
        BigInteger carry = modP.multiply(product.quotient(), inverse);
        power = new Power(product.rest(), modP.divide(power.t().add(base.t()).add(carry)).rest());
      }
      base = power;
      baseInverse = inverse;
    }
  }

  BigInteger square() {
    return square.value();
  }

  /** Gives 1 + tp times the base to a fresh exponent, which is uniform below alpha. */
  BigInteger encrypt(BigInteger t) {
    BigInteger exponent =
        new BigInteger(2 * PaillierPrime.ALPHA_BITS, Randomness.SOURCE).mod(alpha);
    byte[] digits = Words.toBytes(exponent, powers.length);
    BigInteger sum = t;
    for (int row = 0; row < powers.length; row++) {
      sum = sum.add(powers[row][digits[row] & 0xff].t());
    }
    BigInteger product = sum.mod(p).multiply(p).add(ONE);
    for (int row = 0; row < powers.length; row++) {
      product = square.multiply(product, powers[row][digits[row] & 0xff].a());
    }
    return product;
  }
}
