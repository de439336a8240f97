package dev.cipolla.admin;

import dev.cipolla.catalog.Drift;
import dev.cipolla.change.Mover;
import dev.cipolla.change.Workbench;
import dev.cipolla.ddl.Migration;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes tables into the catalog as the server has them, after a restore or another client's DDL.
 */
final class Adoption {
  private final List<String> names = new ArrayList<>();
  private final Set<String> replacedKeys = new HashSet<>();
  private Schema schema;

  /** Works out the schema to come, and writes nothing. */
  Adoption(Runner runner, Schema present, List<String> tables) throws SQLException {
    schema = present;
    for (String given : tables) {
      String name = runner.dialect().foldTableName(spelling(runner, given));
      names.add(name);
      schema = schema.withPolicy(Rules.covering(schema.policy(), name));
      Table physical = runner.dialect().schemas().describe(runner.raw(), null, name).orElseThrow();
      Optional<String> marker = Drift.marker(physical);
      if (marker.isEmpty()) {
        schema = schema.without(name);
        continue;
      }
      Table definition =
          Stream.concat(present.tables().stream(), runner.store().retired().stream())
              .filter(table -> marker.get().equalsIgnoreCase(table.marker()))
              .min(Comparator.comparing(table -> !table.name().equals(name)))
              .orElseThrow(
                  () ->
                      Errors.setup(
                          "The catalog has no definition of "
                              + name
                              + " as it is now: it comes from another database or a later time, or 'cipolla forget' has erased it",
                          "Restore the whole dump, with its table "
                              + Names.CATALOG
                              + ", into another database, and copy the rows from there."));
      Drift drift = new Drift(definition.withName(name), physical, schema);
      Optional<String> damage = drift.damage();
      if (damage.isPresent()) {
        throw Errors.setup(
            "The table " + name + " " + damage.get(),
            "Undo that change, or restore the table from a dump.");
      }
      take(drift.actual(), present);
    }
    if (!runner.store().keyring().masters().earlierIds().isEmpty()) {
      // After a leak, any key that is no longer in use may be one of the leaked ones.
      Set<String> restored = keyIds(schema);
      restored.removeAll(keyIds(present));
      replacedKeys.addAll(restored);
    }
  }

  private static Set<String> keyIds(Schema schema) {
    return schema.tables().stream()
        .flatMap(table -> table.columns().stream())
        .map(Column::storage)
        .filter(Storage.Encrypted.class::isInstance)
        .map(storage -> ((Storage.Encrypted) storage).keyId())
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** The table's name as the server has it. */
  private static String spelling(Runner runner, String given) throws SQLException {
    return runner.dialect().schemas().names(runner.raw(), false).stream()
        .filter(name -> name.equalsIgnoreCase(given) && !Names.isReserved(name))
        .min(Comparator.comparing(name -> !name.equals(given)))
        .orElseThrow(
            () ->
                Fault.UNKNOWN_TABLE.error(
                    "The database has no table " + given + ". Restore it first."));
  }

  private void take(Table table, Schema present) {
    Policy policy = schema.policy();
    for (Column column : table.columns()) {
      if (column.storage() instanceof Storage.Encrypted stored) {
        if (!column.generated()
            && (policy.rule(table.name(), column.name()).isPlain()
                || policy.takesDefault(table.name(), column.name()))) {
          policy = policy.with(table.name(), column.name(), Rules.of(stored));
        }
        Optional<Storage> now =
            present
                .table(table.name())
                .flatMap(live -> live.column(column.name()))
                .map(Column::storage);
        if (now.orElse(null) instanceof Storage.Encrypted live
            && !live.keyId().equals(stored.keyId())) {
          replacedKeys.add(stored.keyId());
        }
      }
    }
    schema = schema.with(table).withPolicy(policy);
  }

  /** The change that then brings the tables to today's policy, and off keys that were rotated. */
  Migration migration(Runner runner, Schema taken, String command) throws SQLException {
    return Migration.ofTables(runner, taken, command, names, replacedKeys);
  }

  Schema schema() {
    return schema;
  }

  void write(Workbench bench) throws SQLException {
    bench.editor().write(schema);
    for (String name : names) {
      if (schema.table(name).isPresent()) {
        new Mover(bench).dropShadows(name);
      }
    }
  }
}
