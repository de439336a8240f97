package dev.cipolla.studies.paillier;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A key of Paillier's scheme 1 or 3, with the parameter sizes of Jost and others. */
final class PaillierKey {
  static final SecureRandom RANDOM = new SecureRandom();

  private static final int CERTAINTY = 64;

  /**
   * One prime's share of the key.
   *
   * @param ring modulo the prime's square
   * @param order of the noise in that ring: p - 1 in scheme 1, and a small prime α in scheme 3
   * @param g the generator in that ring
   */
  record Half(BigInteger prime, Ring ring, BigInteger order, BigInteger g) {}

  private final int scheme;
  private final List<Half> halves;
  private final BigInteger n;
  private final Ring ring;
  private final BigInteger crtFactor;
  private final BigInteger g;
  private final BigInteger order;
  private final BigInteger decryptionFactor;

  PaillierKey(int scheme, int bits) {
    this.scheme = scheme;
    halves =
        IntStream.range(0, 2)
            .parallel()
            .mapToObj(
                i -> scheme == 1 ? plainHalf(bits / 2) : subgroupHalf(bits / 2, alphaBits(bits)))
            .toList();
    Half p = halves.get(0);
    Half q = halves.get(1);
    n = p.prime.multiply(q.prime);
    ring = new Ring(n.pow(2));
    crtFactor = q.ring.modulus().modInverse(p.ring.modulus());
    g = join(p.g, q.g);
    order = p.order.multiply(q.order).divide(p.order.gcd(q.order));
    decryptionFactor = logarithm(g).modInverse(n);
  }

  /** The length of each of scheme 3's two primes α, as OpenSSL's DSA keys gave it. */
  static int alphaBits(int keyBits) {
    return keyBits >= 4096 ? 256 : 160;
  }

  int scheme() {
    return scheme;
  }

  List<Half> halves() {
    return halves;
  }

  BigInteger n() {
    return n;
  }

  /** Modulo n². */
  Ring ring() {
    return ring;
  }

  BigInteger g() {
    return g;
  }

  /** λ in scheme 1, and α in scheme 3. */
  BigInteger order() {
    return order;
  }

  /** The number modulo n² with these remainders in the two halves. */
  BigInteger join(BigInteger first, BigInteger second) {
    Ring p = halves.get(0).ring;
    return p.times(first.subtract(second).mod(p.modulus()), crtFactor)
        .multiply(halves.get(1).ring.modulus())
        .add(second);
  }

  BigInteger decrypt(BigInteger ciphertext) {
    return logarithm(ciphertext).multiply(decryptionFactor).mod(n);
  }

  /** A number from 1 to just below the bound. */
  static BigInteger below(BigInteger bound) {
    return new BigInteger(bound.bitLength() + 64, RANDOM).mod(bound.subtract(ONE)).add(ONE);
  }

  private BigInteger logarithm(BigInteger number) {
    return ring.power(number, order).subtract(ONE).divide(n);
  }

  private static Half plainHalf(int bits) {
    BigInteger p = prime(bits, BigInteger.TWO);
    return new Half(p, new Ring(p.pow(2)), p.subtract(ONE), BigInteger.TWO);
  }

  /** As for a DSA key: g has order α modulo p, and so order αp modulo p². */
  private static Half subgroupHalf(int bits, int alphaBits) {
    BigInteger alpha = BigInteger.probablePrime(alphaBits, RANDOM);
    BigInteger p = prime(bits, alpha.shiftLeft(1));
    return new Half(p, new Ring(p.pow(2)), alpha, below(p).modPow(p.divide(alpha), p));
  }

  /** One more than a multiple of the step, and so large that two multiply to the full length. */
  private static BigInteger prime(int bits, BigInteger step) {
    BigInteger smallPrimes =
        Stream.iterate(BigInteger.TWO, BigInteger::nextProbablePrime)
            .limit(150)
            .reduce(ONE, BigInteger::multiply);
    BigInteger top = BigInteger.valueOf(13).shiftLeft(bits - 4);
    return Stream.generate(
            () -> top.add(new BigInteger(bits - 3, RANDOM)).divide(step).multiply(step).add(ONE))
        .filter(
            candidate ->
                candidate.gcd(smallPrimes).equals(ONE) && candidate.isProbablePrime(CERTAINTY))
        .findFirst()
        .orElseThrow();
  }
}
