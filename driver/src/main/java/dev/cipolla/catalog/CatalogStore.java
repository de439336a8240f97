package dev.cipolla.catalog;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The catalog of one database as one principal sees it. Connections to that database share it. */
public interface CatalogStore {
  /**
   * Unlocks the database's catalog, after repairing any DDL that a crash interrupted; or creates it
   * if there is a policy and none yet. Within a JVM, the same database and key give the same
   * instance, at the price of one short query.
   */
  static CatalogStore open(Connection raw, Dialect dialect, KeySource keys, @Nullable Policy policy)
      throws SQLException {
    throw new UnsupportedOperationException();
  }

  /** The newest version that any connection has seen. Asks nothing of the server. */
  Catalog current();

  /** Asks the server for a newer version, without disturbing the connection's transaction. */
  Catalog refresh(Connection raw) throws SQLException;
}
