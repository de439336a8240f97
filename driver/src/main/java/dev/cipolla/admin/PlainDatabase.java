package dev.cipolla.admin;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Sql;
import dev.cipolla.engine.Session;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.SchemaObject;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A database that is not encrypted yet, for the commands that look ahead. It is only read. */
public final class PlainDatabase implements AutoCloseable {
  private final Endpoint endpoint;
  private @Nullable Connection planning;

  private PlainDatabase(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  public static PlainDatabase open(Database database) throws SQLException {
    return new PlainDatabase(Endpoint.open(database));
  }

  /** What {@code encrypt} would create. Fails if the policy names something that is not there. */
  public List<SchemaObject> objects(Policy policy, Consumer<String> notices) throws SQLException {
    return CopyPlan.objectsToEncrypt(endpoint, policy, notices);
  }

  /** The kinds of object that this user cannot see. */
  public Collection<String> hiddenKinds() throws SQLException {
    return Visibility.of(endpoint.raw(), endpoint.dialect()).missing().values();
  }

  /** The driver's engine under the URL's settings, and with a key that is thrown away. */
  public Session session() throws SQLException {
    if (planning == null) {
      planning =
          Connections.open(endpoint.database().settings(), KeySource.throwaway(), Policy.EMPTY);
    }
    return Connections.session(planning);
  }

  public List<StoredValues.Unfit> unfitValues(Catalog future) throws SQLException {
    return StoredValues.find(endpoint, endpoint, future);
  }

  public long rows(String table) throws SQLException {
    return endpoint.count(table);
  }

  public long distinctValues(String table, String column) throws SQLException {
    String sql =
        "SELECT COUNT(DISTINCT " + endpoint.quote(column) + ") FROM " + endpoint.quote(table);
    return Long.parseLong(Sql.column(endpoint.raw(), sql).get(0));
  }

  @Override
  public void close() throws SQLException {
    try (endpoint) {
      if (planning != null) {
        planning.close();
      }
    }
  }
}
