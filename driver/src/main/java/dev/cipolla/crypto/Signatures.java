package dev.cipolla.crypto;

import java.util.Arrays;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Ed25519 (RFC 8032). A signature follows the bytes that it covers. */
public final class Signatures {
  public static final int LENGTH = Ed25519.SIGNATURE_SIZE;

  private Signatures() {}

  /** Builds the tables that the first use would otherwise wait for. */
  public static void prepare() {
    Ed25519.precompute();
  }

  public static byte[] publicKey(Secret key) {
    byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(key.reveal(), 0, publicKey, 0);
    return publicKey;
  }

  public static byte[] sign(Secret key, byte[] message) {
    byte[] signed = Arrays.copyOf(message, message.length + LENGTH);
    Ed25519.sign(key.reveal(), 0, message, 0, message.length, signed, message.length);
    return signed;
  }

  public static boolean verify(byte[] publicKey, byte[] signed) {
    int length = signed.length - LENGTH;
    return length >= 0 && Ed25519.verify(signed, length, publicKey, 0, signed, 0, length);
  }
}
