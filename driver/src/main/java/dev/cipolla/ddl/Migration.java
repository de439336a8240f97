package dev.cipolla.ddl;

import dev.cipolla.change.Mover;
import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Format;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.PolicyChange;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A change of stored forms that a command asks for, checked as a whole before any of it is done.
 */
public final class Migration {
  private final Runner runner;
  private final Schema present;
  private final Job job;
  private final List<String> warnings;
  private final Dependents dependents;

  /** The tables whose generated columns the driver must take over first. */
  private final List<String> prepared = new ArrayList<>();

  /** {@code present} has the plain tables that change, too. */
  private Migration(
      Runner runner,
      String command,
      Schema present,
      Schema wanted,
      boolean regroups,
      List<String> warnings)
      throws SQLException {
    this.runner = runner;
    this.present = present;
    this.warnings = warnings;
    DdlContext ddl = new DdlContext(runner, () -> wanted, false);
    Constraints constraints = new Constraints(ddl, wanted);
    for (String name :
        new Job(command, true, JoinGroups.moves(present.tables(), wanted), wanted.policy())
            .tables()) {
      Table table = wanted.table(name).orElseThrow();
      constraints.check(table);
      Checks.requireComputable(ddl, planned(ddl, wanted), table);
      for (String child : ddl.schemas.children(ddl.raw, name)) {
        constraints.check(ddl.find(child).orElseThrow());
      }
    }
    Schema target =
        regroups
            ? JoinGroups.unify(wanted, present, true)
            : BoundTables.followKeys(wanted, present);
    job = new Job(command, true, JoinGroups.moves(present.tables(), target), target.policy());
    // While the rows are rewritten, their triggers wait in the catalog.
    dependents =
        Dependents.of(
            runner,
            planned(ddl, target),
            Mover.triggeredTables(ddl.raw, ddl.dialect, job, present));
    Mover.check(ddl.raw, ddl.dialect, job, present.withPrograms(dependents.programs()));
  }

  /** The schema as the planner is going to see it. */
  private static Schema planned(DdlContext ddl, Schema schema) throws SQLException {
    List<Table> tables = new ArrayList<>();
    for (Table table : schema.tables()) {
      tables.add(ddl.imagine(table, schema.policy()));
    }
    return schema.withTables(tables);
  }

  /** Brings every table to the policy. What that leaves out stays as protected as it is. */
  public static Migration toPolicy(Runner runner, Schema schema, Policy file) throws SQLException {
    DdlContext ddl = new DdlContext(runner, () -> schema, false);
    List<String> all = ddl.schemas.names(ddl.raw, false);
    boolean inherits = !file.statesDefault() && schema.policy().hasDefault();
    Policy given = Rules.covering(inherits ? file.withDefaultOf(schema.policy()) : file, all);
    Map<String, List<String>> existing = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String name : all) {
      existing.put(name, List.of());
      if (given.protects(name) || ddl.guards(name)) {
        names.add(name);
      }
    }
    Schema present = withTables(ddl, names);
    for (String name : names) {
      existing.put(
          name,
          present.table(ddl.local(name)).orElseThrow().declared().columns().stream()
              .map(Column::name)
              .toList());
    }
    Policy kept = PolicyChange.kept(inForce(present), given, existing);
    Policy policy = PolicyChange.overlay(given, kept);
    List<String> warnings = new ArrayList<>(policy.check(existing));
    if (inherits) {
      warnings.add(
          "The policy has no default, so the database's stays. To end it, write 'default: plain'");
    }
    List<String> prepared = new ArrayList<>();
    present = prepare(ddl, present, present.tables(), policy, prepared);
    for (String name : prepared) {
      warnings.add(
          "The generated columns and keys of "
              + name
              + " that depend on protected columns are protected too");
    }
    Schema wanted = present.withPolicy(policy);
    for (Table table : present.tables()) {
      List<Column> columns = new ArrayList<>();
      for (Column column : table.columns()) {
        Storage storage = storage(policy, table, column, schema.format());
        columns.add(column.withStorage(storage, null));
        if (storage instanceof Storage.Encrypted
            && !column.generated()
            && !Rules.of(given, table.name(), column)
                .hasOnionsOf(Rules.of(policy, table.name(), column))) {
          warnings.add(
              "The policy does not name "
                  + table.name()
                  + "."
                  + column.name()
                  + ", which stays "
                  + Rules.of(storage)
                  + ". To decrypt it, name it as plain");
        }
      }
      Table next = table.withColumns(columns);
      if (table.isBound() && next.hasProtectedColumns() && !next.isBound()) {
        warnings.add(
            "The policy does not list "
                + table.name()
                + " under 'bound', so a cell that is moved to another row will no longer fail");
      }
      wanted = wanted.with(next);
    }
    Migration migration = new Migration(runner, "migrate", present, wanted, true, warnings);
    migration.prepared.addAll(prepared);
    return migration;
  }

  /** The schema as it is once the driver generates what the policy is going to make it. */
  private static Schema prepare(
      DdlContext ddl, Schema present, List<Table> tables, Policy policy, List<String> changed)
      throws SQLException {
    Schema schema = present;
    for (Table table : tables) {
      Optional<TableChange> change = GeneratorChanges.before(ddl, table, policy);
      if (change.isPresent()) {
        schema = schema.with(change.get().after);
        changed.add(table.name());
      }
    }
    return schema;
  }

  /** The stored policy, with a rule for each column that is not stored as its wildcard says. */
  private static Policy inForce(Schema schema) {
    Policy policy = schema.policy();
    for (Table table : schema.tables()) {
      for (Column column : table.columns()) {
        boolean plain = policy.rule(table.name(), column.name()).isPlain();
        if (column.storage() instanceof Storage.Encrypted
            ? plain && !column.generated()
            : !plain && column.autoIncrement()) {
          policy = policy.with(table.name(), column.name(), Rules.of(column.storage()));
        }
      }
    }
    return policy;
  }

  /** The context's schema with these tables as the server has them now, be they plain or not. */
  private static Schema withTables(DdlContext ddl, List<String> names) throws SQLException {
    Schema present = ddl.schema();
    for (String name : names) {
      Table table = ddl.find(ddl.local(name)).orElseThrow();
      if (table.columns().stream().anyMatch(column -> Names.isMarker(column.name()))) {
        throw Errors.refusal(
            "to change the table "
                + name
                + ", which is encrypted but which the catalog does not know",
            "Run 'cipolla adopt --table " + name + "' first.");
      }
      present = present.with(ddl.current(table));
    }
    return present;
  }

  /** Brings some tables to the stored policy, and moves their columns off the {@code oldKeys}. */
  public static Migration ofTables(
      Runner runner, Schema schema, String command, List<String> names, Set<String> oldKeys)
      throws SQLException {
    DdlContext ddl = new DdlContext(runner, () -> schema, false);
    Schema found = withTables(ddl, names);
    List<String> prepared = new ArrayList<>();
    List<Table> tables = names.stream().map(name -> found.table(name).orElseThrow()).toList();
    Schema present = prepare(ddl, found, tables, schema.policy(), prepared);
    Map<String, String> newKeys = new HashMap<>();
    oldKeys.forEach(id -> newKeys.put(id, Keyring.newKeyId()));
    Schema wanted = present;
    for (String name : names) {
      Table table = present.table(name).orElseThrow();
      List<Column> columns = new ArrayList<>();
      for (Column column : table.columns()) {
        Storage storage = storage(schema.policy(), table, column, schema.format());
        if (storage instanceof Storage.Encrypted stored) {
          String keyId = newKeys.get(stored.keyId());
          storage =
              keyId == null
                  ? stored
                  : Storages.rekey(column.name(), stored, keyId, stored.encoding());
        }
        columns.add(column.withStorage(storage, null));
      }
      wanted = wanted.with(table.withColumns(columns));
    }
    Migration migration = new Migration(runner, command, present, wanted, true, List.of());
    migration.prepared.addAll(prepared);
    return migration;
  }

  private static Storage storage(Policy policy, Table table, Column column, Format format)
      throws SQLException {
    if (Names.isReserved(column.name())) {
      return column.storage();
    } else if (column.generated()
        && column.storage() instanceof Storage.Encrypted stored
        && Rules.of(policy, table.name(), column).isPlain()) {
      // It goes back to the server only once its sources have.
      Rule rule = GeneratedColumns.inherited(GeneratedColumns.isKey(table, column));
      return Storages.adapt(
          policy.with(table.name(), column.name(), rule), table.name(), column, stored);
    } else if (Rules.of(policy, table.name(), column).isPlain()) {
      return new Storage.Plain(column.type(), column.name());
    }
    return column.storage() instanceof Storage.Encrypted stored
        ? Storages.adapt(policy, table.name(), column, stored)
        : Storages.create(policy, table.name(), column, format);
  }

  /** Opens or seals those of a column's onions that are among the {@code forms}. */
  public static Migration ofLayers(
      Runner runner, Schema schema, String command, ColumnName name, Set<Form> forms, boolean seals)
      throws SQLException {
    Table table = table(schema, name);
    Column column = table.column(name.column()).orElseThrow();
    Rule rule = Rules.of(column.storage());
    Set<Form> open = new HashSet<>(rule.open());
    Set<Form> sealed = new HashSet<>(rule.sealed());
    if (forms.stream().noneMatch(form -> open.contains(form) || sealed.contains(form))) {
      throw Errors.refusal(
          "to change the layers of " + name + ", whose onions are " + rule,
          "Add the onion with 'cipolla migrate'.");
    }
    for (Form form : forms) {
      if ((seals ? open : sealed).remove(form)) {
        (seals ? sealed : open).add(form);
      }
    }
    Policy policy =
        schema.policy().with(table.name(), column.name(), rule.withOnions(open, sealed));
    Schema wanted =
        schema
            .withPolicy(policy)
            .with(
                table.withColumn(
                    column.withStorage(storage(policy, table, column, schema.format()), null)));
    return new Migration(runner, command, schema, wanted, false, List.of());
  }

  /** Gives a column, and all that share its key, a new one. */
  public static Migration ofKey(Runner runner, Schema schema, String command, ColumnName name)
      throws SQLException {
    String old =
        ((Storage.Encrypted) table(schema, name).column(name.column()).orElseThrow().storage())
            .keyId();
    return rekeyed(runner, schema, command, old::equals);
  }

  /** Gives every column a new key. Those that share one go on doing so. */
  public static Migration ofAllKeys(Runner runner, Schema schema, String command)
      throws SQLException {
    return rekeyed(runner, schema, command, keyId -> true);
  }

  private static Migration rekeyed(
      Runner runner, Schema schema, String command, Predicate<String> replaced)
      throws SQLException {
    Map<String, String> newKeys = new HashMap<>();
    Schema wanted = schema;
    for (Table table : schema.tables()) {
      List<Column> columns = new ArrayList<>();
      for (Column column : table.columns()) {
        columns.add(
            column.storage() instanceof Storage.Encrypted stored && replaced.test(stored.keyId())
                ? column.withStorage(
                    Storages.rekey(
                        column.name(),
                        stored,
                        newKeys.computeIfAbsent(stored.keyId(), id -> Keyring.newKeyId()),
                        stored.encoding()),
                    null)
                : column);
      }
      wanted = wanted.with(table.withColumns(columns));
    }
    return new Migration(runner, command, schema, wanted, false, List.of());
  }

  /**
   * Brings every column to the latest format, under new keys. Tables that share a key go together.
   *
   * @return the next such change, or nothing once all is done
   */
  public static Optional<Migration> ofFormat(Runner runner, Schema schema, String command)
      throws SQLException {
    Schema wanted = FormatUpgrade.next(schema);
    return wanted.equals(schema)
        ? Optional.empty()
        : Optional.of(new Migration(runner, command, schema, wanted, false, List.of()));
  }

  /** The schema once this change is done, but for its markers and indexes. */
  public Schema outcome() {
    Schema schema = present;
    for (Job.Move move : job.moves()) {
      Table table = schema.table(move.table()).orElseThrow();
      schema =
          schema.with(
              table.withColumn(
                  table.column(move.column()).orElseThrow().withStorage(move.to(), null)));
    }
    return schema;
  }

  private static Table table(Schema schema, ColumnName name) throws SQLException {
    return schema.tables().stream()
        .filter(
            table ->
                table.name().equalsIgnoreCase(name.table())
                    && table.column(name.column()).filter(Column::isProtected).isPresent())
        .findFirst()
        .orElseThrow(
            () ->
                Fault.UNKNOWN_COLUMN.error(
                    "The database has no protected column "
                        + name
                        + ". 'cipolla audit' lists those that it has."));
  }

  public Job job() {
    return job;
  }

  /** The storage that the move gives up. */
  public Storage from(Job.Move move) {
    return present.table(move.table()).orElseThrow().column(move.column()).orElseThrow().storage();
  }

  /** The columns that the server could not compare with this one, and then can. */
  public List<String> newPartners(Job.Move move) {
    List<String> partners = new ArrayList<>();
    for (Table table : present.tables()) {
      for (Column column : table.columns()) {
        Storage future =
            job.moves(table.name()).stream()
                .filter(other -> column.isNamed(other.column()))
                .map(Job.Move::to)
                .findFirst()
                .orElse(column.storage());
        if (share(future, move.to())
            && !share(column.storage(), from(move))
            && !future.equals(move.to())) {
          partners.add(table.name() + "." + column.name());
        }
      }
    }
    return partners;
  }

  private static boolean share(Storage one, Storage other) {
    return one instanceof Storage.Encrypted left
        && other instanceof Storage.Encrypted right
        && left.keyId().equals(right.keyId());
  }

  /** One for each name in the policy that matches nothing. */
  public List<String> warnings() {
    return warnings;
  }

  /** The views, routines and triggers that move from the server into the catalog. */
  public List<SchemaObject> adopted() {
    return dependents.adopted();
  }

  public void run(Workbench bench) throws SQLException {
    dependents.adopt(bench);
    DdlContext ddl = new DdlContext(runner, bench::schema, false);
    for (String name : prepared) {
      Optional<TableChange> change =
          GeneratorChanges.before(ddl, ddl.find(name).orElseThrow(), job.policy());
      if (change.isPresent()) {
        change.get().run(bench);
      }
    }
    if (!job.moves().isEmpty()) {
      bench.editor().write(bench.schema().withJob(job));
    } else if (!job.policy().equals(bench.schema().policy()) || !runner.store().exists()) {
      bench.editor().write(bench.schema().withPolicy(job.policy()));
    }
    finish(runner, bench);
  }

  /**
   * Finishes the catalog's job, if it has one, and gives the server back what is no longer
   * protected.
   */
  public static void finish(Runner runner, Workbench bench) throws SQLException {
    try (ChangeSupport.Scope released = () -> Dependents.release(runner, bench)) {
      Mover mover = new Mover(bench);
      if (bench.schema().job() != null) {
        mover.resume();
      }
      GeneratorChanges.release(new DdlContext(runner, bench::schema, false), bench);
      mover.releasePlainTables();
      mover.renewMarkers();
    }
  }
}
