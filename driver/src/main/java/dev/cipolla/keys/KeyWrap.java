package dev.cipolla.keys;

import dev.cipolla.crypto.Secret;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** AES key wrap (RFC 3394). */
final class KeyWrap implements MasterKey {
  static final int WRAPPED = Secret.LENGTH + 8;
  static final String ANOTHER = "it is not the one that locked the catalog";

  private final Secret key;

  KeyWrap(Secret key) {
    this.key = key;
  }

  @Override
  public byte[] wrap(byte[] plain) throws GeneralSecurityException {
    return cipher(Cipher.WRAP_MODE).wrap(new SecretKeySpec(plain, "AES"));
  }

  @Override
  public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
    Cipher cipher = cipher(Cipher.UNWRAP_MODE);
    if (wrapped.length != WRAPPED) {
      throw new GeneralSecurityException(ANOTHER);
    }
    try {
      return cipher.unwrap(wrapped, "AES", Cipher.SECRET_KEY).getEncoded();
    } catch (InvalidKeyException e) {
      throw new GeneralSecurityException(ANOTHER, e);
    }
  }

  private Cipher cipher(int mode) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AESWrap");
    cipher.init(mode, new SecretKeySpec(key.reveal(), "AES"));
    return cipher;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyWrap that && key.matches(that.key);
  }

  /** A constant, so that nothing derived from the key is ever printed. */
  @Override
  public int hashCode() {
    return 1;
  }
}
