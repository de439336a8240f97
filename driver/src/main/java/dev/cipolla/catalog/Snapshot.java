package dev.cipolla.catalog;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.schema.View;
import dev.cipolla.value.Collation;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A schema with the keys and collations of one {@link State}, indexed for look-ups. */
final class Snapshot implements Catalog {
  private static final AtomicLong VERSIONS = new AtomicLong();

  private static final Pattern WORD = Pattern.compile("[`\"]([^`\"]+)[`\"]|[\\p{L}\\p{N}_$]+");

  private record Use(String column, Storage.Encrypted storage) {}

  private final long version = VERSIONS.incrementAndGet();
  private final State state;
  private final Schema schema;
  private final List<Policy> demanded;
  private final Dialect dialect;
  private final Map<String, SessionStore.Temporary> temporary;
  private final Set<String> guarded = new HashSet<>(List.of(Names.CATALOG, Names.LOCK));
  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, Set<Trigger.Event>> events = new HashMap<>();
  private final Map<String, List<TableName>> behind = new ConcurrentHashMap<>();
  private final Map<Use, ColumnCipher> ciphers = new ConcurrentHashMap<>();

  /**
   * {@code demanded} are the policies that the stored tables must satisfy, whatever the catalog
   * says.
   */
  Snapshot(State state, Schema schema, List<Policy> demanded, Dialect dialect) {
    this(state, schema, demanded, dialect, Map.of());
  }

  private Snapshot(
      State state,
      Schema schema,
      List<Policy> demanded,
      Dialect dialect,
      Map<String, SessionStore.Temporary> temporary) {
    this.temporary = temporary;
    this.demanded = demanded;
    this.state = state;
    this.schema = schema;
    this.dialect = dialect;
    schema.tables().forEach(table -> tables.put(table.name(), table));
    Stream.of(
            tables.keySet().stream(),
            schema.views().stream().map(View::name),
            schema.procedures().stream().map(Procedure::name),
            schema.programs().functions().stream().map(Procedure::name),
            // No stand-in stops a block or a view that would pass these triggers on the server.
            schema.programs().triggers().stream().filter(Trigger::isWhole).map(Trigger::table),
            schema.policy().tableNames().stream().filter(schema.policy()::protects))
        .flatMap(names -> names)
        .forEach(name -> guarded.add(Policy.fold(name)));
    for (Trigger trigger : schema.programs().triggers()) {
      events
          .computeIfAbsent(
              Policy.fold(trigger.table()), table -> EnumSet.noneOf(Trigger.Event.class))
          .add(trigger.event());
    }
  }

  /** The protected tables that a view or procedure names, also through others. */
  List<TableName> tablesBehind(String name) {
    if (schema.views().isEmpty() && schema.procedures().isEmpty()) {
      return List.of();
    }
    return !guards(name)
        ? List.of()
        : behind.computeIfAbsent(
            name,
            first -> {
              Set<String> words = new HashSet<>();
              addWords(first, words);
              return tables.keySet().stream()
                  .filter(table -> words.contains(Policy.fold(table)))
                  .map(table -> new TableName(null, table))
                  .toList();
            });
  }

  private void addWords(String object, Set<String> words) {
    Stream.concat(
            schema.views().stream()
                .filter(view -> view.name().equalsIgnoreCase(object))
                .map(View::sql),
            schema.procedure(object).map(Procedure::sql).stream())
        .flatMap(sql -> WORD.matcher(sql).results())
        .map(word -> Policy.fold(word.group(1) != null ? word.group(1) : word.group()))
        .filter(word -> guards(word) && words.add(word))
        .toList()
        .forEach(word -> addWords(word, words));
  }

  /** The same catalog with one connection's temporary tables, by their names. */
  Snapshot with(Map<String, SessionStore.Temporary> own) {
    Schema all = schema;
    for (SessionStore.Temporary each : own.values()) {
      all = all.with(each.table());
    }
    return new Snapshot(state, all, demanded, dialect, Map.copyOf(own));
  }

  @Override
  public boolean isSecret(Table table, Column column) {
    SessionStore.Temporary own = temporary.get(table.name());
    return column.storage() instanceof Storage.Encrypted
        && (own == null || !own.harmless().contains(column.name()));
  }

  State state() {
    return state;
  }

  @Override
  public long version() {
    return version;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean guards(String word) {
    return guarded.contains(Policy.fold(word));
  }

  @Override
  public Set<Trigger.Event> triggeringEvents(String word) {
    return events.isEmpty() ? Set.of() : events.getOrDefault(Policy.fold(word), Set.of());
  }

  @Override
  public Optional<Table> table(String name) {
    return Optional.ofNullable(tables.get(dialect.foldTableName(name)));
  }

  @Override
  public void requireNoExposure(Table table) throws SQLException {
    TableWatch.requireNoExposure(table, table.isProtected() ? demanded : List.of(policy()));
  }

  @Override
  public Optional<View> view(String name) {
    return schema.view(dialect.foldTableName(name));
  }

  @Override
  public ColumnCipher cipher(String table, String column, Storage.Encrypted storage)
      throws SQLException {
    SessionStore.Temporary own = temporary.get(table);
    if (own != null) {
      return own.keys().cipher(table, column, storage);
    }
    Use use = new Use(table + "." + column, storage);
    ColumnCipher cipher = ciphers.get(use);
    if (cipher == null) {
      String name = storage.type().collation();
      Collation collation = name == null ? null : state.collations().get(name);
      cipher =
          Objects.requireNonNull(state.keyring())
              .cipher(storage.keyId(), use.column(), storage.encoding(), storage.type(), collation)
              .forCells(storage.cells());
      ciphers.put(use, cipher);
    }
    return cipher;
  }

  @Override
  public Optional<Collation> collation(String name) {
    return Optional.ofNullable(state.collations().get(name));
  }
}
