package dev.cipolla.keys;

import dev.cipolla.crypto.DataKey;
import dev.cipolla.crypto.Randomness;
import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Encoding;
import dev.cipolla.value.Collation;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one database that one reader holds. It is immutable. A change gives a new keyring,
 * which counts once the owner has sealed a catalog with it.
 */
public final class Keyring {
  private final KeySource source;
  private final Slot slot;
  private final Masters masters;
  private final Map<String, DataKey> keys;
  private final Map<String, Slot> principals;

  /** A catalog's authenticated content, and the keys that came with it. */
  public record Opened(Keyring keyring, byte[] body) {}

  Keyring(
      KeySource source,
      Slot slot,
      Masters masters,
      Map<String, DataKey> keys,
      Map<String, Slot> principals) {
    this.source = source;
    this.slot = slot;
    this.masters = masters;
    this.keys = Collections.unmodifiableMap(keys);
    this.principals = Map.copyOf(principals);
  }

  /** For a new database. */
  public static Keyring create(KeySource owner) throws SQLException {
    requireOwner(owner, "create a catalog");
    Slot slot = Slot.ofOwner(Secret.random());
    Masters.Entry first =
        new Masters.Entry(Masters.FIRST_NAME, owner.location(), owner.wrap(slot.key()));
    Masters masters = new Masters(List.of(first), Masters.idOf(slot), List.of());
    return new Keyring(owner, slot, masters, Map.of(), Map.of());
  }

  public static Opened open(KeySource source, byte[] sealed) throws SQLException {
    return Envelope.open(source, sealed, null);
  }

  /** Opens another version, without the master key's help unless the slot key is new. */
  public Opened reopen(byte[] sealed) throws SQLException {
    return Envelope.open(source, sealed, this);
  }

  /** Encrypts and signs a catalog, together with each reader's keys. */
  public byte[] seal(byte[] body) throws SQLException {
    requireOwner("change the catalog");
    return Envelope.seal(slot, masters, principals.values(), keys, body);
  }

  public boolean isOwner() {
    return slot.isOwner();
  }

  /** Fails for a principal. {@code action} completes "may not", as in "alter the table t". */
  public void requireOwner(String action) throws SQLException {
    requireOwner(source, action);
  }

  private static void requireOwner(KeySource source, String action) throws SQLException {
    if (source.principal() != null) {
      throw Fault.ACTION_DENIED.error(
          "Permission denied: " + source + " may not " + action + ". Connect with the master key.");
    }
  }

  public boolean holds(String keyId) {
    return keys.containsKey(keyId);
  }

  /** Fails with a permission error if this reader lacks the key. */
  public ColumnCipher cipher(
      String keyId, String column, Encoding encoding, SqlType type, @Nullable Collation collation)
      throws SQLException {
    DataKey key = keys.get(keyId);
    if (key == null) {
      throw Fault.COLUMN_DENIED.error(
          "Permission denied: "
              + source
              + " has no key for the column "
              + column
              + ". Leave it out, or ask for 'cipolla grant'.");
    }
    return ColumnCipher.of(key, column, encoding, type, collation);
  }

  public static String newKeyId() {
    return HexFormat.of().formatHex(Randomness.bytes(8));
  }

  /**
   * Makes the key unless it exists.
   *
   * @param sums whether it needs a Paillier key, which takes seconds to make
   * @param replaced the keys whose columns move to it. A principal who holds them all gets it too.
   */
  public Keyring withKey(String id, boolean sums, Collection<String> replaced) {
    DataKey key = keys.getOrDefault(id, DataKey.random());
    Map<String, DataKey> changed = new HashMap<>(keys);
    changed.put(id, sums ? key.withSums() : key);
    boolean inherited = !holds(id) && !replaced.isEmpty();
    return withGrants(
        changed,
        held -> {
          if (inherited && held.containsAll(replaced)) {
            held.add(id);
          }
        });
  }

  /** Whether the key has a Paillier key. */
  public boolean adds(String keyId) {
    DataKey key = keys.get(keyId);
    return key != null && key.paillier() != null;
  }

  /**
   * Forgets every other key. Those that are {@code retired} and not used stay the owner's alone.
   */
  public Keyring retain(Set<String> used, Set<String> retired) {
    Map<String, DataKey> kept = new HashMap<>(keys);
    kept.keySet().removeIf(id -> !used.contains(id) && !retired.contains(id));
    return withGrants(kept, held -> held.retainAll(used));
  }

  /** A keyring of the new keys alone, or nothing if anything else has changed too. */
  public Optional<Keyring> addedSince(Keyring earlier) {
    Map<String, DataKey> added = new HashMap<>();
    keys.forEach(
        (id, key) -> {
          if (earlier.keys.get(id) != key) {
            added.put(id, key);
          }
        });
    return keys.size() == earlier.keys.size() + added.size()
            && added.keySet().stream().noneMatch(earlier::holds)
            && grants().equals(earlier.grants())
        ? Optional.of(withGrants(added, Set::clear))
        : Optional.empty();
  }

  /** Takes in what {@link #addedSince} gave. */
  public Keyring withKeysOf(Keyring added) {
    Map<String, DataKey> all = new HashMap<>(keys);
    all.putAll(added.keys);
    return new Keyring(source, slot, masters, all, principals);
  }

  private Keyring withGrants(Map<String, DataKey> newKeys, Consumer<Set<String>> change) {
    Map<String, Slot> changed = new HashMap<>();
    for (Slot principal : principals.values()) {
      Set<String> held = new HashSet<>(principal.keyIds());
      change.accept(held);
      changed.put(principal.name(), principal.holding(held));
    }
    return new Keyring(source, slot, masters, newKeys, changed);
  }

  /**
   * A fingerprint of the key that signs the catalog, so nobody without that key can give another
   * catalog this id. It changes only when the owner's slot key is replaced.
   */
  public String catalogId() {
    return masters.id();
  }

  public Masters masters() {
    return masters;
  }

  /** The entry that this master key opens, if the database has one. */
  public Optional<Masters.Entry> entryOf(KeySource master) throws SQLException {
    requireOwner("manage the master keys");
    return master.among(masters.all(), slot.key());
  }

  /** Adds a master key, or puts it in place of the one with this name. Nobody running notices. */
  public Keyring withMaster(String name, KeySource master) throws SQLException {
    requireOwner("change the master keys");
    List<Masters.Entry> all = new ArrayList<>(masters.all());
    Masters.Entry entry = Masters.Entry.of(name, master, slot.key());
    masters
        .named(name)
        .ifPresentOrElse(old -> all.set(all.indexOf(old), entry), () -> all.add(entry));
    return new Keyring(source, slot, masters.with(all), keys, principals);
  }

  public Keyring withoutMaster(Masters.Entry entry) throws SQLException {
    requireOwner("change the master keys");
    List<Masters.Entry> rest =
        masters.all().stream().filter(other -> !other.equals(entry)).toList();
    if (rest.isEmpty()) {
      throw Errors.refusal(
          "to remove the last master key, without which the data is lost",
          "Add another with 'cipolla keys add' first.");
    }
    return new Keyring(source, slot, masters.with(rest), keys, principals);
  }

  /**
   * Replaces the owner's slot key, and with it the signing key and the catalog's id. An earlier
   * catalog then helps nobody to open a later one.
   *
   * @param named the master keys from now on, by their names
   */
  public Keyring withNewSlotKey(Map<String, KeySource> named) throws SQLException {
    requireOwner("change the master keys");
    Slot renewed = Slot.ofOwner(Secret.random());
    List<Masters.Entry> all = new ArrayList<>();
    for (Map.Entry<String, KeySource> master : named.entrySet()) {
      all.add(Masters.Entry.of(master.getKey(), master.getValue(), renewed.key()));
    }
    return new Keyring(source, renewed, masters.succeededBy(renewed, all), keys, principals);
  }

  /** The owner has had each principal's slot key, and cannot wrap a new one without a password. */
  public Keyring withPrincipalsSuspended() {
    Map<String, Slot> changed = new HashMap<>(principals);
    changed.replaceAll((name, principal) -> principal.suspended());
    return new Keyring(source, slot, masters, keys, changed);
  }

  /** Whether there is such a principal, with a password or key that works. */
  public boolean admits(String name) {
    Slot principal = principals.get(name);
    return principal != null && !principal.isSuspended();
  }

  /** The ids of the keys that each principal holds. Only the owner sees any. */
  public SortedMap<String, Set<String>> grants() {
    SortedMap<String, Set<String>> grants = new TreeMap<>();
    principals.forEach((name, principal) -> grants.put(name, principal.keyIds()));
    return grants;
  }

  /** Adds a principal without keys, or changes what an existing one unlocks with. */
  public Keyring withPrincipal(KeySource principal) throws SQLException {
    Slot added = Slot.create(principal);
    if (added.isOwner()) {
      throw Errors.setup("A principal's name cannot be empty", "Choose a name.");
    }
    return with(added.holding(grants().getOrDefault(added.name(), Set.of())));
  }

  /** Gives an existing principal exactly these keys. */
  public Keyring withGrant(String name, Set<String> ids) {
    Slot principal = principals.get(name);
    if (principal == null || !keys.keySet().containsAll(ids)) {
      throw new IllegalArgumentException("Unknown principal or key");
    }
    return with(principal.holding(ids));
  }

  public Keyring withoutPrincipal(String name) {
    Map<String, Slot> changed = new HashMap<>(principals);
    changed.remove(name);
    return new Keyring(source, slot, masters, keys, changed);
  }

  private Keyring with(Slot principal) {
    Map<String, Slot> changed = new HashMap<>(principals);
    changed.put(principal.name(), principal);
    return new Keyring(source, slot, masters, keys, changed);
  }

  Slot slot() {
    return slot;
  }

  Map<String, DataKey> keys() {
    return keys;
  }
}
