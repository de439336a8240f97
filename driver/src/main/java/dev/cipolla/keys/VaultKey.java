package dev.cipolla.keys;

import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A key in the transit engine of Vault or OpenBao. */
record VaultKey(VaultClient client, String mount, String name) implements MasterKey {
  static final String SCHEME = "vault";
  static final String WITHOUT_TLS = "vault-http";
  private static final String CIPHERTEXT = "vault:v";
  private static final String NO_KEY = "encryption key not found";

  /**
   * Only authenticated symmetric keys take associated data. So this also rules out an RSA key, with
   * whose public half anyone could make a catalog.
   */
  private static final String PURPOSE = encode("cipolla".getBytes(StandardCharsets.UTF_8));

  private static final Pattern PATH =
      Pattern.compile("//([^/]+)/(?:v1/)?(\\w[\\w.-]*(?:/\\w[\\w.-]*)*)/keys/(\\w[\\w.-]*)/?");

  static VaultKey of(KeyUri uri, KeySettings settings) throws SQLException {
    Matcher path = PATH.matcher(uri.path());
    if (!path.matches()) {
      throw Errors.setup(
          "The master key's Vault URI is not valid",
          "Write it as vault://host:8200/transit/keys/NAME.");
    }
    return new VaultKey(VaultClient.of(uri, path.group(1), settings), path.group(2), path.group(3));
  }

  @Override
  public byte[] wrap(byte[] key) throws GeneralSecurityException {
    // Encrypting under a mistyped name would create that key. Decrypting only says that there is
    // none.
    decrypt(CIPHERTEXT + "1:" + encode(new byte[2 * Secret.LENGTH]));
    return client
        .post(
            mount + "/encrypt/" + name,
            Map.of("plaintext", encode(key), "associated_data", PURPOSE))
        .require("ciphertext")
        .getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
    String ciphertext = new String(wrapped, StandardCharsets.UTF_8);
    if (!ciphertext.startsWith(CIPHERTEXT)) {
      throw new GeneralSecurityException(KeyWrap.ANOTHER);
    }
    return Base64.getDecoder().decode(decrypt(ciphertext).require("plaintext"));
  }

  private VaultClient.Answer decrypt(String ciphertext) throws KeyServiceException {
    VaultClient.Answer answer =
        client.post(
            mount + "/decrypt/" + name,
            Map.of("ciphertext", ciphertext, "associated_data", PURPOSE));
    if (answer.errors().contains(NO_KEY)) {
      throw KeyServiceException.denied("Vault has no such key", "Check its name, or create it.");
    }
    return answer;
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
