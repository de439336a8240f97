package dev.cipolla.keys;

import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a connection unlocks the catalog with. Sources with the same credentials are equal.
 *
 * @param principal a name in lower case, or null for the owner, who holds every key
 */
public record KeySource(@Nullable String principal, MasterKey key) {
  public KeySource {
    principal =
        principal == null || principal.isEmpty() ? null : principal.toLowerCase(Locale.ROOT);
  }

  public static KeySource of(@Nullable String principal, MasterKey key) {
    return new KeySource(principal, key);
  }

  public static KeySource keystore(Path file, char[] password) throws SQLException {
    return of(null, Keystore.open(file, password));
  }

  /** A key that is kept nowhere, for planning against a catalog that is never stored. */
  public static KeySource throwaway() {
    return of(null, new KeyWrap(Secret.random()));
  }

  /** For a connection that protects nothing. Whatever would need a key fails. */
  public static KeySource none() {
    return of(null, NoKey.INSTANCE);
  }

  private enum NoKey implements MasterKey {
    INSTANCE;

    @Override
    public byte[] wrap(byte[] key) throws GeneralSecurityException {
      return unwrap(key);
    }

    @Override
    public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
      throw new GeneralSecurityException("neither cipolla.keystore nor cipolla.keyProvider is set");
    }
  }

  public static KeySource principal(String name, char[] password) {
    return of(name, new Password(password));
  }

  /** Follows the settings keystore, keystorePassword, principal, principalPassword, keyProvider. */
  public static KeySource fromSettings(Function<String, @Nullable String> settings)
      throws SQLException {
    String principal = settings.apply("principal");
    String principalPassword = settings.apply("principalPassword");
    if (principalPassword != null && !principalPassword.isEmpty()) {
      if (principal == null || principal.isEmpty()) {
        throw Errors.setup(
            "A principal's password is set without a name",
            "Set cipolla.principal or CIPOLLA_PRINCIPAL.");
      }
      return principal(principal, principalPassword.toCharArray());
    }
    String provider = settings.apply("keyProvider");
    if (provider != null && !provider.isEmpty()) {
      return of(principal, KeyProviders.named(provider));
    }
    String keystore = settings.apply("keystore");
    String password = settings.apply("keystorePassword");
    if (keystore == null || keystore.isEmpty()) {
      throw Errors.setup(
          "No keystore is set",
          principal == null
              ? "Set cipolla.keystore or CIPOLLA_KEYSTORE to a file from 'cipolla keygen'."
              : "Set cipolla.principalPassword, or cipolla.keystore to the principal's own.");
    }
    if (password == null || password.isEmpty()) {
      throw Errors.setup(
          "The keystore's password is not set",
          "Set cipolla.keystorePassword or CIPOLLA_KEYSTORE_PASSWORD.");
    }
    try {
      return of(principal, Keystore.open(Path.of(keystore), password.toCharArray()));
    } catch (InvalidPathException e) {
      throw Errors.setup("The keystore's path is not valid", "Check cipolla.keystore.");
    }
  }

  byte[] wrap(Secret secret) throws SQLException {
    try {
      return key.wrap(secret.reveal());
    } catch (GeneralSecurityException e) {
      throw failure("cannot wrap a key", "Check the key service.", e);
    }
  }

  Secret unwrap(byte[] wrapped) throws SQLException {
    try {
      return new Secret(key.unwrap(wrapped));
    } catch (GeneralSecurityException e) {
      throw failure(
          "does not unlock this database",
          "Use the one that belongs to it; if this is that one, restore the catalog from a backup.",
          e);
    }
  }

  private SQLException failure(String what, String remedy, GeneralSecurityException cause) {
    String kind =
        key instanceof KeyWrap ? "keystore" : key instanceof Password ? "password" : "key provider";
    String whose = principal == null ? "" : " of the principal " + principal;
    SQLException error =
        Errors.denied("The " + kind + whose + " " + what + ": " + cause.getMessage(), remedy);
    error.initCause(cause);
    return error;
  }

  @Override
  public String toString() {
    return principal == null ? "the owner" : "the principal " + principal;
  }
}
