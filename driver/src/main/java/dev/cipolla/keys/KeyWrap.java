package dev.cipolla.keys;

import dev.cipolla.crypto.Secret;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.Wrapper;
import org.bouncycastle.crypto.engines.AESWrapEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.jspecify.annotations.Nullable;

/** AES key wrap (RFC 3394). */
final class KeyWrap implements MasterKey {
  private final Secret key;

  KeyWrap(Secret key) {
    this.key = key;
  }

  @Override
  public byte[] wrap(byte[] plain) {
    return engine(true).wrap(plain, 0, plain.length);
  }

  @Override
  public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
    try {
      return engine(false).unwrap(wrapped, 0, wrapped.length);
    } catch (InvalidCipherTextException e) {
      throw new GeneralSecurityException("it is not the one that locked the catalog", e);
    }
  }

  private Wrapper engine(boolean wrapping) {
    Wrapper engine = new AESWrapEngine();
    engine.init(wrapping, new KeyParameter(key.reveal()));
    return engine;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyWrap that && MessageDigest.isEqual(key.reveal(), that.key.reveal());
  }

  /** A constant, so that nothing derived from the key is ever printed. */
  @Override
  public int hashCode() {
    return 1;
  }
}
