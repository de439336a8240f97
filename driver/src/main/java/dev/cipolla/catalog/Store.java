package dev.cipolla.catalog;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.Keyring;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.PolicyChange;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A database's catalog for the connections that were given one policy, or none. */
final class Store implements CatalogStore {
  private final Source source;
  private final @Nullable Policy given;

  /** The given rules without their default, which yields to what the catalog's policy names. */
  private final Policy named;

  private final TableWatch watch;
  private volatile Current current;
  private volatile @Nullable State admitted;
  private volatile List<String> warnings = List.of();

  /** A stored policy that has all the given rules, which spares comparing them again. */
  private volatile @Nullable Policy complete;

  /** The id of a catalog whose database is known to be complete. */
  private volatile @Nullable String finished;

  private record Current(Knowledge knowledge, Snapshot snapshot) {}

  Store(Source source, @Nullable Policy given) {
    this.source = source;
    this.given = given;
    this.named = given == null ? Policy.EMPTY : given.withDefaultOf(Policy.EMPTY);
    this.watch = new TableWatch(source, this);
    this.current = at(Knowledge.NONE);
  }

  /** Checks that a connection may use the database as it is now. */
  void admit(Connection raw) throws SQLException {
    State state = source.refresh(raw);
    if (given == null && state.id() == null) {
      throw Errors.setup(
          "The database " + source.database + " has no Cipolla catalog, and no policy is given",
          "Check the URL. Give a policy (cipolla.policy or --policy) to start an encrypted database, or run 'cipolla encrypt' or 'cipolla migrate' on an existing one.");
    }
    State before = admitted;
    if (given != null && (state != before || state.id() == null)) {
      // An onion that the owner adds later must not stop an application that is running.
      if (before == null || !Objects.equals(before.id(), state.id()) || before.isNewerThan(state)) {
        GivenPolicy.checkOnions(named, state.schema());
      }
      warnings = GivenPolicy.check(named, state.schema(), raw, source.dialect);
      GivenPolicy.checkDefault(given, state.schema(), raw, source.dialect);
      admitted = state;
    }
  }

  Schema schema(Knowledge knowledge) {
    Schema schema = knowledge.schema();
    if (given == null || schema.policy() == complete) {
      return schema;
    }
    if (PolicyChange.overlay(schema.policy(), given).equals(schema.policy())) {
      complete = schema.policy();
    }
    return GivenPolicy.extend(schema, given);
  }

  @Override
  public Snapshot current() {
    Current known = current;
    return known.knowledge() == source.knowledge() ? known.snapshot() : renew();
  }

  private synchronized Snapshot renew() {
    Knowledge knowledge = source.knowledge();
    if (current.knowledge() != knowledge) {
      current = at(knowledge);
    }
    return current.snapshot();
  }

  private Current at(Knowledge knowledge) {
    List<Policy> demanded = List.of(knowledge.remembered().withDefaultOf(Policy.EMPTY), named);
    return new Current(
        knowledge, new Snapshot(knowledge.state(), schema(knowledge), demanded, source.dialect));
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
  public void requireUsable(Connection raw, Collection<TableName> names) throws SQLException {
    watch.requireUsable(raw, names);
  }

  @Override
  public boolean lacks(Connection raw, TableName name) throws SQLException {
    return watch.lacks(raw, name);
  }

  @Override
  public Catalog confirm(Connection raw, Collection<TableName> names) throws SQLException {
    watch.confirm(raw, names);
    return current();
  }

  @Override
  public void requireDefinable(Connection raw, Collection<TableName> names, boolean holdsValues)
      throws SQLException {
    watch.requireDefinable(raw, names, holdsValues);
  }

  @Override
  public List<SQLException> inspect(Connection raw, Collection<String> tables) throws SQLException {
    return watch.inspect(raw, tables);
  }

  @Override
  public void requireFinished(Connection raw) throws SQLException {
    String id = source.state().id();
    if (id != null && id.equals(finished)) {
      return;
    }
    if (source
        .table
        .outline(raw, source.database, source.table.spelling(CatalogTable.JOURNAL))
        .isPresent()) {
      throw Errors.setup(
          "The database " + source.database + " is an unfinished copy, which lacks rows and keys",
          "Run the 'cipolla encrypt' that began it again, and let it finish.");
    }
    finished = id;
  }

  @Override
  public void connectsWith(Connector connector) {
    source.connectsWith(connector);
  }

  @Override
  public List<Table> retired() {
    return source.state().contents().retired();
  }

  @Override
  public long revision() {
    return source.state().contents().revision();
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
        source.state().imagining(schema, source.keys, raw), schema, List.of(), source.dialect);
  }

  void forgetFindings() {
    watch.forget();
  }

  @Override
  public void doubt() {
    source.doubt();
  }

  @Override
  public CatalogStore fork() {
    return source.fork().store(given);
  }

  @Override
  public CatalogStore forCurrentDatabase(Connection raw) throws SQLException {
    String database = source.dialect.schemas().database(raw);
    if (database == null || database.equals(source.database)) {
      return this;
    }
    Source other = Source.of(raw, source.dialect, source.keys);
    other.refresh(raw);
    return other.store(given);
  }
}
