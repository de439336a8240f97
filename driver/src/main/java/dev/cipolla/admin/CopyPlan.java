package dev.cipolla.admin;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.Editor;
import dev.cipolla.ddl.Inventory;
import dev.cipolla.ddl.Rehearsal;
import dev.cipolla.dialect.Sql;
import dev.cipolla.engine.Session;
import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a copy will create, worked out before anything is written.
 *
 * @param skipped what cannot be carried over, and why
 * @param policies the target's; null if it is plain
 */
record CopyPlan(
    List<SchemaObject> objects,
    Map<SchemaObject, String> skipped,
    KeySource keys,
    @Nullable Policies policies) {

  /**
   * The policy as it was given, and with a join for each foreign key. Tables are created under the
   * latter, so that their rows have the shared keys by the time that the foreign keys are added.
   */
  record Policies(Policy given, Policy joined) {}

  private static final int LOCK_SECONDS = 10;

  static CopyPlan encrypting(
      Endpoint source, Endpoint target, Policy policy, KeySource keys, DatabaseCopy.Options options)
      throws SQLException {
    List<SchemaObject> objects = objectsToEncrypt(source, policy, options.log()::println);
    Policy joined = policy.withJoins(foreignKeyJoins(source, policy));
    target.unlock(keys, joined).keyring().requireOwner("encrypt a database");
    Map<SchemaObject, String> skipped = new LinkedHashMap<>();
    try (Connection definer = openDefiner(target, keys, joined)) {
      // Tables are rehearsed under the settings that they will be created in, which allow a zero
      // date.
      for (SchemaObject table :
          objects.stream()
              .filter(object -> object.kind() == SchemaObject.Kind.TABLE)
              .limit(1)
              .toList()) {
        for (String setting : target.io().settingsFor(target.raw(), table)) {
          Sql.execute(definer, setting);
        }
      }
      Session session = Connections.session(definer);
      Rehearsal rehearsal = new Rehearsal(session, joined);
      for (SchemaObject object : objects) {
        rehearsal
            .refusal(object)
            .ifPresent(refusal -> skipped.put(object, String.valueOf(refusal.getMessage())));
      }
      Catalog future = session.store().imagine(session.raw(), rehearsal.schema());
      // The copy itself stops at a value that cannot be encrypted, but may not notice an altered
      // one.
      StoredValues.requireNone(
          options.dryRun()
              ? StoredValues.find(source, target, future)
              : StoredValues.unfitRows(source, target, future),
          options.log());
    }
    objects.removeAll(skipped.keySet());
    return new CopyPlan(objects, skipped, keys, new Policies(policy, joined));
  }

  /** The objects of a plain source. Fails if the policy does not fit it. */
  static List<SchemaObject> objectsToEncrypt(Endpoint source, Policy policy, Consumer<String> log)
      throws SQLException {
    if (source.schemas().names(source.raw(), false).stream().anyMatch(Names::isCatalogTable)) {
      throw Errors.setup(
          "The source is encrypted already", "Change its policy with 'cipolla migrate'.");
    }
    requireFinished(source);
    List<String> unmatched = policy.check(source.columns());
    if (!unmatched.isEmpty()) {
      throw Errors.setup(String.join(". ", unmatched), "Every name must match the source.");
    }
    return withTransactions(source, policy, log);
  }

  /**
   * The source's objects, with each table that will be protected in an engine that can roll back.
   */
  private static List<SchemaObject> withTransactions(
      Endpoint source, Policy policy, Consumer<String> log) throws SQLException {
    List<SchemaObject> objects = new ArrayList<>();
    for (SchemaObject object : source.schemas().objects(source.raw())) {
      Optional<BulkIo.Converted> converted =
          object.kind() == SchemaObject.Kind.TABLE
                  && Rules.covering(policy, object.name()).protects(object.name())
              ? source.io().withTransactions(object.sql())
              : Optional.empty();
      converted.ifPresent(table -> log.accept(table.notice(object.name())));
      objects.add(
          converted
              .map(
                  table ->
                      new SchemaObject(
                          object.kind(), object.name(), object.table(), table.definition()))
              .orElse(object));
    }
    return objects;
  }

  private static List<List<ColumnName>> foreignKeyJoins(Endpoint source, Policy policy)
      throws SQLException {
    Map<ColumnName, Column> columns = new HashMap<>();
    List<List<ColumnName>> joins = new ArrayList<>();
    for (String name : source.schemas().names(source.raw(), false)) {
      Table table = source.table(name);
      table.columns().forEach(column -> columns.put(new ColumnName(name, column.name()), column));
      for (Table.ForeignKey key : table.foreignKeys()) {
        for (int i = 0; i < key.columns().size(); i++) {
          joins.add(
              List.of(
                  new ColumnName(name, key.columns().get(i)),
                  new ColumnName(key.parent(), key.parentColumns().get(i))));
        }
      }
    }
    // A policy cannot spell a join on a column with a dot in its name.
    columns
        .entrySet()
        .removeIf(
            entry ->
                entry.getKey().column().contains(".")
                    || Rules.of(policy, entry.getKey().table(), entry.getValue()).isPlain());
    return joins.stream().filter(columns.keySet()::containsAll).toList();
  }

  static CopyPlan decrypting(Endpoint source, KeySource keys) throws SQLException {
    requireFinished(source);
    source.unlock(keys, null);
    List<SchemaObject> objects = inventory(source);
    for (Table table : source.catalog().tables()) {
      for (Column column : table.columns()) {
        if (column.storage() instanceof Storage.Encrypted storage) {
          // A principal who lacks a key learns it here, while the target is still empty.
          source.catalog().cipher(table.name(), column.name(), storage);
        }
      }
    }
    return new CopyPlan(objects, Map.of(), keys, null);
  }

  /** What an encrypted source holds, with what other clients have added to its tables. */
  private static List<SchemaObject> inventory(Endpoint source) throws SQLException {
    List<SQLException> problems = source.inspect();
    if (!problems.isEmpty()) {
      throw problems.get(0);
    }
    return Inventory.of(source.raw(), source.dialect(), source.catalog());
  }

  /**
   * Fails if the source's definitions are no longer these. Gives the tables whose counters moved.
   */
  List<SchemaObject> requireUnchanged(Endpoint source) throws SQLException {
    List<SchemaObject> now =
        new ArrayList<>(
            policies == null
                ? inventory(source)
                : withTransactions(source, policies.given(), told -> {}));
    List<SchemaObject> planned =
        Stream.concat(objects.stream(), skipped.keySet().stream()).toList();
    Set<String> before = Set.copyOf(definitions(source, planned));
    Set<String> after = Set.copyOf(definitions(source, now));
    for (SchemaObject object : Stream.concat(now.stream(), planned.stream()).toList()) {
      String definition = source.io().withoutCounter(object.sql());
      if (!before.contains(definition) || !after.contains(definition)) {
        throw Errors.setup(
            "The source's " + object + " has changed during the copy",
            "Stop the applications that use the source, drop the target and create it again, and run the command again.");
      }
    }
    now.removeAll(new HashSet<>(planned));
    return now;
  }

  private static List<String> definitions(Endpoint source, List<SchemaObject> objects) {
    return objects.stream().map(object -> source.io().withoutCounter(object.sql())).toList();
  }

  private static void requireFinished(Endpoint source) throws SQLException {
    if (Journal.existsIn(source)) {
      throw Errors.setup(
          "The source is itself an unfinished copy", "Run the command that began it again.");
    }
  }

  List<String> tables() {
    return objects.stream()
        .filter(object -> object.kind() == SchemaObject.Kind.TABLE)
        .map(SchemaObject::name)
        .toList();
  }

  List<SchemaObject> beforeRows() {
    return objects.stream().filter(CopyPlan::precedesRows).toList();
  }

  /** Indexes build faster at once, foreign keys may form a circle, and triggers must not fire. */
  List<SchemaObject> afterRows() {
    return objects.stream().filter(object -> !precedesRows(object)).toList();
  }

  private static boolean precedesRows(SchemaObject object) {
    return object.kind().compareTo(SchemaObject.Kind.TABLE) <= 0;
  }

  /** Equal for a run and the one that continues it. */
  int fingerprint(Endpoint source) {
    return List.of(definitions(source, objects), policies == null ? "" : policies.given().text())
        .hashCode();
  }

  /** A connection that creates the objects, through the encrypting driver if need be. */
  Connection openDefiner(Endpoint target) throws SQLException {
    return policies == null
        ? target.database().connect()
        : openDefiner(target, keys, policies.joined());
  }

  private static Connection openDefiner(Endpoint target, KeySource keys, Policy policy)
      throws SQLException {
    return Connections.openUnfinished(target.database().settings(), keys, policy);
  }

  /** Leaves the given policy in the target's catalog, also where it protects no table. */
  void storePolicy(Endpoint target) throws SQLException {
    if (policies != null) {
      CatalogStore store = target.unlock(keys, policies.given());
      try (Editor editor = store.requireEditor(target.raw(), LOCK_SECONDS)) {
        editor.write(editor.schema().withPolicy(policies.given()));
      }
    }
  }

  /** The {@link #identity} of each object that an earlier run created. */
  Set<String> presentIn(Endpoint target) throws SQLException {
    target.reloadCatalog();
    List<SchemaObject> present =
        policies == null
            ? target.schemas().objects(target.raw())
            : Inventory.of(target.raw(), target.dialect(), target.catalog());
    return present.stream().map(CopyPlan::identity).collect(Collectors.toSet());
  }

  /** An index is known by its table's name alone, so its SQL tells it from the others. */
  static String identity(SchemaObject object) {
    String name =
        object.kind() == SchemaObject.Kind.INDEX || object.kind() == SchemaObject.Kind.ADDITION
            ? object.sql()
            : object.name();
    return (object.kind() + " " + object.table() + " " + name).toLowerCase(Locale.ROOT);
  }
}
