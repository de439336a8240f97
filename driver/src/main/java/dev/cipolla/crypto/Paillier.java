package dev.cipolla.crypto;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Paillier's third scheme (1999) with a 3072-bit modulus n. Multiplying ciphertexts modulo n² adds
 * their numbers. It reveals nothing about them, and authenticates nothing.
 */
public final class Paillier {
  public static final int WIDTH = 768;

  /**
   * Holds 2^128 addends of 256 bits. Refusing larger sums denies the server what it would learn
   * from one that wraps around p.
   */
  private static final int SUM_BITS = 384;

  private final PaillierPrime first;
  private final PaillierPrime second;
  private final BigInteger n;
  private final Lazy<Encryptor> encryptor = new Lazy<>(Encryptor::new);
  private final Lazy<BigInteger> decryptionFactor = new Lazy<>(this::decryptionFactor);

  private Paillier(PaillierPrime first, PaillierPrime second) {
    this.first = first;
    this.second = second;
    n = first.p().multiply(second.p());
  }

  public static Paillier generate() {
    return new Paillier(PaillierPrime.generate(), PaillierPrime.generate());
  }

  public static Paillier of(Secret key) {
    ByteBuffer in = ByteBuffer.wrap(key.reveal());
    return new Paillier(PaillierPrime.read(in), PaillierPrime.read(in));
  }

  public Secret key() {
    ByteBuffer out = ByteBuffer.allocate(2 * PaillierPrime.BYTES);
    first.write(out);
    second.write(out);
    return new Secret(out.array());
  }

  /** The public n². */
  public byte[] modulus() {
    return Words.toBytes(n.pow(2), WIDTH);
  }

  /** The first call builds the tables of powers, which take 7 MB. */
  public byte[] encrypt(BigInteger number) {
    return Words.toBytes(encryptor.get().encrypt(number), WIDTH);
  }

  /** Null if this is no ciphertext of a possible sum. Sums are so small that one prime will do. */
  public @Nullable BigInteger decrypt(byte[] stored) {
    BigInteger p = first.p();
    BigInteger unblinded = new BigInteger(1, stored).modPow(first.alpha(), p.pow(2));
    BigInteger[] parts = unblinded.divideAndRemainder(p);
    BigInteger sum = parts[0].multiply(decryptionFactor.get()).mod(p);
    if (sum.bitLength() > SUM_BITS) {
      sum = sum.subtract(p);
    }
    return parts[1].equals(ONE) && sum.bitLength() <= SUM_BITS ? sum : null;
  }

  private BigInteger decryptionFactor() {
    return first.alpha().multiply(second.p()).modInverse(first.p());
  }

  /** Works modulo each prime's square, and joins the halves by the Chinese remainder theorem. */
  private final class Encryptor {
    private final PaillierHalf firstHalf = new PaillierHalf(first);
    private final PaillierHalf secondHalf = new PaillierHalf(second);
    private final Modulus firstSquare = new Modulus(firstHalf.square());
    private final BigInteger inverse = secondHalf.square().modInverse(firstHalf.square());

    BigInteger encrypt(BigInteger number) {
      BigInteger high = firstHalf.encrypt(number.multiply(second.p()));
      BigInteger low = secondHalf.encrypt(number.multiply(first.p()));
      BigInteger difference = high.subtract(low).mod(firstSquare.value());
      return firstSquare.multiply(difference, inverse).multiply(secondHalf.square()).add(low);
    }
  }
}
