package dev.cipolla.ddl;

import dev.cipolla.change.Converter;
import dev.cipolla.change.Edits;
import dev.cipolla.change.Mover;
import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.PartialDate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One change of a table's definition: designed and checked as a whole, and then carried out. */
final class TableChange {
  final Table after;
  private final DdlContext ddl;
  private final Draft draft;
  private final String name;
  private final Schema future;

  TableChange(DdlContext ddl, String name, AlterTable.Edit edit) throws SQLException {
    this.ddl = ddl;
    this.name = name;
    Optional<Table> found = ddl.find(name);
    if (found.isEmpty()) {
      throw ddl.missing(name);
    }
    draft = new Draft(ddl, found.get().isProtected() ? ddl.current(found.get()) : found.get());
    edit.apply(draft);
    after = Constraints.awaitParents(ddl, draft.build());
    future = with(ddl.schema(), after);
    BoundTables.requireSameKey(draft, after);
    requireKeysUntouched();
    Constraints constraints = new Constraints(ddl, future);
    constraints.check(
        after.withOptions(
            after.options() + " " + String.join(" ", draft.clauses), after.collation()));
    constraints.checkChildren(after);
    // What the table already has was accepted once, and must not stand in the way of other changes.
    ddl.schemas.validate(
        ddl.raw,
        after
            .withIndexes(
                after.indexes().stream()
                    .filter(index -> !draft.base.indexes().contains(index))
                    .toList())
            .withConstraints(
                after.constraints().stream()
                    .filter(check -> !draft.base.constraints().contains(check))
                    .toList()),
        future.without(name).tables());
    if (draft.slots.stream().anyMatch(slot -> slot.old == null && !slot.now.isProtected())) {
      CreateTable.requireSpelledRight(draft.policy, after);
    }
    if (!after.constraints().equals(draft.base.constraints())
        || draft.slots.stream().anyMatch(slot -> slot.regenerated)) {
      Checks.requireComputable(ddl, future, after);
    }
  }

  /**
   * The schema with the changed table, and with its children's foreign keys following its renamed
   * columns.
   */
  private Schema with(Schema schema, Table table) {
    UnaryOperator<String> renamed =
        column -> draft.former(column).map(slot -> slot.now.name()).orElse(column);
    return schema
        .withReferences(
            name, key -> key.withParent(name, key.parentColumns().stream().map(renamed).toList()))
        .with(table)
        .withPolicy(draft.policy);
  }

  private static boolean isRewritten(Draft.Slot slot) {
    return slot.old != null
        && slot.now.isProtected()
        && Collections.disjoint(slot.old.storage().names(), slot.now.storage().names());
  }

  /** Columns at either end of a foreign key can be neither dropped nor converted. */
  private void requireKeysUntouched() throws SQLException {
    for (Table child : ddl.schema().with(draft.base.withForeignKeys(draft.foreignKeys)).tables()) {
      for (Table.ForeignKey key : child.foreignKeys()) {
        List<String> columns =
            new ArrayList<>(child.name().equals(name) ? key.columns() : List.of());
        columns.addAll(key.parent().equals(name) ? key.parentColumns() : List.of());
        for (String column : columns) {
          Optional<Draft.Slot> slot = draft.former(column);
          if (slot.isEmpty()) {
            throw Fault.COLUMN_IS_REFERENCED.error(
                "Cannot drop column '"
                    + column
                    + "': needed in a foreign key constraint '"
                    + key.name()
                    + "' of table '"
                    + child.name()
                    + "'");
          } else if (isRewritten(slot.get())
              && ddl.schemas.canReference(
                  draft.base.column(column).orElseThrow().type(), slot.get().now.type())) {
            throw Errors.refusal(
                "to convert "
                    + name
                    + "."
                    + column
                    + ", which the foreign key "
                    + key.name()
                    + " uses",
                "Drop the foreign key first, and add it again afterwards.");
          }
        }
      }
    }
  }

  Result run(Workbench bench) throws SQLException {
    if (after.columns().stream()
        .filter(Column::isProtected)
        .anyMatch(
            column -> draft.base.column(column.name()).filter(Column::isProtected).isEmpty())) {
      Dependents.requireNone(ddl.runner, future, name);
    }
    Schema target = JoinGroups.unify(future, bench.schema(), false);
    Table table = target.table(name).orElseThrow();
    List<Job.Move> regrouped =
        new ArrayList<>(JoinGroups.moves(bench.schema().without(name).tables(), target));
    List<Job.Move> rewritten = new ArrayList<>();
    Map<String, Converter> conversions = new HashMap<>();
    Map<String, String> renames = new HashMap<>();
    Set<String> redefined = new HashSet<>();
    for (Draft.Slot slot : draft.slots) {
      Column old = slot.old;
      Column column = table.column(slot.now.name()).orElseThrow();
      if (old == null
          || (column.isComputed() && slot.regenerated)
          || (old.isComputed() && !column.isProtected())) {
        continue;
      } else if (isRewritten(slot)) {
        rewritten.add(new Job.Move(name, old.name(), column.storage()));
        conversions.put(old.name(), Defaults.converter(ddl, old.type(), column));
      } else if (!column.isProtected()) {
        renames.put(old.name(), column.name());
        if (slot.spec != null) {
          redefined.add(column.name());
        }
      } else if (column.storage() instanceof Storage.Encrypted stored
          && !stored.names().equals(old.storage().names())) {
        regrouped.add(
            new Job.Move(
                name,
                old.name(),
                new Storage.Encrypted(
                    old.type(), stored.keyId(), stored.encoding(), stored.cells())));
      }
      if (old.nullable()
          && !column.nullable()
          && column.isProtected()
          && hasRows(" WHERE " + firstCell(old) + " IS NULL")) {
        throw Fault.NULL_IN_COLUMN.error("Invalid use of NULL value");
      }
    }
    ComingValues coming = new ComingValues(draft, table);
    Map<String, byte[]> fills = fills(bench, target, table, coming);
    Edits edits =
        new Edits(
            renames,
            redefined,
            fills,
            draft.clauses,
            !rewritten.isEmpty() || !coming.columns().isEmpty(),
            false);
    List<Table.Check> newChecks =
        ddl.layouts.arrange(table, draft.policy).checks().stream()
            .filter(check -> !draft.base.checks().contains(check))
            .toList();
    boolean sameColumns = draft.slots.stream().allMatch(slot -> slot.now.equals(slot.old));
    if (sameColumns) {
      Checks.requireMet(ddl, name, newChecks);
    } else if (!newChecks.isEmpty()) {
      requireMetByNewColumns(table, newChecks);
    }
    if (!CheckedColumns.of(ddl, draft.base).containsAll(CheckedColumns.of(ddl, after))) {
      Dependents.of(ddl.runner, future.with(ddl.imagine(after, future.policy())), Set.of())
          .adopt(bench);
    }
    JoinGroups.run(bench, regrouped);
    clearUnderNulls(table, false);
    // While the rows are filled, their triggers wait in the catalog.
    boolean parksTriggers =
        !coming.columns().isEmpty()
            && draft.base.isProtected()
            && !ddl.schemas.changes().updateTriggers(ddl.raw, name).isEmpty();
    try (ChangeSupport.Scope released =
        parksTriggers ? () -> Dependents.release(ddl.runner, bench) : () -> {}) {
      if (parksTriggers) {
        Dependents.of(ddl.runner, bench.schema(), Set.of(name)).adopt(bench);
      }
      commit(bench, table, rewritten, conversions, coming, edits);
    }
    clearUnderNulls(table, true);
    recheck(bench, newChecks);
    return Result.Count.NONE;
  }

  private void commit(
      Workbench bench,
      Table table,
      List<Job.Move> rewritten,
      Map<String, Converter> conversions,
      ComingValues coming,
      Edits edits)
      throws SQLException {
    Job unfinished = bench.schema().job();
    if (rewritten.isEmpty() && coming.columns().isEmpty() && draft.base.isProtected()) {
      // The step starts from the catalog's table, which must agree with the server's.
      Schema actual = bench.schema().with(ddl.current(bench.schema().table(name).orElseThrow()));
      if (!actual.equals(bench.schema())) {
        bench.editor().write(actual);
      }
      bench.alter(name, with(bench.schema(), table), edits);
      return;
    } else if (unfinished != null) {
      throw Request.unfinished(unfinished);
    }
    // A table that was plain is named in the job, so that it is released again if this fails.
    Column first = draft.base.columns().get(0);
    List<Job.Move> moves =
        rewritten.isEmpty()
            ? List.of(new Job.Move(name, first.name(), first.storage()))
            : rewritten;
    Job job = new Job("ALTER TABLE " + name, false, moves, draft.policy);
    Mover.check(ddl.raw, ddl.dialect, job, bench.schema().with(draft.base));
    if (!coming.columns().isEmpty() && hasRows("")) {
      ddl.schemas.changes().requireNoTriggers(ddl.raw, name);
    }
    new Mover(bench).alter(job, conversions, coming, with(bench.schema(), table), edits);
  }

  /**
   * Without its foreign key, a column's other cells no longer follow a NULL that the key has set.
   * They are cleared before the change, and again afterwards for the cascades in between.
   */
  private void clearUnderNulls(Table table, boolean afterwards) throws SQLException {
    for (Draft.Slot slot : draft.slots) {
      Column old = slot.old;
      if (old == null
          || !(old.storage() instanceof Storage.Encrypted stored)
          || !draft.base.cascadesInPart(old)
          || table.cascadesInPart(slot.now)
          || !table
              .column(slot.now.name())
              .orElseThrow()
              .storage()
              .names()
              .equals(stored.names())) {
        continue;
      }
      UnaryOperator<String> quote = ddl.dialect::quote;
      String stale =
          " WHERE "
              + quote.apply(stored.open(Form.DET).orElseThrow().name())
              + " IS NULL AND "
              + stored.names().stream()
                  .map(cell -> quote.apply(cell) + " IS NOT NULL")
                  .collect(Collectors.joining(" OR ", "(", ")"));
      if (hasRows(stale)) {
        Stream<String> stamps =
            (afterwards ? table : draft.base)
                .columns().stream()
                    .filter(column -> column.stampsUpdates() && !column.isProtected())
                    .map(column -> quote.apply(column.name()) + " = " + quote.apply(column.name()));
        String assignments =
            Stream.concat(
                    stored.names().stream().map(cell -> quote.apply(cell) + " = NULL"), stamps)
                .collect(Collectors.joining(", "));
        try (ChangeSupport.Scope quiet = ddl.schemas.changes().withoutTriggers(ddl.raw, name)) {
          Sql.execute(ddl.raw, "UPDATE " + quote.apply(name) + " SET " + assignments + stale);
        }
        ddl.schemas.commitForDefinition(ddl.raw);
      }
    }
  }

  /** Tries new CHECKs on the rows as they are going to be, before anything changes. */
  private void requireMetByNewColumns(Table table, List<Table.Check> checks) throws SQLException {
    if (!hasRows("")) {
      return;
    }
    StringJoiner columns = new StringJoiner(", ");
    for (Draft.Slot slot : draft.slots) {
      Object initial =
          slot.old != null || slot.now.generated() ? null : Defaults.initial(ddl, slot.now);
      String value =
          slot.old != null
              ? ddl.dialect.quote(slot.old.name())
              : initial == null ? "NULL" : ddl.schemas.writer().literal(initial, slot.now.type());
      columns.add(value + " AS " + ddl.dialect.quote(slot.now.name()));
    }
    Checks.requireMetBy(
        ddl,
        "(SELECT "
            + columns
            + " FROM "
            + ddl.dialect.quote(name)
            + ") "
            + ddl.dialect.quote(table.name()),
        checks);
  }

  /** Rows written while the CHECKs were being added had not been tried. */
  private void recheck(Workbench bench, List<Table.Check> checks) throws SQLException {
    try {
      Checks.requireMet(ddl, name, checks);
    } catch (SQLException e) {
      Table table = bench.schema().table(name).orElseThrow();
      bench.alter(
          name,
          bench
              .schema()
              .with(
                  table.withConstraints(
                      table.constraints().stream()
                          .filter(check -> !checks.contains(check))
                          .toList())),
          Edits.NONE);
      throw e;
    }
  }

  /**
   * The cells that added columns have in all existing rows. Those that differ for each go to {@code
   * coming}.
   */
  private Map<String, byte[]> fills(
      Workbench bench, Schema target, Table table, ComingValues coming) throws SQLException {
    Map<String, byte[]> fills = new HashMap<>();
    for (Draft.Slot slot : draft.slots) {
      Column column = table.column(slot.now.name()).orElseThrow();
      if (slot.old == null
          && !column.generated()
          && column.storage() instanceof Storage.Encrypted stored) {
        Object value = initial(column);
        if (value != null
            && stored.cells().stream().anyMatch(Cell::isRandomised)
            && (stored.isBound() || hasRows(""))) {
          coming.addDefault(column, stored, value);
          continue;
        }
        for (Cell cell : value == null ? List.<Cell>of() : stored.cells()) {
          fills.put(
              cell.name(),
              bench
                  .editor()
                  .catalog(target)
                  .cipher(name, column.name(), stored)
                  .encrypt(cell, Objects.requireNonNull(value)));
        }
      }
    }
    return fills;
  }

  private @Nullable Object initial(Column column) throws SQLException {
    try {
      Object value = Defaults.initial(ddl, column);
      if (value instanceof PartialDate
          && column.defaultSql() == null
          && ddl.runner.context().strict()
          && ddl.runner.environment().modes().contains("NO_ZERO_DATE")) {
        throw Fault.BAD_TEMPORAL.error(
            "Incorrect date value: '0000-00-00' for column '" + column.name() + "' at row 1");
      }
      return value;
    } catch (SQLException e) {
      if (hasRows("")) {
        throw e;
      }
      return null;
    }
  }

  private String firstCell(Column column) {
    return column.storage() instanceof Storage.Encrypted stored
        ? draft.base.cellSql(column, stored.readable(), ddl.dialect::quote)
        : ddl.dialect.quote(column.storage().names().get(0));
  }

  private boolean hasRows(String where) throws SQLException {
    return !Sql.column(
            ddl.raw,
            "SELECT 1 FROM "
                + ddl.dialect.quote(name)
                + where
                + " "
                + ddl.dialect.queries().limit("1", null))
        .isEmpty();
  }
}
