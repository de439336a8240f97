package dev.cipolla.catalog;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Fault;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The catalog of one database as one principal sees it. Connections to that database share it. */
public interface CatalogStore {
  /** How long {@link #recent} trusts what it knows. */
  Duration LEASE = Duration.ofSeconds(1);

  /** Opens a connection of the wrapped driver. */
  @FunctionalInterface
  interface Connector {
    Connection connect() throws SQLException;
  }

  @FunctionalInterface
  interface KeyChange {
    Keyring apply(Keyring keyring) throws SQLException;
  }

  /**
   * Unlocks the database's catalog, and writes nothing. Where there is none, a policy must be
   * given, and the first change creates it. Within a JVM, the same database, key and policy give
   * the same instance, at the price of one short query.
   */
  static CatalogStore open(Connection raw, Dialect dialect, KeySource keys, @Nullable Policy policy)
      throws SQLException {
    Store store = Source.of(raw, dialect, keys).store(policy);
    store.admit(raw);
    return store;
  }

  /** The newest version that any connection has seen. Asks nothing of the server. */
  Catalog current();

  /**
   * As {@link #current}, but asks the server if no connection has for the time of a {@link #LEASE}.
   */
  Catalog recent(Connection raw) throws SQLException;

  /** Asks the server for a newer version, without disturbing the connection's transaction. */
  Catalog refresh(Connection raw) throws SQLException;

  /**
   * Refuses a statement on a table that is not as the catalog and the policy say, or that another
   * database's catalog may protect. It asks the server about each name once in a {@link #LEASE},
   * and may make {@link #current} show what another client has added to a table.
   */
  void requireUsable(Connection raw, Collection<TableName> names) throws SQLException;

  /** Whether the database had no such table or view at the last look. */
  boolean lacks(Connection raw, TableName name) throws SQLException;

  /** As {@link #requireUsable}, but it asks now. Gives the catalog as it then is. */
  Catalog confirm(Connection raw, Collection<TableName> names) throws SQLException;

  /**
   * As {@link #requireUsable}, for DDL. That may not misspell a new table, but may mend such a
   * table unless it {@code holdsValues}.
   */
  void requireDefinable(Connection raw, Collection<TableName> names, boolean holdsValues)
      throws SQLException;

  /** Asks about these tables now, and gives a refusal for each that needs to be adopted. */
  List<SQLException> inspect(Connection raw, Collection<String> tables) throws SQLException;

  /** Refuses a database that {@code cipolla encrypt} has not finished filling. */
  void requireFinished(Connection raw) throws SQLException;

  /** Lets a connection that is in a transaction read the catalog through another. */
  void connectsWith(Connector connector);

  /** The definitions that tables have had before, oldest first. */
  List<Table> retired();

  /** The number of the newest revision that any connection has seen; 0 if there is none. */
  long revision();

  /** False until the first change has stored the catalog. */
  boolean exists();

  /** True while DDL is running, and after its connection was lost. */
  boolean isUnsettled();

  /** One for each name in the given policy that matches nothing. */
  List<String> warnings();

  Keyring keyring() throws SQLException;

  /** Nothing if another connection keeps the lock for longer than {@code waitSeconds}. */
  Optional<Editor> edit(Connection raw, int waitSeconds) throws SQLException;

  /** A catalog that is stored nowhere, for planning statements against a schema to come. */
  Catalog imagine(Connection raw, Schema schema) throws SQLException;

  /** As {@link #edit}, with an error if the lock is not to be had. */
  default Editor requireEditor(Connection raw, int waitSeconds) throws SQLException {
    return edit(raw, waitSeconds)
        .orElseThrow(
            () ->
                Fault.LOCK_TIMEOUT.error(
                    "Another connection is changing this database's definitions or keys. Try again when it has finished."));
  }

  default void changeKeys(Connection raw, KeyChange change) throws SQLException {
    try (Editor editor = requireEditor(raw, 2)) {
      editor.changeKeys(change);
    }
  }

  /** Makes the next statement ask the server about the catalog and its tables. */
  void doubt();

  /**
   * A store for one transaction, whose changes no other connection may know of before it commits.
   */
  CatalogStore fork();

  /**
   * The store under the same keys and policy for where the connection is now; this one if it is
   * nowhere.
   */
  CatalogStore forCurrentDatabase(Connection raw) throws SQLException;
}
