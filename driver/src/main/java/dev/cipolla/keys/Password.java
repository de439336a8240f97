package dev.cipolla.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.crypto.Randomness;
import dev.cipolla.crypto.Secret;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.text.Normalizer;
import java.util.Arrays;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;
import org.jspecify.annotations.Nullable;

/**
 * Wraps under a key that Argon2id derives from a password. The cost is part of the stored format
 * and not read from the server, which could otherwise lower it or exhaust the client's memory.
 */
final class Password implements MasterKey {
  private static final int SALT = 16;
  private static final int WRAPPED = SALT + KeyWrap.WRAPPED;

  // The second option that RFC 9106 recommends.
  private static final int MEMORY_KIB = 64 * 1024;
  private static final int PASSES = 3;
  private static final int LANES = 4;

  private final byte[] password;

  Password(char[] password) {
    // Systems differ in how they spell an accented letter.
    this.password =
        Normalizer.normalize(CharBuffer.wrap(password), Normalizer.Form.NFC).getBytes(UTF_8);
  }

  @Override
  public byte[] wrap(byte[] key) throws GeneralSecurityException {
    byte[] salt = Randomness.bytes(SALT);
    return ByteBuffer.allocate(WRAPPED).put(salt).put(stretch(salt).wrap(key)).array();
  }

  @Override
  public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
    if (wrapped.length != WRAPPED) {
      throw new GeneralSecurityException("this principal has a keystore instead");
    }
    return stretch(Arrays.copyOf(wrapped, SALT)).unwrap(Arrays.copyOfRange(wrapped, SALT, WRAPPED));
  }

  private KeyWrap stretch(byte[] salt) {
    Argon2BytesGenerator argon = new Argon2BytesGenerator();
    argon.init(
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withVersion(Argon2Parameters.ARGON2_VERSION_13)
            .withMemoryAsKB(MEMORY_KIB)
            .withIterations(PASSES)
            .withParallelism(LANES)
            .withSalt(salt)
            .build());
    byte[] key = new byte[Secret.LENGTH];
    argon.generateBytes(password, key);
    return new KeyWrap(new Secret(key));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Password that && MessageDigest.isEqual(password, that.password);
  }

  /** A constant, so that nothing derived from the password is ever printed. */
  @Override
  public int hashCode() {
    return 2;
  }
}
