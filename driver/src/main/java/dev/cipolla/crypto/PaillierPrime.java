package dev.cipolla.crypto;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * Half of a Paillier key.
 *
 * @param p a prime factor of the modulus
 * @param alpha a secret prime that divides p - 1
 * @param base an element of order alpha modulo p²
 */
record PaillierPrime(BigInteger p, BigInteger alpha, BigInteger base) {
  private static final int BITS = 1536;
  static final int ALPHA_BITS = 256;
  private static final int CERTAINTY = 128;
  private static final int CANDIDATES = 4096;
  private static final int SIEVE_LIMIT = 1 << 16;
  static final int BYTES = (3 * BITS + ALPHA_BITS) / 8;

  static PaillierPrime generate() {
    BigInteger alpha = new BigInteger(ALPHA_BITS, CERTAINTY, Randomness.SOURCE);
    BigInteger p = primeOfForm(alpha.shiftLeft(1));
    BigInteger exponent = p.multiply(p.subtract(ONE)).divide(alpha);
    BigInteger base = ONE;
    while (base.compareTo(ONE) <= 0) {
      base = new BigInteger(BITS - 1, Randomness.SOURCE).modPow(exponent, p.pow(2));
    }
    return new PaillierPrime(p, alpha, base);
  }

  static PaillierPrime read(ByteBuffer in) {
    return new PaillierPrime(read(in, BITS), read(in, ALPHA_BITS), read(in, 2 * BITS));
  }

  void write(ByteBuffer out) {
    out.put(Words.toBytes(p, BITS / 8));
    out.put(Words.toBytes(alpha, ALPHA_BITS / 8));
    out.put(Words.toBytes(base, 2 * BITS / 8));
  }

  private static BigInteger read(ByteBuffer in, int bits) {
    byte[] bytes = new byte[bits / 8];
    in.get(bytes);
    return new BigInteger(1, bytes);
  }

  /** A random prime that is one more than a multiple of the step. */
  private static BigInteger primeOfForm(BigInteger step) {
    while (true) {
      // Two leading ones make the product of two such primes full length.
      BigInteger random = new BigInteger(BITS, Randomness.SOURCE).setBit(BITS - 1).setBit(BITS - 2);
      BigInteger start = random.subtract(random.mod(step)).add(step).add(ONE);
      BitSet composite = sieve(start, step);
      for (int i = composite.nextClearBit(0); i < CANDIDATES; i = composite.nextClearBit(i + 1)) {
        BigInteger candidate = start.add(step.multiply(BigInteger.valueOf(i)));
        if (candidate.bitLength() == BITS && candidate.isProbablePrime(CERTAINTY)) {
          return candidate;
        }
      }
    }
  }

  /** Marks each i for which start + i * step has a small factor. */
  private static BitSet sieve(BigInteger start, BigInteger step) {
    BitSet composite = new BitSet(CANDIDATES);
    BitSet crossedOut = new BitSet(SIEVE_LIMIT);
    for (int small = 3; small < SIEVE_LIMIT; small += 2) {
      if (!crossedOut.get(small)) {
        for (int multiple = 3 * small; multiple < SIEVE_LIMIT; multiple += 2 * small) {
          crossedOut.set(multiple);
        }
        BigInteger prime = BigInteger.valueOf(small);
        BigInteger first = start.negate().mod(prime).multiply(step.mod(prime).modInverse(prime));
        for (int i = first.mod(prime).intValue(); i < CANDIDATES; i += small) {
          composite.set(i);
        }
      }
    }
    return composite;
  }

  @Override
  public String toString() {
    return "PaillierPrime";
  }
}
