package dev.cipolla.plan.write;

import dev.cipolla.onion.Form;
import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.split.Renderer;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans the UPDATE or DELETE of one table's rows, one at a time and between their triggers. */
final class RowChangePlanner {
  private final Workspace workspace;
  private final Relation.Scan scan;
  private final Table table;
  private final StoredLogic.Triggers triggers;
  private final FirstValues given;
  private final SlotRow slots;

  /** The columns whose old and new values the driver has. */
  private final Set<Column> followed;

  private final boolean compares;
  private final boolean counts;

  /**
   * @param first the feed that reads the rows
   * @param counts whether the driver must know if a row has changed
   */
  RowChangePlanner(
      Workspace workspace,
      Relation.Scan scan,
      Trigger.Event event,
      FeedBuilder first,
      boolean counts)
      throws SQLException {
    this.workspace = workspace;
    this.scan = scan;
    this.table = scan.table();
    this.triggers = RowImages.triggers(scan, event, workspace.binding());
    this.given = new FirstValues(workspace, table);
    this.slots = new SlotRow(workspace, first);
    this.followed = new HashSet<>(triggers.columns());
    this.counts = counts;
    this.compares = counts || table.columns().stream().anyMatch(Column::stampsUpdates);
    if (event == Trigger.Event.UPDATE) {
      followed.addAll(RowImages.withSources(followed, table, workspace));
      table.columns().stream()
          .filter(column -> column.stampsUpdates() || (counts && column.autoIncrement()))
          .forEach(followed::add);
    }
  }

  Relation.Scan scan() {
    return scan;
  }

  /** Takes one of the statement's assignments, and gives the value that later ones read. */
  Term assign(Column column, @Nullable Term value, boolean mayBeRead) throws SQLException {
    if (!column.generated() && (compares || column.isProtected())) {
      followed.add(column);
    }
    return given.assign(column, value, mayBeRead || followed.contains(column));
  }

  /** The rows with the statement's values. */
  Relation over(Relation rows) {
    return given.over(rows);
  }

  RowPlan.Change update(RowRules rules, boolean ignore, boolean repeats) throws SQLException {
    given.checkNothingLeaks(ignore);
    Binding binding = workspace.binding();
    List<Integer> old = loadOld();
    List<Integer> fresh = RowImages.noSlots(table);
    List<Integer> compared = new ArrayList<>();
    List<Integer> changedByNull = new ArrayList<>();
    List<RowPlan.Stamp> stamps = new ArrayList<>();
    NewRow row = new NewRow(workspace, rules, false);
    for (int i = 0; i < fresh.size(); i++) {
      Column column = table.columns().get(i);
      boolean assigned = given.columns().contains(column);
      if (followed.contains(column)) {
        fresh.set(
            i,
            slots.load(
                assigned && !column.generated()
                    ? given.converted(column)
                    : scan.symbol(column).ref()));
      }
      boolean stamped = column.stampsUpdates() && !assigned;
      if (column.generated() || !followed.contains(column)) {
        if (assigned) {
          row.assign(column, column.generated() ? null : unconverted(column));
        }
      } else if (assigned || stamped || triggers.assigned().contains(column)) {
        row.assign(column, RowImages.read(slots, fresh.get(i), table, column));
        if (stamped) {
          stamps.add(
              new RowPlan.Stamp(
                  i,
                  slots.load(
                      given.assign(
                          column,
                          binding.call("NOW", binding.constant(Value.of(column.type().scale()))),
                          true))));
        } else {
          compared.add(i);
          if (counts && assigned && new NullOverNull(scan, binding).counts(column)) {
            changedByNull.add(i);
          }
        }
      }
    }
    row.generate(scan.columns());
    FeedBuilder second = new FeedBuilder(workspace);
    RowChange change = new RowChange(workspace, scan, row);
    boolean ignores = ignore && !counts;
    Write.Target target =
        isKeyless(repeats)
            ? byContents(
                "UPDATE " + (ignores ? "IGNORE " : "") + workspace.name(scan) + " SET ",
                change.settings(Renderer.of(scan, workspace), second),
                NewRow.feed(row.checks(scan.columns()), second),
                second)
            : withChosenValues(change.target(second, ignores, repeats), row);
    return new RowPlan.Change(
        RowImages.image(table, triggers, old, fresh, workspace),
        keySlots(),
        slots.build(second, row),
        target,
        compared,
        changedByNull,
        stamps,
        row.assigned().stream().noneMatch(value -> isKey(value.column())));
  }

  /**
   * Lets rows share a statement although their plain values differ, where a CASE keeps those
   * intact.
   */
  private Write.Target withChosenValues(Write.Target target, NewRow row) {
    Set<String> intact = new HashSet<>();
    for (NewRow.Assigned value : row.assigned()) {
      SqlType type = value.column().type();
      Term source = value.source();
      boolean converted =
          followed.contains(value.column())
              && type.members().isEmpty()
              && (type.kind() == Kind.DECIMAL || type.kind().isText() || type.kind().hasDate());
      if (source != null
          && target.marker() != null
          && (converted || (type.kind().isInteger() && source.type().kind().isInteger()))) {
        intact.add(table.name() + "." + value.column().name());
      }
    }
    List<Write.Setting> settings = new ArrayList<>(target.settings());
    settings.replaceAll(
        old ->
            !intact.contains(old.name())
                ? old
                : new Write.Setting(
                    old.name(),
                    old.assignments().stream()
                        .map(one -> new Write.Assignment(one.column(), one.value(), true))
                        .toList(),
                    old.when(),
                    old.oldSlot(),
                    old.newSlot(),
                    old.sameKeySlot(),
                    old.cascades()));
    return new Write.Target(
        target.head(),
        settings,
        target.match(),
        target.marker(),
        target.keySlots(),
        target.checks(),
        target.repeats());
  }

  /**
   * The server converts a plain value that the driver has no use for. Null stands for its default.
   */
  private @Nullable Term unconverted(Column column) {
    NewRow.Assigned value = given.last(column);
    Term source = value.needsConverting() ? value.stored() : value.source();
    return source == null ? null : slots.carry(source);
  }

  /** A foreign key can only refer to a column that starts an index, or follows such a one. */
  private boolean isKey(Column column) {
    boolean mayBeReferredTo =
        !(column.storage() instanceof Storage.Encrypted stored)
            || stored.open(Form.DET).isPresent();
    return mayBeReferredTo
        && table.indexes().stream()
            .anyMatch(index -> index.columns().stream().anyMatch(column::isNamed));
  }

  RowPlan.Change delete(boolean ignore, boolean repeats) throws SQLException {
    FeedBuilder second = new FeedBuilder(workspace);
    String head = (ignore ? "DELETE IGNORE FROM " : "DELETE FROM ") + workspace.name(scan);
    Write.Target target =
        isKeyless(repeats)
            ? byContents(head, List.of(), List.of(), second)
            : Targets.byKey(head, List.of(), scan, List.of(), repeats, second, workspace);
    RowPlan.Image image =
        new RowPlan.Image(table, triggers, loadOld(), RowImages.noSlots(table), null);
    return new RowPlan.Change(
        image,
        keySlots(),
        slots.build(second, new NewRow(workspace, RowRules.of(table, null, workspace), false)),
        target,
        List.of(),
        List.of(),
        List.of(),
        false);
  }

  /** In a join, equal rows could not be told from one row that comes twice. */
  private boolean isKeyless(boolean repeats) {
    return scan.rowKey().isEmpty() && !repeats;
  }

  /**
   * Finds a row of a plain table without a key by a digest of its values. Of equal rows, any will
   * do.
   */
  private Write.Target byContents(
      String head, List<Write.Setting> settings, List<Write.Check> checks, FeedBuilder second)
      throws SQLException {
    List<Term> digests = new ArrayList<>();
    for (Symbol column : scan.columns()) {
      // The text of a FLOAT leaves digits out.
      Term value =
          column.type().kind() == Kind.FLOAT
              ? new Term.Call("CAST", "DOUBLE", List.of(column.ref()), null)
              : column.ref();
      digests.add(onServer("SHA1", List.of(onServer("QUOTE", List.of(value)))));
    }
    Term digest = onServer("SHA1", List.of(onServer("CONCAT", digests)));
    ServerSql match =
        workspace
            .parts()
            .finish(
                Renderer.of(scan, workspace).clear(digest)
                    + " = "
                    + second.shown(slots.carry(digest)));
    workspace
        .notes()
        .sends(
            ServerSql.concat(Targets.assignments(head, settings), ServerSql.of(" WHERE "), match));
    return new Write.Target(head, settings, match, null, List.of(), checks, false);
  }

  private static Term onServer(String function, List<Term> arguments) {
    return new Term.Call(function, null, arguments, null);
  }

  private List<Integer> loadOld() {
    return table.columns().stream()
        .map(column -> followed.contains(column) ? slots.load(scan.symbol(column).ref()) : -1)
        .toList();
  }

  private List<Integer> keySlots() {
    return scan.rowKey().keySet().stream().map(key -> slots.load(key.ref())).toList();
  }
}
