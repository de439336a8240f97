package dev.cipolla.exec;

import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.Write;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Updates or deletes one row after another, between their triggers. The caller makes it atomic. */
final class RowChanger {
  private final RowPlan.Change plan;
  private final Execution execution;
  private final RowTriggers triggers;
  private final RowEdits edits;
  private final QueryDialect queries;
  private boolean holdsEdits;
  private long count;

  /** What has become of a row. */
  enum Outcome {
    CHANGED,
    UNCHANGED,
    /** The server would have taken it for changed, and then found nothing to write. */
    REWRITTEN,
    REJECTED
  }

  RowChanger(RowPlan.Change plan, Execution execution, boolean keepsInsertId) {
    this.plan = plan;
    this.execution = execution;
    this.triggers = new RowTriggers(plan.row(), execution, keepsInsertId);
    this.edits = new RowEdits(plan.target());
    this.queries = execution.host().server().dialect().queries();
  }

  static Result.Count run(Write.ChangeByRow write, Execution execution) throws SQLException {
    Nesting nesting = execution.host().nesting();
    long[] count = {0};
    boolean lazy = execution.plan().footprint().callsFunctions() && write.changes().size() == 1;
    try (RowFeed rows = RowFeed.open(write.feed(), execution, lazy, 0)) {
      Work work =
          () -> {
            for (RowPlan.Change change : write.changes()) {
              RowChanger changer = new RowChanger(change, execution, write.readsInsertId());
              nesting.flushAfter(
                  () -> changer.changeAll(rows, write.changes().size() == 1 && rows.mayBeHeld()));
              count[0] += changer.count;
            }
          };
      if (write.readsInsertId()) {
        work.run();
      } else {
        nesting.keepingInsertId(work);
      }
    }
    return new Result.Count(count[0], List.of());
  }

  private void changeAll(RowFeed rows, boolean mayHold) throws SQLException {
    Nesting nesting = execution.host().nesting();
    Table table = plan.row().table();
    // A row that refers to its own table may be gone before its turn.
    holdsEdits =
        mayHold
            && queries.has(QueryTrait.EDITS_ROWS_TOGETHER)
            && plan.row().triggers().ignoresOutcomes()
            && !execution.ignoresErrors()
            && (plan.keepsKeys()
                || table.foreignKeys().stream()
                    .noneMatch(key -> key.parent().equalsIgnoreCase(table.name())));
    if (holdsEdits) {
      nesting.hold(new HeldWrites(table, key -> plan.keepsKeys(), this::send, execution));
    }
    // A new key may be rejected, and then no trigger must have run for the rows after it.
    holdsEdits &=
        !plan.keySlots().isEmpty() && (plan.keepsKeys() || plan.target().settings().isEmpty());
    SeenKeys done = new SeenKeys(new Holding(execution));
    rows.restart();
    while (rows.next()) {
      List<@Nullable Object> key = new ArrayList<>();
      plan.keySlots().forEach(slot -> key.add(execution.parameter(slot)));
      // A join can give a row many times, or an outer join none.
      if (!key.contains(null) && (!plan.target().repeats() || done.add(key))) {
        change(rows.number(), true);
      }
    }
  }

  /**
   * Changes the row that is in the slots.
   *
   * @param alone false if it is in the way of a new row
   */
  Outcome change(long number, boolean alone) throws SQLException {
    boolean stampsAll = queries.has(QueryTrait.STAMPS_BEFORE_TRIGGERS);
    boolean touched = differs() || isChangedByNull();
    if (stampsAll || touched) {
      plan.stamps()
          .forEach(
              stamp -> execution.set(fresh(stamp.column()), execution.parameter(stamp.nowSlot())));
    }
    triggers.refuseLaxNull(triggers.before());
    boolean changed =
        differs()
            || plan.stamps().stream()
                .anyMatch(stamp -> differs(stamp.column()) && !(stampsAll && hasTime(stamp)));
    List<RowPlan.Stamp> unwritten =
        stampsAll && !changed ? plan.stamps().stream().filter(this::hasTime).toList() : List.of();
    unwritten.forEach(
        stamp ->
            execution.set(
                fresh(stamp.column()), execution.parameter(plan.row().old().get(stamp.column()))));
    if (!write(number, alone)) {
      return Outcome.REJECTED;
    }
    unwritten.forEach(
        stamp -> execution.set(fresh(stamp.column()), execution.parameter(stamp.nowSlot())));
    triggers.after();
    return changed
        ? Outcome.CHANGED
        : (touched && !stampsAll) || isChangedByNull() ? Outcome.REWRITTEN : Outcome.UNCHANGED;
  }

  private int fresh(int column) {
    return plan.row().fresh().get(column);
  }

  private boolean hasTime(RowPlan.Stamp stamp) {
    return Objects.equals(
        execution.parameter(fresh(stamp.column())), execution.parameter(stamp.nowSlot()));
  }

  private boolean isChangedByNull() {
    return plan.changedByNull().stream()
        .anyMatch(column -> execution.parameter(fresh(column)) == null);
  }

  private boolean differs() {
    return plan.compared().stream().anyMatch(this::differs);
  }

  private boolean differs(int column) {
    return !Objects.deepEquals(
        execution.parameter(plan.row().old().get(column)), execution.parameter(fresh(column)));
  }

  /** False if the row stays as it was because of an error that IGNORE covers, or is gone. */
  private boolean write(long number, boolean alone) throws SQLException {
    Write.Target target = plan.target();
    RowFeed.settle(plan.settled(), execution, number);
    if (!Feeding.passes(target.checks(), execution.ignoresErrors(), execution)) {
      count += queries.countsRejectedRows() && !execution.host().countsChangedRows() ? 1 : 0;
      return false;
    }
    RowEdit edit = RowEdit.of(target, CommandBuilder.Part.of(target.match(), execution), execution);
    if (!edits.accepts(edit) || !execution.fitsOneStatement(edits.size() + edit.size())) {
      send();
    }
    edits.add(edit);
    execution.host().nesting().wroteRow();
    if (holdsEdits) {
      return true;
    }
    Control.Mark start = execution.control().mark();
    long before = count;
    try {
      send();
    } catch (SQLException e) {
      // An upsert's UPDATE goes without IGNORE, under which a server may not tell that it has left
      // the row.
      if (alone || !execution.ignoresErrors() || !Fault.rejectsKey(e.getErrorCode())) {
        throw e;
      }
      execution.warn(execution.host().server().dialect().translate(e));
      return false;
    }
    if (execution.control().conditionsSince(start).stream()
        .anyMatch(condition -> Fault.rejectsRow(condition.code()))) {
      return false;
    }
    boolean gone = target.settings().isEmpty() && count == before;
    if (gone && alone && plan.row().triggers().before() != null) {
      throw Errors.refusal(
          "a DELETE from "
              + plan.row().table().name()
              + " whose foreign keys remove one of its rows first, for which the driver has then run a trigger",
          "Delete the children before their parents, with ORDER BY.");
    }
    return !gone;
  }

  private void send() throws SQLException {
    if (edits.count() > 0) {
      Command command =
          plan.keepsKeys()
              ? edits.statementInAnyOrder(plan.target().head())
              : edits.statement(plan.target().head());
      List<CascadeWrites.Pending> cascades = edits.cascades();
      edits.clear();
      if (plan.keySlots().isEmpty()) {
        command = new Command(command.sql() + " LIMIT 1", command.values(), false);
      }
      count += command.run(execution.host().server(), execution.control()).count();
      CascadeWrites.run(cascades, execution);
    }
  }
}
