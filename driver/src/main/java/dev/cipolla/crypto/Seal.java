package dev.cipolla.crypto;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The outer layer of a sealed onion: AES-256-CBC with a random IV, which a stock server can strip
 * once it is given the key. It reveals the length, and authenticates nothing.
 */
public final class Seal {
  public static final int KEY = 32;

  private final SecretKeySpec key;
  private final ThreadLocal<Cipher> ciphers = ThreadLocal.withInitial(Seal::newCipher);

  public Seal(Secret key) {
    this.key = new SecretKeySpec(key.reveal(), "AES");
  }

  public static long width(long inner) {
    return (inner / Aes.BLOCK + 2) * Aes.BLOCK;
  }

  /** Gives the IV and then the ciphertext. */
  public byte[] encrypt(byte[] inner) {
    byte[] sealed = new byte[(int) width(inner.length)];
    Randomness.nonce(sealed, Aes.BLOCK);
    try {
      cipher(Cipher.ENCRYPT_MODE, sealed).doFinal(inner, 0, inner.length, sealed, Aes.BLOCK);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Null if the length or the padding is wrong. */
  public byte @Nullable [] decrypt(byte[] sealed) {
    if (sealed.length < 2 * Aes.BLOCK) {
      return null;
    }
    try {
      return cipher(Cipher.DECRYPT_MODE, sealed)
          .doFinal(sealed, Aes.BLOCK, sealed.length - Aes.BLOCK);
    } catch (GeneralSecurityException e) {
      return null;
    }
  }

  private Cipher cipher(int mode, byte[] sealed) throws GeneralSecurityException {
    Cipher cipher = ciphers.get();
    cipher.init(mode, key, new IvParameterSpec(sealed, 0, Aes.BLOCK));
    return cipher;
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/CBC/PKCS5Padding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime has no AES", e);
    }
  }
}
