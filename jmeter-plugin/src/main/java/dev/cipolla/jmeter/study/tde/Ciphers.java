package dev.cipolla.jmeter.study.tde;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.study.Stopwatch;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The ciphers that tablespace encryption offers, timed alone on blocks of an InnoDB page's size.
 */
final class Ciphers {
  private static final int PAGE = 16 * 1024;
  private static final Estimate PAGES_PER_MEGABYTE = new Estimate(64, 64, 64);

  record Speed(
      String cipher, Estimate encryptMegabytesPerSecond, Estimate decryptMegabytesPerSecond) {}

  private Ciphers() {}

  static List<Speed> measure(Stopwatch watch) {
    // The JVM compiles its AES instructions in only after many calls, so the first figures are
    // discarded.
    measure("AES-128", "AES", 16, watch);
    return List.of(
        measure("AES-128", "AES", 16, watch),
        measure("AES-192", "AES", 24, watch),
        measure("AES-256", "AES", 32, watch),
        measure("3DES", "DESede", 24, watch));
  }

  private static Speed measure(String name, String algorithm, int keyBytes, Stopwatch watch) {
    byte[] page = new byte[PAGE];
    new Random(1).nextBytes(page);
    SecretKeySpec key = new SecretKeySpec(page, 0, keyBytes, algorithm);
    Supplier<byte[]> encrypt = repeatable(Cipher.ENCRYPT_MODE, key, page);
    Supplier<byte[]> decrypt = repeatable(Cipher.DECRYPT_MODE, key, encrypt.get().clone());
    if (!Arrays.equals(decrypt.get(), page)) {
      throw new RunFailure(name + " does not decrypt what it encrypted");
    }
    return new Speed(
        name,
        watch.perSecond(encrypt).over(PAGES_PER_MEGABYTE),
        watch.perSecond(decrypt).over(PAGES_PER_MEGABYTE));
  }

  /** In CBC mode, as InnoDB does it. */
  private static Supplier<byte[]> repeatable(int mode, SecretKeySpec key, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance(key.getAlgorithm() + "/CBC/NoPadding");
      cipher.init(mode, key, new IvParameterSpec(new byte[cipher.getBlockSize()]));
      byte[] output = new byte[PAGE];
      return () -> {
        try {
          cipher.doFinal(input, 0, PAGE, output);
          return output;
        } catch (GeneralSecurityException e) {
          throw new IllegalStateException(e);
        }
      };
    } catch (GeneralSecurityException e) {
      throw new RunFailure("This Java has no " + key.getAlgorithm(), e);
    }
  }
}
