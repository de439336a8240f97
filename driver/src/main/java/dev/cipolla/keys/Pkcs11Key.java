package dev.cipolla.keys;

import dev.cipolla.crypto.Randomness;
import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.NoSuchProviderException;
import java.security.Provider;
import java.security.ProviderException;
import java.security.Security;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;

/**
 * An AES key in a PKCS #11 token, named as in RFC 7512. It never leaves the token, which encrypts
 * in GCM: Java 17 has no key wrap for tokens. Each call logs in anew, since calls are rare and a
 * session may have ended meanwhile.
 *
 * @param slot the line of SunPKCS11's configuration that chooses the token
 */
record Pkcs11Key(String module, String slot, String label, String pin) implements MasterKey {
  static final String SCHEME = "pkcs11";
  private static final int NONCE = 12;
  private static final int TAG = 16;
  private static final byte[] PURPOSE = "cipolla".getBytes(StandardCharsets.UTF_8);
  private static final String EXAMPLE =
      "Write it as pkcs11:slot-id=1;object=LABEL?module-path=/path/to/library.so.";

  /** Java can choose a token by its slot alone, and a PIN must not be tried on the wrong one. */
  private static final Set<String> OF_TOKENS = Set.of("token", "serial", "manufacturer", "model");

  /** A token locks after a few wrong PINs, which a pool would try within seconds. */
  private static final Set<Pkcs11Key> WRONG_PINS = ConcurrentHashMap.newKeySet();

  static Pkcs11Key of(KeyUri uri, KeySettings settings) throws SQLException {
    uri.allow("module-path", "pin-source");
    Map<String, String> attributes = KeyUri.pairs(uri.path(), ";");
    String label = attributes.remove("object");
    String slot = attributes.remove("slot-id");
    String module = uri.parameters().get("module-path");
    if (slot == null && !Collections.disjoint(attributes.keySet(), OF_TOKENS)) {
      throw Errors.setup(
          "Java finds a PKCS #11 token by its slot, and not by its name",
          "Add slot-id=NUMBER, which 'pkcs11-tool --list-slots' shows.");
    }
    attributes.keySet().removeAll(OF_TOKENS);
    attributes.keySet().removeAll(Set.of("type", "id"));
    if (label == null
        || module == null
        || !attributes.isEmpty()
        || !module.matches("[^\"$\\p{Cntrl}]+")
        || (slot != null && !slot.matches("\\d{1,10}|0x\\p{XDigit}{1,8}"))) {
      throw Errors.setup("The master key's PKCS #11 URI is not valid", EXAMPLE);
    }
    String pinFile = uri.parameters().get("pin-source");
    return new Pkcs11Key(
        KeyUri.file(module).toAbsolutePath().toString().replace('\\', '/'),
        slot == null ? "slotListIndex=0" : "slot=" + slot,
        label,
        pinFile == null
            ? settings.secret("pkcs11Pin", "PIN of the token")
            : KeyUri.secretIn(KeyUri.file(pinFile), "PIN file"));
  }

  @Override
  public byte[] wrap(byte[] key) throws GeneralSecurityException {
    byte[] nonce = Randomness.bytes(NONCE);
    byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(key);
    return ByteBuffer.allocate(NONCE + sealed.length).put(nonce).put(sealed).array();
  }

  @Override
  public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
    if (wrapped.length != NONCE + Secret.LENGTH + TAG) {
      throw new GeneralSecurityException(KeyWrap.ANOTHER);
    }
    Cipher cipher = cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(wrapped, NONCE));
    try {
      return cipher.doFinal(wrapped, NONCE, wrapped.length - NONCE);
    } catch (GeneralSecurityException | ProviderException e) {
      // Tokens differ in the code that they give for a wrong tag.
      throw new GeneralSecurityException(KeyWrap.ANOTHER + " (" + reason(e) + ")", e);
    }
  }

  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    KeyStore token = logIn();
    Key key = token.getKey(label, null);
    if (!(key instanceof SecretKey) || !key.getAlgorithm().equals("AES")) {
      throw KeyServiceException.denied(
          "the token has no AES key with that label", "Check the URI's object and slot-id.");
    }
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding", token.getProvider());
      cipher.init(mode, key, new GCMParameterSpec(TAG * Byte.SIZE, nonce));
      cipher.updateAAD(PURPOSE);
      return cipher;
    } catch (GeneralSecurityException | ProviderException e) {
      throw KeyServiceException.denied(
          reason(e), "The key must be allowed to encrypt and decrypt with CKM_AES_GCM.");
    }
  }

  private KeyStore logIn() throws KeyServiceException {
    synchronized (WRONG_PINS) {
      try {
        if (!WRONG_PINS.contains(this)) {
          KeyStore token = KeyStore.getInstance("PKCS11", provider());
          token.load(null, pin.toCharArray());
          return token;
        }
      } catch (KeyStoreException e) {
        throw KeyServiceException.down("its slot has no token that is ready");
      } catch (IOException | GeneralSecurityException | RuntimeException e) {
        String reason = reason(e);
        if (!reason.contains("CKR_PIN_")) {
          throw KeyServiceException.down(reason);
        } else if (!reason.matches(".*CKR_PIN_(INCORRECT|INVALID|LEN_RANGE).*")) {
          throw KeyServiceException.denied(reason, "Have the token's officer set a new PIN.");
        }
        WRONG_PINS.add(this);
      }
    }
    throw KeyServiceException.denied(
        "the PIN is wrong", "Correct it. This process does not try that one again.");
  }

  private Provider provider() throws NoSuchProviderException {
    Provider provider = Security.getProvider("SunPKCS11");
    if (provider == null) {
      throw new NoSuchProviderException("this Java runtime lacks the module jdk.crypto.cryptoki");
    }
    return provider.configure("--name=cipolla\nlibrary=\"" + module + "\"\n" + slot);
  }

  /** The JDK puts the token's own code into the innermost cause. */
  private static String reason(Throwable error) {
    return error.getCause() == null ? String.valueOf(error.getMessage()) : reason(error.getCause());
  }

  /** Leaves out the PIN. */
  @Override
  public String toString() {
    return label;
  }
}
