package dev.cipolla.benchmarks;

import dev.cipolla.crypto.Ope;
import dev.cipolla.crypto.Paillier;
import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Siv;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The schemes, each beside the textbook or JDK operation that it is measured against. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 8, time = 1)
public class Ciphers {
  private final Random random = new Random(1);
  private final Paillier paillier = Paillier.generate();
  private final BigInteger squared = new BigInteger(1, paillier.modulus());
  private final BigInteger n = squared.sqrt();
  private final BigInteger salary = BigInteger.valueOf(731_025);
  private final byte[] sum = paillier.encrypt(salary);

  /** As long as the textbook scheme's secret exponent. */
  private final BigInteger lambda = new BigInteger(n.bitLength(), random);

  private final Ope ope = new Ope(Secret.random().derive("order", Ope.KEY), 32);
  private final Siv siv = new Siv(Secret.random().derive("value", Siv.KEY));
  private final byte[] number = new byte[4];
  private final byte[] cell = siv.encrypt(number);
  private final SecretKeySpec key = new SecretKeySpec(Secret.random().reveal(), "AES");
  private final ByteBuffer nonce = ByteBuffer.allocate(12);
  private final Cipher gcm;

  public Ciphers() {
    try {
      gcm = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Benchmark
  public byte[] paillierEncrypt() {
    return paillier.encrypt(salary);
  }

  @Benchmark
  public BigInteger paillierEncryptNaive() {
    return new BigInteger(n.bitLength() - 1, random)
        .modPow(n, squared)
        .multiply(salary.multiply(n).add(BigInteger.ONE))
        .mod(squared);
  }

  @Benchmark
  public @Nullable BigInteger paillierDecrypt() {
    return paillier.decrypt(sum);
  }

  @Benchmark
  public BigInteger paillierDecryptNaive() {
    return new BigInteger(1, sum).modPow(lambda, squared).divide(n).multiply(lambda).mod(n);
  }

  @Benchmark
  public byte[] opeEncrypt() {
    number[3]++;
    return ope.encrypt(number);
  }

  @Benchmark
  public byte[] gcmEncrypt() throws GeneralSecurityException {
    nonce.putLong(0, nonce.getLong(0) + 1);
    gcm.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce.array()));
    return gcm.doFinal(number);
  }

  @Benchmark
  public byte @Nullable [] sivDecrypt() {
    return siv.decrypt(cell);
  }
}
