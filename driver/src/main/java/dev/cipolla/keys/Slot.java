package dev.cipolla.keys;

import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Siv;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/**
 * One reader's way into the catalog. The owner keeps each principal's slot key, and so can pass on
 * new data keys without knowing a password.
 *
 * @param name empty for the owner
 * @param key encrypts the reader's share of the keys
 * @param wrapped that key under a principal's password or key; empty if the principal is suspended,
 *     and for the owner, whose {@link Masters} have it
 * @param keyIds the data keys of a principal; the owner has them all
 */
record Slot(String name, Secret key, byte[] wrapped, Set<String> keyIds) {
  Slot {
    keyIds = Set.copyOf(keyIds);
  }

  static Slot ofOwner(Secret key) {
    return new Slot("", key, new byte[0], Set.of());
  }

  static Slot create(KeySource principal) throws SQLException {
    Secret key = Secret.random();
    return new Slot(nameOf(principal), key, principal.wrap(key), Set.of());
  }

  /** With the same grants under a key that nobody has, until it gets a password again. */
  Slot suspended() {
    return new Slot(name, Secret.random(), new byte[0], keyIds);
  }

  boolean isSuspended() {
    return wrapped.length == 0;
  }

  static String nameOf(KeySource source) {
    return Objects.requireNonNullElse(source.principal(), "");
  }

  boolean isOwner() {
    return name.isEmpty();
  }

  Slot holding(Set<String> ids) {
    return new Slot(name, key, wrapped, ids);
  }

  Siv cipher() {
    return new Siv(key.derive("slot/" + name, Siv.KEY));
  }

  /** Only the owner's is used, and no principal can derive it. */
  Secret signingKey() {
    return key.derive("signing", Secret.LENGTH);
  }
}
