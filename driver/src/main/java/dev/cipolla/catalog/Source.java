package dev.cipolla.catalog;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Log;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The stored catalog of one database under one key, and what this JVM knows of it. All its
 * connections share one, from any thread. It asks the server on the caller's connection, and must
 * never commit, keep a lock or start a snapshot there.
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
  final Revisions revisions;
  final String database;
  final KeySource keys;
  private final Map<Optional<Policy>, Store> stores = new ConcurrentHashMap<>();
  private volatile Knowledge knowledge = Knowledge.NONE;
  private volatile CatalogStore.@Nullable Connector connector;
  private volatile long checked = System.nanoTime();
  private long published = checked;

  private Source(Dialect dialect, String database, KeySource keys) {
    this.dialect = dialect;
    this.table = dialect.schemas().catalogTable();
    this.revisions = new Revisions(table, database, keys);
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

  /** A copy that no other connection learns from. */
  Source fork() {
    Source own = new Source(dialect, database, keys);
    own.knowledge = knowledge;
    own.doubt();
    return own;
  }

  /** Ends the lease. */
  void doubt() {
    checked = System.nanoTime() - 2 * CatalogStore.LEASE.toNanos();
    stores.values().forEach(Store::forgetFindings);
  }

  Store store(@Nullable Policy given) {
    return stores.computeIfAbsent(Optional.ofNullable(given), policy -> new Store(this, given));
  }

  void connectsWith(CatalogStore.Connector newest) {
    connector = newest;
  }

  Knowledge knowledge() {
    return knowledge;
  }

  State state() {
    return knowledge.state();
  }

  boolean leaseExpired() {
    return System.nanoTime() - checked > CatalogStore.LEASE.toNanos();
  }

  State refresh(Connection raw) throws SQLException {
    return refresh(raw, false);
  }

  /** Reads the catalog even if its number is the known one, as it can be after a restore. */
  State reread(Connection raw) throws SQLException {
    return refresh(raw, true);
  }

  private State refresh(Connection raw, boolean always) throws SQLException {
    long started = System.nanoTime();
    State before = state();
    Optional<CatalogTable.Stamp> stamp;
    try {
      stamp = table.stamp(raw, database);
    } catch (SQLException e) {
      // Nobody else can change the tables that it has locked.
      if (table.isShutOut(e)) {
        return state();
      }
      throw e;
    }
    if (state().id() != null
        && stamp.filter(seen -> seen.revision() >= state().contents().revision()).isEmpty()
        && table.mayLag(raw)) {
      return state();
    }
    State loaded = load(raw, stamp, always);
    // A marker says whether its DDL ran only while no later DDL has renamed it.
    while (loaded.contents().pending() != null) {
      Optional<CatalogTable.Stamp> again = table.stamp(raw, database);
      if (again.equals(stamp)) {
        break;
      }
      stamp = again;
      loaded = load(raw, stamp, false);
    }
    if (keys.pin().isSet()) {
      PinCheck.require(keys.pin(), before, loaded);
    }
    State known = state();
    if (known != State.NONE && loaded.contents().revision() != known.contents().revision()) {
      Log.info(
          "Reloaded the catalog of " + database + " at revision " + loaded.contents().revision());
    }
    publish(loaded, started);
    return loaded;
  }

  /** An older state replaces a newer one only if it was read later, as after a restore. */
  synchronized void publish(State loaded, long started) {
    State known = state();
    if (loaded != known && (started - published > 0 || loaded.isNewerThan(known))) {
      knowledge = knowledge.with(loaded);
      published = System.nanoTime();
    }
    checked = started - checked > 0 ? started : checked;
  }

  synchronized void adjust(Table stored, Table actual) {
    knowledge = knowledge.with(new Knowledge.Adjustment(stored, actual));
  }

  private State load(Connection raw, Optional<CatalogTable.Stamp> stamp, boolean always)
      throws SQLException {
    State known = state();
    if (always
        || stamp.isEmpty()
        || !stamp.get().id().equals(known.id())
        || stamp.get().revision() != known.contents().revision()) {
      Optional<State> stored = stamp.isEmpty() ? Optional.empty() : read(raw, stamp.get(), known);
      if (stored.isEmpty()) {
        requireGone(raw, known);
        return State.NONE;
      }
      known = stored.get();
    }
    Pending pending = known.contents().pending();
    return known.withApplied(
        pending != null
            && table.hasColumn(raw, database, pending.table(), pending.marker())
                == pending.appears());
  }

  /**
   * A lock that reading takes would last as long as the application's transaction, and on a replica
   * hold up the next change. So a connection in a transaction reads through another.
   */
  private Optional<State> read(Connection raw, CatalogTable.Stamp stamp, State known)
      throws SQLException {
    CatalogStore.Connector other = connector;
    if (other != null && table.locksToRead() && dialect.sessions().isInTransaction(raw)) {
      try (Connection aside = other.connect()) {
        // Behind a load balancer, it may have reached a server that lags.
        if (table.stamp(aside, database).filter(stamp::isNoLaterThan).isPresent()) {
          return revisions.read(aside, stamp, known);
        }
      } catch (SQLException noOtherConnection) {
        return revisions.read(raw, stamp, known);
      }
    }
    return revisions.read(raw, stamp, known);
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
        "Restore the table "
            + Names.CATALOG
            + " from the same backup as the data, or from a later one"
            + " and then run 'cipolla adopt --table "
            + table
            + "'.");
  }
}
