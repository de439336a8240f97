package dev.cipolla.catalog;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.keys.Keyring;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The right to change a catalog. It holds the database's lock on changes until it is closed. As DDL
 * does, taking it commits the connection's transaction.
 */
public final class Editor implements AutoCloseable {
  private static final int LOCK_SECONDS = 10;

  private final Source source;
  private final ChangeSupport changes;
  private final Store store;
  private final Connection raw;
  private final ChangeSupport.Scope committing;

  /** The keys that {@link #catalog} has handed out, which no write may forget. */
  private final Set<String> promised = new HashSet<>();

  /** Fixed, as a change would otherwise compare definitions from before and after one of them. */
  private final Map<String, Knowledge.Adjustment> adjustments;

  /** What the table holds. */
  private State stored = State.NONE;

  /** The same with the keys and collations that have been made since. */
  private State state = State.NONE;

  private Schema schema = Schema.EMPTY;

  private Editor(Source source, Store store, Connection raw) throws SQLException {
    this.source = source;
    this.store = store;
    this.raw = raw;
    this.changes = source.dialect.schemas().changes();
    this.adjustments = source.knowledge().adjustments();
    this.committing = changes.committing(raw);
  }

  static Optional<Editor> open(Source source, Store store, Connection raw, int waitSeconds)
      throws SQLException {
    Keyring keyring = source.state().keyring();
    if (keyring != null) {
      keyring.requireOwner("change definitions or keys");
    }
    Editor editor = new Editor(source, store, raw);

    try {
      if (source.table.lock(raw, source.database, waitSeconds)) {
        editor.settle(true);
        return Optional.of(editor);
      }
    } catch (SQLException | RuntimeException e) {
      try (editor) {
        throw e;
      }
    }
    editor.committing.close();
    return Optional.empty();
  }

  public Schema schema() {
    return schema;
  }

  private void reached(State newest) {
    stored = newest;
    state = newest;
    schema = store.schema(source.knowledge().at(newest, adjustments));
  }

  /** A catalog for a schema that is about to be written, with the keys that it will have. */
  public Catalog catalog(Schema schema) throws SQLException {
    Keyring known = state.keyring();
    State.storages(schema).stream()
        .map(Storage.Encrypted::keyId)
        .filter(id -> known == null || !known.holds(id))
        .forEach(promised::add);
    state = state.providing(List.of(schema), source.keys, raw);
    return new Snapshot(state, schema, List.of(), source.dialect);
  }

  public void write(Schema schema) throws SQLException {
    write(schema, null, retiredBy(schema), false);
  }

  /** Records DDL before it runs. {@link #settle} must follow, whatever its outcome. */
  public void announce(Pending pending) throws SQLException {
    write(schema, pending, state.contents().retired(), false);
  }

  /**
   * Records the outcome of the announced DDL.
   *
   * @param crashed whether whoever ran it is gone, and so has undone nothing
   */
  public void settle(boolean crashed) throws SQLException {
    reached(source.refresh(raw));
    Pending pending = state.contents().pending();
    if (pending == null) {
      return;
    }
    for (String sql :
        state.applied() ? pending.finish() : crashed ? pending.undo() : List.<String>of()) {
      try (ChangeSupport.Scope session = changes.forDefinitions(raw, LOCK_SECONDS, true)) {
        Sql.execute(raw, sql);
      } catch (SQLException e) {
        // After a crash, any of these may have run already, or have nothing to undo.
        if (!crashed || changes.isContention(e) || !raw.isValid(0)) {
          throw e;
        }
      }
    }
    Optional<Table> table = schema.table(pending.table());
    write(table.isPresent() ? schema.with(withPlainParts(table.get())) : schema);
  }

  private Table withPlainParts(Table table) throws SQLException {
    return source
        .dialect
        .schemas()
        .describe(raw, source.database, table.name())
        .map(table::withPlainPartsOf)
        .orElse(table);
  }

  /** Stores another keyring, and leaves no revision with the earlier one. */
  public void changeKeys(CatalogStore.KeyChange change) throws SQLException {
    Keyring keyring =
        change.apply(
            Objects.requireNonNull(state.providing(List.of(), source.keys, raw).keyring()));
    state =
        new State(
            state.id(), state.contents(), false, keyring, state.collations(), state.position());
    write(schema, null, state.contents().retired(), true);
  }

  /** Erases retired definitions, and the keys that only they have, from every revision. */
  public void forget(Predicate<Table> which) throws SQLException {
    write(schema, null, state.contents().retired().stream().filter(which.negate()).toList(), true);
  }

  /** The retired tables, and those whose markers this schema no longer has. */
  private List<Table> retiredBy(Schema next) {
    Set<String> markers = new HashSet<>();
    next.tables().forEach(table -> markers.add(table.marker()));
    return Stream.concat(
            state.contents().retired().stream(),
            state.contents().schema().tables().stream()
                .filter(table -> !markers.contains(table.marker())))
        .toList();
  }

  private void write(Schema now, @Nullable Pending pending, List<Table> retired, boolean purgeAll)
      throws SQLException {
    List<Schema> schemas = pending == null ? List.of(now) : List.of(now, pending.next());
    for (Schema each : schemas) {
      each.requireRulesFitFormat();
    }
    State provided = state.providing(schemas, source.keys, raw);
    Set<String> used = new HashSet<>(promised);
    schemas.forEach(each -> State.storages(each).forEach(storage -> used.add(storage.keyId())));
    Set<String> kept = new HashSet<>();
    State.storages(retired).forEach(storage -> kept.add(storage.keyId()));
    Keyring keyring = Objects.requireNonNull(provided.keyring()).retain(used, kept);
    Map<String, byte[]> pinned = new TreeMap<>(state.contents().collations());
    provided
        .collations()
        .forEach((name, collation) -> pinned.computeIfAbsent(name, absent -> collation.pinned()));

    if (state.id() == null) {
      source.table.create(raw, source.database);
    }
    CatalogTable.Stamp stamp = source.table.stamp(raw, source.database).orElseThrow();
    if (state.id() == null || stamp.revision() != state.contents().revision()) {
      requireUnchanged(stamp);
    }
    Contents contents =
        new Contents(
            stamp.revision() + 1, now, pending, pinned, retired, state.contents().unknown());
    Revisions.Position position =
        source.revisions.append(raw, purgeAll ? null : stored, contents, keyring);
    State written =
        new State(stamp.id(), contents, false, keyring, provided.collations(), position);
    source.publish(written, System.nanoTime());
    reached(written);
    if (position.base() == contents.revision()) {
      source.table.purge(raw, source.database, position.base(), purgeAll);
    }
  }

  /** A second guard, for servers that do not share their locks, as in a cluster. */
  private void requireUnchanged(CatalogTable.Stamp stamp) throws SQLException {
    long newest =
        source
            .table
            .read(raw, source.database, stamp)
            .map(CatalogTable.Revision::number)
            .orElse(0L);
    if (newest != state.contents().revision()) {
      throw Errors.retry("The catalog was changed by another connection");
    }
  }

  @Override
  public void close() throws SQLException {
    try (committing) {
      source.table.unlock(raw, source.database);
    }
  }
}
