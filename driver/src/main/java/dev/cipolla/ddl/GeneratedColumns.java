package dev.cipolla.ddl;

import dev.cipolla.dialect.GenerationRules;
import dev.cipolla.error.Errors;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides who generates each generated column of a draft. The driver does if the policy protects
 * the column or one that it reads.
 */
final class GeneratedColumns {
  private final Draft draft;
  private final Protection protection;
  private final Syntax syntax;
  private final String name;

  GeneratedColumns(Draft draft, Protection protection) {
    this.draft = draft;
    this.protection = protection;
    this.syntax = draft.ddl.dialect.syntax();
    this.name = draft.base.name();
  }

  /**
   * The onions of a column that is protected only for what it is made from. A function of a value
   * can show more than the value's own onions do, so it gets none but what a key needs.
   */
  static Rule inherited(boolean isKey) {
    return new Rule(false, isKey ? Set.of(Form.DET) : Set.of(), Set.of());
  }

  static boolean isKey(Table table, Column column) {
    return Stream.concat(
            table.indexes().stream().filter(Table.Index::isKey).map(Table.Index::columns),
            table.foreignKeys().stream().map(Table.ForeignKey::columns))
        .flatMap(List::stream)
        .anyMatch(column::isNamed);
  }

  static GenerationRules rules(DdlContext ddl, String what) throws SQLException {
    return ddl.schemas
        .generations()
        .orElseThrow(
            () ->
                Errors.refusal(
                    what
                        + " on this database, since the policy protects it or a column that it reads",
                    "Use an ordinary column, and let the application fill it."));
  }

  /** {@code keyed} has the draft's indexes and foreign keys. */
  void apply(Table keyed) throws SQLException {
    for (Draft.Slot slot : draft.slots) {
      Column old = slot.old;
      if (slot.now.generated()) {
        decide(slot, keyed);
      } else if (old != null && old.isComputed()) {
        rules(slot).checkChange(Generation.of(old, syntax).orElse(null), null);
      }
    }
    for (Draft.Slot slot : draft.slots) {
      if (slot.now.isComputed()) {
        check(slot, draft.shape(keyed));
      }
    }
  }

  private GenerationRules rules(Draft.Slot slot) throws SQLException {
    return rules(draft.ddl, "the generated column " + name + "." + slot.now.name());
  }

  private void decide(Draft.Slot slot, Table keyed) throws SQLException {
    Column old = slot.old;
    Generation before = old == null ? null : Generation.of(old, syntax).orElse(null);
    Generation now = Generation.of(slot.now, syntax).orElse(null);
    Storage.Encrypted stored =
        old != null && old.storage() instanceof Storage.Encrypted cells ? cells : null;
    if (stored != null && before != null) {
      before = followRenames(before, slot);
      now = slot.spec == null ? before : now;
    }
    String sql = now == null ? slot.now.definition() : now.sql();
    List<Column> sources = RowExpressions.columns(sql, draft.shape(keyed), syntax);
    slot.regenerated = !Objects.equals(before, now) || draft.changes(sources);
    Policy policy = draft.coming != null ? draft.coming : draft.policy;
    boolean named = !Rules.of(policy, name, slot.now).isPlain();
    boolean inherits =
        sources.stream().anyMatch(source -> source != slot.now && draft.protects(source));
    if (!named && !inherits && (stored == null || draft.releases)) {
      if (stored != null) {
        release(slot);
      }
      return;
    }
    GenerationRules rules = rules(slot);
    if (old != null) {
      rules.checkChange(before, now);
    }
    slot.now = slot.now.withDefinition(Objects.requireNonNull(now).clause());
    Rule rule = stored == null ? inherited(false) : Rules.of(stored);
    if (!named && isKey(keyed, slot.now)) {
      rule = rule.withOnions(union(rule.open(), Form.DET), rule.sealed());
    }
    slot.regenerated |= stored == null || slot.getsNewValues() || !rule.equals(Rules.of(stored));
    if (slot.regenerated) {
      // Under a wildcard, onions that a new type cannot have are dropped rather than refused.
      Policy own =
          named && stored == null ? policy : Policy.EMPTY.with(name, Policy.WILDCARD, rule);
      protection.store(
          slot,
          Storages.create(
              policy.binds(name) ? own.binding(name) : own,
              name,
              slot.now,
              draft.ddl.schema().format()));
    } else {
      Storage.Encrypted kept = Objects.requireNonNull(stored);
      protection.store(
          slot,
          new Storage.Encrypted(slot.now.type(), kept.keyId(), kept.encoding(), kept.cells()));
    }
  }

  private static Set<Form> union(Set<Form> forms, Form more) {
    return Stream.concat(forms.stream(), Stream.of(more)).collect(Collectors.toSet());
  }

  private Generation followRenames(Generation generation, Draft.Slot slot) throws SQLException {
    Map<String, String> renames = new HashMap<>();
    for (Column source : RowExpressions.columns(generation.sql(), draft.base, syntax)) {
      Optional<String> next = draft.former(source.name()).map(kept -> kept.now.name());
      if (slot.spec == null && next.filter(source::isNamed).isEmpty()) {
        rules(slot).checkLoss(source.name(), next.isEmpty(), false);
        renames.put(source.name().toLowerCase(Locale.ROOT), next.orElseThrow());
      }
    }
    return new Generation(
        RowExpressions.renamed(generation.sql(), renames, syntax), generation.stored());
  }

  private void release(Draft.Slot slot) {
    Column plain = slot.now.withStorage(new Storage.Plain(slot.now.type(), slot.now.name()), null);
    slot.now = plain.withDefinition(draft.ddl.schemas.writer().definition(plain, draft.collation));
  }

  private void check(Draft.Slot slot, Table table) throws SQLException {
    Column column = slot.now;
    Generation generation = Generation.of(column, syntax).orElseThrow();
    GenerationRules rules = rules(slot);
    rules.check(table, column, generation);
    Set<Column> sources = RowExpressions.sources(List.of(generation.sql()), table, syntax);
    for (Table.ForeignKey key : table.foreignKeys()) {
      if (key.columns().stream().anyMatch(column::isNamed)) {
        rules.checkForeignKey(key, generation, false);
      } else if (sources.stream()
          .anyMatch(source -> key.columns().stream().anyMatch(source::isNamed))) {
        rules.checkForeignKey(key, generation, true);
      }
    }
    boolean followsZone =
        sources.stream().anyMatch(source -> source.type().kind() == Kind.TIMESTAMP)
            || SqlText.names(generation.sql(), syntax).contains("from_unixtime");
    if (followsZone && !generation.stored()) {
      throw Errors.refusal(
          "the virtual column "
              + name
              + "."
              + column.name()
              + ", whose value depends on the reader's time zone, while the policy has it computed when it is written",
          "Make it STORED.");
    }
  }
}
