package dev.cipolla.keys;

import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a connection unlocks the catalog with. Sources with the same credentials are equal.
 *
 * @param principal a name in lower case, or null for the owner, who holds every key
 * @param location the key's URI without its parameters, or empty
 */
public record KeySource(@Nullable String principal, MasterKey key, String location, Pin pin) {
  public KeySource {
    principal =
        principal == null || principal.isEmpty() ? null : principal.toLowerCase(Locale.ROOT);
  }

  public static KeySource of(@Nullable String principal, MasterKey key) {
    return new KeySource(principal, key, "", Pin.NONE);
  }

  public static KeySource keystore(Path file, char[] password) throws SQLException {
    return new KeySource(
        null, Keystore.open(file, password), KeyUri.FILE + ":" + file.getFileName(), Pin.NONE);
  }

  /** The key that a URI or a keystore's path names. Its secret is among the settings. */
  public static KeySource at(String uri, KeySettings settings) throws SQLException {
    return KeyLocations.open(KeyUri.parse(uri), settings);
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
      throw new GeneralSecurityException("neither cipolla.masterKey nor cipolla.keystore is set");
    }
  }

  public static KeySource principal(String name, char[] password) {
    return of(name, new Password(password));
  }

  /** Takes the first that is set of principalPassword, masterKey, keyProvider and keystore. */
  public static KeySource fromSettings(KeySettings settings) throws SQLException {
    Pin pin = Pin.of(settings);
    String principal = settings.get("principal");
    KeySource named = named(settings, principal != null);
    return new KeySource(principal, named.key, named.location, pin);
  }

  private static KeySource named(KeySettings settings, boolean ofPrincipal) throws SQLException {
    if (settings.get("principalPassword") == null) {
      String uri = settings.get("masterKey");
      String provider = settings.get("keyProvider");
      String keystore = settings.get("keystore");
      if (uri != null) {
        return at(uri, settings);
      } else if (provider != null) {
        return at(KeyLocations.PROVIDER + ":" + provider, settings);
      } else if (keystore != null) {
        return KeyLocations.open(KeyUri.ofFile(keystore), settings);
      } else if (!ofPrincipal) {
        throw Errors.setup(
            "No keystore is set, and no other master key",
            "Set cipolla.keystore or CIPOLLA_KEYSTORE to a file from 'cipolla keygen', or cipolla.masterKey or CIPOLLA_MASTER_KEY to a key's URI.");
      }
    } else if (!ofPrincipal) {
      throw Errors.setup(
          "A principal's password is set without a name",
          "Set cipolla.principal or CIPOLLA_PRINCIPAL.");
    }
    String password = settings.secret("principalPassword", "password of the principal");
    return of(null, new Password(password.toCharArray()));
  }

  byte[] wrap(Secret secret) throws SQLException {
    try {
      return key.wrap(secret.reveal());
    } catch (GeneralSecurityException e) {
      throw failure("cannot wrap a key", "Check the key service.", e);
    }
  }

  /** A slot key, and the entry that gave it. */
  record Unlocked(Masters.Entry entry, Secret key) {}

  /** Finds the entry that this key wrapped, and fails with the reason if there is none. */
  Unlocked unwrap(List<Masters.Entry> entries, Predicate<Secret> fits) throws SQLException {
    try {
      return search(entries, fits);
    } catch (GeneralSecurityException e) {
      String known =
          entries.stream()
              .filter(entry -> !entry.location().isEmpty())
              .map(Masters.Entry::toString)
              .collect(Collectors.joining(", "));
      if (e instanceof KeyServiceException service && !known.isEmpty() && !isAmong(entries)) {
        throw service.about(describe() + ", which is none of this database's (" + known + "),");
      }
      throw failure(
          "does not unlock this database",
          "Use the one that belongs to it"
              + (known.isEmpty() ? "" : ": " + known)
              + ". If this is that one, restore the catalog from a backup.",
          e);
    }
  }

  /** As {@link #unwrap}, but a key that is merely another one gives nothing. */
  Optional<Masters.Entry> among(List<Masters.Entry> entries, Secret slotKey) throws SQLException {
    try {
      return Optional.of(search(entries, slotKey::matches).entry());
    } catch (KeyServiceException e) {
      if (e.isDenial() && !isAmong(entries)) {
        // A service may deny access to whichever key wrapped the other entries.
        return Optional.empty();
      }
      throw e.about(describe());
    } catch (GeneralSecurityException another) {
      return Optional.empty();
    }
  }

  private boolean isAmong(List<Masters.Entry> entries) {
    return entries.stream().anyMatch(entry -> entry.location().equals(location));
  }

  /** A key may have moved, or go by another name, so its location only says what to try first. */
  private Unlocked search(List<Masters.Entry> entries, Predicate<Secret> fits)
      throws GeneralSecurityException {
    List<Masters.Entry> likeliest = new ArrayList<>();
    String kind = location.substring(0, location.indexOf(':') + 1);
    for (Masters.Entry entry : entries) {
      boolean alike = entry.location().startsWith(kind);
      if (entry.location().equals(location)) {
        likeliest.add(0, entry);
      } else if (alike || entry.location().isEmpty() || entries.size() == 1) {
        likeliest.add(entry);
      }
    }
    GeneralSecurityException reason = null;
    for (Masters.Entry entry : likeliest) {
      try {
        // A keystore's key is at hand, and needs no cache.
        Secret slotKey =
            new Secret(
                key instanceof KeyWrap
                    ? key.unwrap(entry.wrapped())
                    : Unwrapped.of(key, entry.wrapped()));
        if (fits.test(slotKey)) {
          return new Unlocked(entry, slotKey);
        }
      } catch (GeneralSecurityException e) {
        if (e instanceof KeyServiceException service && !service.isDenial()) {
          throw e;
        }
        reason = reason == null ? e : reason;
      }
    }
    throw reason == null ? new GeneralSecurityException(KeyWrap.ANOTHER) : reason;
  }

  private SQLException failure(String what, String remedy, GeneralSecurityException cause) {
    if (cause instanceof KeyServiceException service) {
      return service.about(describe());
    }
    SQLException error = Errors.denied(describe() + " " + what + ": " + cause.getMessage(), remedy);
    error.initCause(cause);
    return error;
  }

  private String describe() {
    String kind =
        key instanceof KeyWrap
            ? "keystore"
            : key instanceof Password
                ? "password"
                : key instanceof TimedKey ? "master key " + location : "key provider";
    return "The " + kind + (principal == null ? "" : " of the principal " + principal);
  }

  @Override
  public String toString() {
    return principal == null ? "the owner" : "the principal " + principal;
  }
}
