package dev.cipolla.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Key material. It has a type of its own so that it is never printed by accident. */
public final class Secret {
  public static final int LENGTH = 32;
  private static final String HMAC = "HmacSHA256";

  private final byte[] bytes;

  public Secret(byte[] bytes) {
    this.bytes = bytes.clone();
  }

  public static Secret random() {
    return new Secret(Randomness.bytes(LENGTH));
  }

  /** An independent key for one purpose, by HKDF-SHA-256 (RFC 5869) without a salt. */
  public Secret derive(String purpose, int length) {
    try {
      Mac hmac = Mac.getInstance(HMAC);
      hmac.init(new SecretKeySpec(new byte[LENGTH], HMAC));
      hmac.init(new SecretKeySpec(hmac.doFinal(bytes), HMAC));
      byte[] info = ("cipolla/1/" + purpose).getBytes(UTF_8);
      byte[] derived = new byte[length];
      byte[] block = new byte[0];
      for (int at = 0; at < length; at += LENGTH) {
        hmac.update(block);
        hmac.update(info);
        block = hmac.doFinal(new byte[] {(byte) (at / LENGTH + 1)});
        System.arraycopy(block, 0, derived, at, Math.min(LENGTH, length - at));
      }
      return new Secret(derived);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime has no HMAC", e);
    }
  }

  public byte[] reveal() {
    return bytes.clone();
  }

  @Override
  public String toString() {
    return "Secret";
  }

  /** Compares in constant time. */
  public boolean matches(Secret other) {
    return MessageDigest.isEqual(bytes, other.bytes);
  }
}
