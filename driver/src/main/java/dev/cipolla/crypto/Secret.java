package dev.cipolla.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;

/** Key material. It has a type of its own so that it is never printed by accident. */
public final class Secret {
  public static final int LENGTH = 32;

  private final byte[] bytes;

  public Secret(byte[] bytes) {
    this.bytes = bytes.clone();
  }

  public static Secret random() {
    return new Secret(Randomness.bytes(LENGTH));
  }

  /** An independent key for one purpose, by HKDF-SHA-256 without a salt. */
  public Secret derive(String purpose, int length) {
    HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
    hkdf.init(new HKDFParameters(bytes, null, ("cipolla/1/" + purpose).getBytes(UTF_8)));
    byte[] derived = new byte[length];
    hkdf.generateBytes(derived, 0, length);
    return new Secret(derived);
  }

  public byte[] reveal() {
    return bytes.clone();
  }

  @Override
  public String toString() {
    return "Secret";
  }
}
