package dev.cipolla.catalog;

import dev.cipolla.error.Errors;
import dev.cipolla.keys.Keyring;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A database's catalog for the connections that were given one policy, or none. */
final class Store implements CatalogStore {
  private final Source source;
  private final @Nullable Policy given;
  private volatile Snapshot snapshot;
  private volatile @Nullable State admitted;
  private volatile List<String> warnings = List.of();

  Store(Source source, @Nullable Policy given) {
    this.source = source;
    this.given = given;
    this.snapshot = new Snapshot(State.NONE, schema(State.NONE), source.dialect);
  }

  /** Checks that a connection may use the database as it is now. */
  void admit(Connection raw) throws SQLException {
    State state = source.refresh(raw);
    if (given == null && state.id() == null) {
      throw Errors.setup(
          "The database " + source.database + " has no Cipolla catalog, and no policy is given",
          "Check the URL. Give a policy (cipolla.policy or --policy) to start an encrypted database, or run 'cipolla encrypt' or 'cipolla migrate' on an existing one.");
    }
    if (given != null && (state != admitted || state.id() == null)) {
      warnings = GivenPolicy.check(given, state.schema(), raw, source.dialect);
      admitted = state;
    }
  }

  Schema schema(State state) {
    return given == null ? state.schema() : GivenPolicy.extend(state.schema(), given);
  }

  @Override
  public Catalog current() {
    Snapshot known = snapshot;
    return known.state() == source.state() ? known : renew();
  }

  private synchronized Catalog renew() {
    State state = source.state();
    if (snapshot.state() != state) {
      snapshot = new Snapshot(state, schema(state), source.dialect);
    }
    return snapshot;
  }

  @Override
  public Catalog recent(Connection raw) throws SQLException {
    return source.leaseExpired() ? refresh(raw) : current();
  }

  @Override
  public Catalog refresh(Connection raw) throws SQLException {
    source.refresh(raw);
    return current();
  }

  @Override
  public boolean exists() {
    return source.state().id() != null;
  }

  @Override
  public boolean isUnsettled() {
    return source.state().contents().pending() != null;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public Keyring keyring() throws SQLException {
    Keyring keyring = source.state().keyring();
    return keyring != null ? keyring : Keyring.create(source.keys);
  }

  @Override
  public Optional<Editor> edit(Connection raw, int waitSeconds) throws SQLException {
    return Editor.open(source, this, raw, waitSeconds);
  }

  @Override
  public Catalog imagine(Connection raw, Schema schema) throws SQLException {
    return new Snapshot(
        source.state().providing(List.of(schema), source.keys, raw), schema, source.dialect);
  }
}
