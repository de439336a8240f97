package dev.cipolla.studies.tde;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.Stopwatch;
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
  private static final int SHORT_BLOCK = 256;
  private static final int WARM_UPS = 3;
  private static final Estimate PAGES_PER_MEGABYTE = new Estimate(64, 64, 64);

  record Speed(
      String cipher, Estimate encryptMegabytesPerSecond, Estimate decryptMegabytesPerSecond) {}

  private Ciphers() {}

  static List<Speed> measure(Stopwatch watch) {
    // The JVM compiles the processor's AES instructions in only after many calls, which short
    // blocks give.
    for (int i = 0; i < WARM_UPS; i++) {
      measure("AES-128", "AES", 16, SHORT_BLOCK, watch);
    }
    return List.of(
        measure("AES-128", "AES", 16, PAGE, watch),
        measure("AES-192", "AES", 24, PAGE, watch),
        measure("AES-256", "AES", 32, PAGE, watch),
        measure("3DES", "DESede", 24, PAGE, watch));
  }

  private static Speed measure(
      String name, String algorithm, int keyBytes, int length, Stopwatch watch) {
    byte[] page = new byte[length];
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
      byte[] output = new byte[input.length];
      return () -> {
        try {
          cipher.doFinal(input, 0, input.length, output);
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
