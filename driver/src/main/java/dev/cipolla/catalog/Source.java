package dev.cipolla.catalog;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The stored catalog of one database under one key, and the newest state seen of it in this JVM.
 */
final class Source {
  private static final int MOST_REMEMBERED = 64;

  private record Identity(String server, String database, KeySource keys) {}

  private static final Map<Identity, Source> SOURCES =
      Collections.synchronizedMap(
          new LinkedHashMap<>(MOST_REMEMBERED, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Identity, Source> eldest) {
              return size() > MOST_REMEMBERED;
            }
          });

  final Dialect dialect;
  final CatalogTable table;
  final String database;
  final KeySource keys;
  private final Map<Optional<Policy>, Store> stores = new ConcurrentHashMap<>();
  private volatile State state = State.NONE;
  private volatile long checked = System.nanoTime();
  private long published = checked;

  private Source(Dialect dialect, String database, KeySource keys) {
    this.dialect = dialect;
    this.table = dialect.schemas().catalogTable();
    this.database = database;
    this.keys = keys;
  }

  static Source of(Connection raw, Dialect dialect, KeySource keys) throws SQLException {
    String database = dialect.schemas().database(raw);
    if (database == null) {
      throw Errors.setup(
          "The connection names no database", "Put the encrypted database's name into the URL.");
    }
    String server = String.valueOf(raw.getMetaData().getURL()).split("[?;]", 2)[0];
    // An in-memory database without a name belongs to one connection.
    return server.endsWith(":mem:")
        ? new Source(dialect, database, keys)
        : SOURCES.computeIfAbsent(
            new Identity(server, database, keys), identity -> new Source(dialect, database, keys));
  }

  Store store(@Nullable Policy given) {
    return stores.computeIfAbsent(Optional.ofNullable(given), policy -> new Store(this, given));
  }

  State state() {
    return state;
  }

  boolean leaseExpired() {
    return System.nanoTime() - checked > CatalogStore.LEASE.toNanos();
  }

  State refresh(Connection raw) throws SQLException {
    long started = System.nanoTime();
    Optional<CatalogTable.Stamp> stamp;
    try {
      stamp = table.stamp(raw, database);
    } catch (SQLException e) {
      // Nobody else can change the tables that it has locked.
      if (table.isShutOut(e)) {
        return state;
      }
      throw e;
    }
    State loaded = load(raw, stamp);
    // A marker says whether its DDL ran only while no later DDL has renamed it.
    while (loaded.contents().pending() != null) {
      Optional<CatalogTable.Stamp> again = table.stamp(raw, database);
      if (again.equals(stamp)) {
        break;
      }
      stamp = again;
      loaded = load(raw, stamp);
    }
    publish(loaded, started);
    return loaded;
  }

  /** An older state replaces a newer one only if it was read later, as after a restore. */
  synchronized void publish(State loaded, long started) {
    if (loaded != state && (started - published > 0 || loaded.isNewerThan(state))) {
      state = loaded;
      published = System.nanoTime();
    }
    checked = started - checked > 0 ? started : checked;
  }

  private State load(Connection raw, Optional<CatalogTable.Stamp> stamp) throws SQLException {
    State known = state;
    String id = stamp.map(CatalogTable.Stamp::id).orElse(null);
    if (stamp.isEmpty()
        || !stamp.get().id().equals(known.id())
        || stamp.get().revision() != known.contents().revision()) {
      Optional<CatalogTable.Revision> stored =
          stamp.isEmpty() ? Optional.empty() : table.read(raw, database, stamp.get());
      if (stored.isEmpty()) {
        requireGone(raw, known);
        return State.NONE;
      }
      known = unlock(id, stored.get(), Objects.equals(id, known.id()) ? known : State.NONE);
    }
    Pending pending = known.contents().pending();
    boolean applied =
        pending != null
            && table.hasColumn(raw, database, pending.table(), pending.marker())
                == pending.appears();
    return applied == known.applied()
        ? known
        : new State(id, known.contents(), applied, known.keyring(), known.collations());
  }

  private State unlock(@Nullable String id, CatalogTable.Revision stored, State earlier)
      throws SQLException {
    Keyring keyring = earlier.keyring();
    Keyring.Opened opened =
        keyring == null ? Keyring.open(keys, stored.sealed()) : keyring.reopen(stored.sealed());
    Contents contents = Body.decode(opened.body());
    if (contents.revision() != stored.number()) {
      throw Errors.tampered("The catalog's revision number");
    }
    Map<String, Collation> collations = new TreeMap<>();
    for (Map.Entry<String, byte[]> pinned : contents.collations().entrySet()) {
      Collation collation = earlier.collations().get(pinned.getKey());
      collations.put(
          pinned.getKey(),
          collation != null ? collation : Collations.restore(pinned.getKey(), pinned.getValue()));
    }
    return new State(id, contents, false, opened.keyring(), collations);
  }

  /** A catalog may vanish only together with its tables. */
  private void requireGone(Connection raw, State known) throws SQLException {
    for (Table protectedTable : known.schema().tables()) {
      if (table.hasColumn(
          raw, database, protectedTable.name(), Objects.requireNonNull(protectedTable.marker()))) {
        throw missing(protectedTable.name());
      }
    }
  }

  static SQLException missing(String table) {
    return Errors.setup(
        "The table " + table + " is encrypted, but the database's catalog does not know it",
        "Restore the table " + Names.CATALOG + " from the same backup as the data.");
  }
}
