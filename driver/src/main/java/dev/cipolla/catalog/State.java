package dev.cipolla.catalog;

import dev.cipolla.dialect.CollationLearner;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Form;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A revision of the catalog, unlocked.
 *
 * @param id the stored catalog's, or null while there is none
 * @param applied whether the pending DDL has run
 * @param keyring null until the first change makes one
 */
record State(
    @Nullable String id,
    Contents contents,
    boolean applied,
    @Nullable Keyring keyring,
    Map<String, Collation> collations,
    Revisions.Position position) {
  static final State NONE =
      new State(null, Contents.NONE, false, null, Map.of(), Revisions.Position.NONE);

  State withApplied(boolean hasRun) {
    return hasRun == applied
        ? this
        : new State(id, contents, hasRun, keyring, collations, position);
  }

  /** The schema that the tables on the server have. */
  Schema schema() {
    Pending pending = contents.pending();
    return applied && pending != null ? pending.next() : contents.schema();
  }

  boolean isNewerThan(State other) {
    int order = Long.compare(contents.revision(), other.contents.revision());
    return order > 0 || (order == 0 && applied && !other.applied);
  }

  /** The keys and collations that the schemas need are added; those there already stay. */
  State providing(List<Schema> schemas, KeySource source, Connection raw) throws SQLException {
    return providing(schemas, source, raw, true);
  }

  /**
   * As {@link #providing}, for planning alone. That needs no new key for sums, which takes seconds
   * to make.
   */
  State imagining(Schema schema, KeySource source, Connection raw) throws SQLException {
    return providing(List.of(schema), source, raw, false);
  }

  private State providing(List<Schema> schemas, KeySource source, Connection raw, boolean withSums)
      throws SQLException {
    Keyring keys = keyring != null ? keyring : Keyring.create(source);
    Map<String, Collation> pinned = new TreeMap<>(collations);
    for (Schema schema : schemas) {
      for (Storage.Encrypted storage : storages(schema)) {
        boolean sums = withSums && storage.open(Form.HOM).isPresent();
        if (!keys.holds(storage.keyId()) || (sums && !keys.adds(storage.keyId()))) {
          keys = keys.withKey(storage.keyId(), sums, replaced(schema, storage.keyId()));
        }
        String name = storage.type().collation();
        if (name != null && !pinned.containsKey(name) && Collations.supports(name)) {
          pinned.put(name, CollationLearner.learn(raw, name));
        }
      }
    }
    return new State(id, contents, applied, keys, pinned, position);
  }

  /** Every storage that is in use, being filled, or planned. */
  static List<Storage.Encrypted> storages(Schema schema) {
    Job job = schema.job();
    Stream<Storage> planned = job == null ? Stream.empty() : job.moves().stream().map(Job.Move::to);
    List<Storage.Encrypted> storages = storages(schema.tables());
    planned
        .filter(Storage.Encrypted.class::isInstance)
        .map(Storage.Encrypted.class::cast)
        .forEach(storages::add);
    return storages;
  }

  static List<Storage.Encrypted> storages(List<Table> tables) {
    List<Storage.Encrypted> storages = new ArrayList<>();
    for (Table table : tables) {
      for (Column column : table.columns()) {
        if (column.storage() instanceof Storage.Encrypted storage) {
          storages.add(storage);
        }
      }
    }
    return storages;
  }

  /** The keys that columns give up for this one. */
  private static Set<String> replaced(Schema schema, String keyId) {
    Set<String> replaced = new HashSet<>();
    Job job = schema.job();
    for (Job.Move move : job == null ? List.<Job.Move>of() : job.moves()) {
      Optional<Column> column =
          schema.table(move.table()).flatMap(table -> table.column(move.column()));
      if (move.to() instanceof Storage.Encrypted to
          && to.keyId().equals(keyId)
          && column.isPresent()
          && column.get().storage() instanceof Storage.Encrypted from) {
        replaced.add(from.keyId());
      }
    }
    return replaced;
  }
}
