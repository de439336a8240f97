package dev.cipolla.catalog;

import dev.cipolla.keys.Keyring;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one connection sees it, with its own encrypted temporary tables. Those are never
 * stored, and their keys exist only here. It serves that connection's thread alone.
 */
public final class SessionStore implements CatalogStore {
  /**
   * A temporary table with protected columns.
   *
   * @param harmless the encrypted columns that have never been given protected values
   * @param keys a catalog that is stored nowhere, and has its ciphers
   */
  public record Temporary(Table table, Set<String> harmless, Catalog keys) {}

  private final CatalogStore shared;
  private final Map<String, Temporary> tables = new HashMap<>();
  private @Nullable Catalog basis;
  private @Nullable Catalog extended;

  public SessionStore(CatalogStore shared) {
    this.shared = shared;
  }

  public CatalogStore shared() {
    return shared;
  }

  public Map<String, Temporary> tables() {
    return Collections.unmodifiableMap(tables);
  }

  public void put(Temporary temporary) {
    tables.put(temporary.table().name(), temporary);
    extended = null;
  }

  public void remove(String name) {
    tables.remove(name);
    extended = null;
  }

  @Override
  public Catalog current() {
    Catalog known = shared.current();
    if (tables.isEmpty()) {
      return known;
    } else if (extended == null || !known.equals(basis)) {
      basis = known;
      extended = ((Snapshot) known).with(tables);
    }
    return extended;
  }

  @Override
  public Catalog recent(Connection raw) throws SQLException {
    shared.recent(raw);
    return current();
  }

  @Override
  public Catalog refresh(Connection raw) throws SQLException {
    shared.refresh(raw);
    return current();
  }

  @Override
  public void requireUsable(Connection raw, Collection<TableName> names) throws SQLException {
    shared.requireUsable(raw, permanent(names));
  }

  @Override
  public boolean lacks(Connection raw, TableName name) throws SQLException {
    return !permanent(List.of(name)).isEmpty() && shared.lacks(raw, name);
  }

  @Override
  public Catalog confirm(Connection raw, Collection<TableName> names) throws SQLException {
    shared.confirm(raw, permanent(names));
    return current();
  }

  @Override
  public void requireDefinable(Connection raw, Collection<TableName> names, boolean holdsValues)
      throws SQLException {
    shared.requireDefinable(raw, permanent(names), holdsValues);
  }

  /** No other client can change a temporary table. */
  private List<TableName> permanent(Collection<TableName> names) {
    return names.stream()
        .filter(
            name ->
                current()
                    .table(name.name())
                    .filter(table -> tables.containsKey(table.name()))
                    .isEmpty())
        .toList();
  }

  @Override
  public List<SQLException> inspect(Connection raw, Collection<String> tables) throws SQLException {
    return shared.inspect(raw, tables);
  }

  @Override
  public void requireFinished(Connection raw) throws SQLException {
    shared.requireFinished(raw);
  }

  @Override
  public void connectsWith(Connector connector) {
    shared.connectsWith(connector);
  }

  @Override
  public List<Table> retired() {
    return shared.retired();
  }

  @Override
  public long revision() {
    return shared.revision();
  }

  @Override
  public boolean exists() {
    return shared.exists();
  }

  @Override
  public boolean isUnsettled() {
    return shared.isUnsettled();
  }

  @Override
  public List<String> warnings() {
    return shared.warnings();
  }

  @Override
  public Keyring keyring() throws SQLException {
    return shared.keyring();
  }

  @Override
  public Optional<Editor> edit(Connection raw, int waitSeconds) throws SQLException {
    return shared.edit(raw, waitSeconds);
  }

  @Override
  public Catalog imagine(Connection raw, Schema schema) throws SQLException {
    return shared.imagine(raw, schema);
  }

  @Override
  public void doubt() {
    shared.doubt();
  }

  @Override
  public CatalogStore fork() {
    return shared.fork();
  }

  @Override
  public CatalogStore forCurrentDatabase(Connection raw) throws SQLException {
    CatalogStore found = shared.forCurrentDatabase(raw);
    return found.equals(shared) ? this : found;
  }
}
