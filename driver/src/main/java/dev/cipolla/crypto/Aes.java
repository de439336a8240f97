package dev.cipolla.crypto;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** The AES permutation under one key, for one thread. Making one costs microseconds: reuse it. */
final class Aes {
  static final int BLOCK = 16;

  private final Cipher cipher;

  Aes(byte[] key, int offset, int length) {
    this(Cipher.ENCRYPT_MODE, key, offset, length);
  }

  /** The inverse permutation, which {@link #encrypt} then applies. */
  static Aes inverse(byte[] key) {
    return new Aes(Cipher.DECRYPT_MODE, key, 0, key.length);
  }

  private Aes(int mode, byte[] key, int offset, int length) {
    try {
      cipher = Cipher.getInstance("AES/ECB/NoPadding");
      cipher.init(mode, new SecretKeySpec(key, offset, length, "AES"));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime has no AES", e);
    }
  }

  /** Encrypts whole blocks. The arrays must differ, or the JDK copies the input first. */
  void encrypt(byte[] in, int length, byte[] out) {
    try {
      cipher.update(in, 0, length, out, 0);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
