package dev.cipolla.ddl;

import dev.cipolla.change.Mover;
import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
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
import java.util.Set;

/**
 * A change of stored forms that a command asks for, checked as a whole before any of it is done.
 */
public final class Migration {
  private final Runner runner;
  private final Schema present;
  private final Job job;
  private final List<String> warnings;
  private final Dependents dependents;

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
    Site site = new Site(runner, () -> wanted, false);
    Constraints constraints = new Constraints(site, wanted);
    for (String name :
        new Job(command, true, JoinGroups.moves(present.tables(), wanted), wanted.policy())
            .tables()) {
      Table table = wanted.table(name).orElseThrow();
      constraints.check(table);
      Checks.requireComputable(site, planned(site, wanted), table);
      for (String child : site.schemas.children(site.raw, name)) {
        constraints.check(site.find(child).orElseThrow());
      }
    }
    Schema target = regroups ? JoinGroups.unify(wanted, present, true) : wanted;
    job = new Job(command, true, JoinGroups.moves(present.tables(), target), target.policy());
    Mover.check(site.raw, site.dialect, job, present);
    dependents = new Dependents(runner, planned(site, target));
  }

  /** The schema as the planner is going to see it. */
  private static Schema planned(Site site, Schema schema) throws SQLException {
    List<Table> tables = new ArrayList<>();
    for (Table table : schema.tables()) {
      tables.add(site.imagine(table, schema.policy()));
    }
    return schema.withTables(tables);
  }

  /** Brings every table to the policy. */
  public static Migration toPolicy(Runner runner, Schema schema, Policy policy)
      throws SQLException {
    Site site = new Site(runner, () -> schema, false);
    Schema present = schema;
    Map<String, List<String>> existing = new HashMap<>();
    for (String name : site.schemas.names(site.raw, false)) {
      existing.put(name, List.of());
      if (policy.protects(name) || site.guards(name)) {
        Table table = site.find(site.local(name)).orElseThrow();
        if (table.columns().stream().anyMatch(column -> Names.isMarker(column.name()))) {
          throw Errors.tampered("The catalog, which lacks the encrypted table " + name + ",");
        }
        present = present.with(site.current(table));
        existing.put(name, table.columns().stream().map(Column::name).toList());
      }
    }
    List<String> warnings = policy.check(existing);
    Schema wanted = present.withPolicy(policy);
    for (Table table : present.tables()) {
      List<Column> columns = new ArrayList<>();
      for (Column column : table.columns()) {
        columns.add(column.withStorage(storage(policy, table, column), null));
      }
      wanted = wanted.with(table.withColumns(columns));
    }
    return new Migration(runner, "migrate", present, wanted, true, warnings);
  }

  private static Storage storage(Policy policy, Table table, Column column) throws SQLException {
    if (Rules.of(policy, table.name(), column).isPlain()) {
      return new Storage.Plain(column.type(), column.name());
    }
    return column.storage() instanceof Storage.Encrypted stored
        ? Storages.adapt(policy, table.name(), column, stored)
        : Storages.create(policy, table.name(), column);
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
        schema.policy().with(table.name(), column.name(), new Rule(false, open, sealed));
    Schema wanted =
        schema
            .withPolicy(policy)
            .with(table.withColumn(column.withStorage(storage(policy, table, column), null)));
    return new Migration(runner, command, schema, wanted, false, List.of());
  }

  /** Gives a column, and all that share its key, a new one. */
  public static Migration ofKey(Runner runner, Schema schema, String command, ColumnName name)
      throws SQLException {
    String old =
        ((Storage.Encrypted) table(schema, name).column(name.column()).orElseThrow().storage())
            .keyId();
    String keyId = Keyring.newKeyId();
    Schema wanted = schema;
    for (Table table : schema.tables()) {
      List<Column> columns = new ArrayList<>();
      for (Column column : table.columns()) {
        columns.add(
            column.storage() instanceof Storage.Encrypted stored && stored.keyId().equals(old)
                ? column.withStorage(
                    Storages.rekey(column.name(), stored, keyId, stored.encoding()), null)
                : column);
      }
      wanted = wanted.with(table.withColumns(columns));
    }
    return new Migration(runner, command, schema, wanted, false, List.of());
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

  /** The views and procedures that move from the server into the catalog. */
  public List<SchemaObject> adopted() {
    return dependents.adopted();
  }

  public void run(Workbench bench) throws SQLException {
    dependents.adopt(bench);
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
      mover.releasePlainTables();
    }
  }
}
