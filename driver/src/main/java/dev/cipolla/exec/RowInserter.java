package dev.cipolla.exec;

import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.plan.RowPlan;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.Write;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Set;

/**
 * Inserts one row after another, between their triggers. It finds the rows in the way of an upsert
 * or a REPLACE itself, as their triggers must run too. The caller makes it atomic.
 */
final class RowInserter {
  private final Execution first;
  private final Nesting nesting;
  private final AutoKeys keys;
  private final boolean keepsInsertId;
  private final long listedRows;
  private Execution execution;
  private Write.InsertByRow insert;
  private long number;
  private long count;
  private boolean holds;
  private boolean lacksTriggers;

  private RowInserter(Execution first, int statements) {
    this.first = first;
    this.execution = first;
    this.insert = (Write.InsertByRow) first.plan().action();
    this.nesting = first.host().nesting();
    this.listedRows = (long) statements * insert.rows().size();
    this.keys = new AutoKeys(insert, first, listedRows);
    this.keepsInsertId = insert.readsInsertId();
  }

  /** Inserts the rows of {@code first} and of {@code more} runs of the same statement. */
  static Result.Count run(Execution first, List<Context.Loader<Execution>> more)
      throws SQLException {
    RowInserter inserter = new RowInserter(first, 1 + more.size());
    try (ChangeSupport.Scope unused = inserter::publishFirstKey) {
      if (inserter.keepsInsertId) {
        inserter.insertAll(more);
      } else {
        inserter.nesting.keepingInsertId(() -> inserter.insertAll(more));
      }
    }
    Result.Count count = new Result.Count(inserter.count, inserter.keys.reported(inserter.count));
    if (more.isEmpty()
        && count.generatedKeys().size() > 1
        && !first.host().server().client().countsOutKeys()) {
      count = count.withFirstKeyOnly();
    }
    RowPlan.Conflicts conflicts = inserter.insert.conflicts();
    boolean upsert = conflicts != null && conflicts.change() != null && !conflicts.replaces();
    first.control().generated((upsert ? count.withFirstKeyOnly() : count).generatedKeys());
    return count;
  }

  /** LAST_INSERT_ID() gives the first generated key, even if a later row has failed. */
  private void publishFirstKey() throws SQLException {
    BigInteger key = keys.firstGenerated();
    if (key != null) {
      Server server = first.host().server();
      server.dialect().restoreLastInsertId(server.raw(), key);
    }
  }

  static boolean endsTransaction(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return state.startsWith("40")
        || state.startsWith("08")
        || state.equals("70100")
        || error instanceof SQLTimeoutException;
  }

  private void insertAll(List<Context.Loader<Execution>> more) throws SQLException {
    nesting.showTarget(addsOneRow());
    try {
      nesting.flushAfter(
          () -> {
            insertRowsOf(first);
            for (Context.Loader<Execution> next : more) {
              insertRowsOf(next.load());
            }
          });
    } catch (SQLException e) {
      if (!endsTransaction(e) && !Errors.REFUSED.equals(e.getSQLState())) {
        try {
          asStatement(keys::useUpReserved);
        } catch (SQLException also) {
          e.addSuppressed(also);
        }
      }
      throw e;
    }
    asStatement(keys::useUpReserved);
  }

  /** The rest of the statement and its triggers must not see the keys that it has generated. */
  private void asStatement(Work work) throws SQLException {
    if (keepsInsertId) {
      nesting.keepingInsertId(work);
    } else {
      work.run();
    }
  }

  private void insertRowsOf(Execution next) throws SQLException {
    execution = next;
    insert = (Write.InsertByRow) next.plan().action();
    boolean lazy = next.plan().footprint().callsFunctions() && !insert.readsTarget();
    for (RowPlan.Incoming incoming : insert.rows()) {
      try (RowFeed rows = RowFeed.open(incoming.feed(), execution, lazy, number)) {
        if (!holds
            && !next.plan().footprint().callsFunctions()
            && (number > 2 || rows.mayBeHeld())) {
          hold();
        }
        while (rows.next()) {
          number = rows.number();
          insertRow(incoming);
        }
      }
    }
  }

  private void hold() {
    holds = true;
    StoredLogic.Triggers triggers = insert.row().triggers();
    if (triggers.ignoresOutcomes()
        && first.host().server().dialect().queries().has(QueryTrait.EDITS_ROWS_TOGETHER)
        && !keepsInsertId
        && insert.conflicts() == null
        && insert.head().startsWith("INSERT")) {
      nesting.hold(
          new HeldWrites(insert.row().table(), key -> triggers.before() == null, () -> {}, first));
    }
  }

  private void insertRow(RowPlan.Incoming incoming) throws SQLException {
    RowTriggers triggers = new RowTriggers(insert.row(), execution, keepsInsertId);
    boolean wantsKey = runBeforeTriggers(triggers, incoming);
    RowFeed.settle(incoming.sql().feed(), execution, number);
    if (!Feeding.passes(incoming.sql().checks(), insert.ignoresErrors(), execution)) {
      return;
    }
    if (insert.existingCells() != null) {
      new CellReuse().choose(insert.existingCells(), execution);
    }
    CommandBuilder.Part row = CommandBuilder.Part.of(incoming.sql().sql(), execution);
    keys.attempt(row, wantsKey);
    RowPlan.Conflicts conflicts = insert.conflicts();
    if (conflicts != null) {
      triggers.generate();
    }
    if (conflicts == null ? send(row, "", wantsKey) : meet(conflicts, row, wantsKey)) {
      nesting.showTarget(false);
      triggers.after();
      nesting.showTarget(addsOneRow());
    }
  }

  private boolean addsOneRow() {
    return insert.rows().size() == 1 && !insert.fromQuery();
  }

  /** Gives whether the row then asks for a generated key. */
  private boolean runBeforeTriggers(RowTriggers triggers, RowPlan.Incoming incoming)
      throws SQLException {
    int slot = insert.keySlot();
    boolean absent = slot >= 0 && execution.parameter(slot) == null;
    if (absent && !incoming.showsNullKey()) {
      execution.set(slot, 0L);
    }
    Set<Integer> assigned = triggers.before();
    if (!isOneRow()) {
      triggers.refuseLaxNull(assigned);
    }
    for (RowPlan.Required column : incoming.required()) {
      require(column, column.missing() && !assigned.contains(column.slot()));
    }
    if (slot >= 0
        && (absent || insert.generatesForZero())
        && Long.valueOf(0).equals(execution.parameter(slot))) {
      execution.set(slot, null);
    }
    return slot >= 0 && execution.parameter(slot) == null;
  }

  /** Such an INSERT fails for a NULL in every mode. */
  private boolean isOneRow() {
    return listedRows == 1 && !insert.fromQuery() && !insert.ignoresErrors();
  }

  private void require(RowPlan.Required column, boolean missing) throws SQLException {
    if (execution.parameter(column.slot()) != null) {
      return;
    }
    SQLException error =
        missing
            ? Fault.NO_DEFAULT.error("Field '" + column.column() + "' doesn't have a default value")
            : Fault.NOT_NULL.error("Column '" + column.column() + "' cannot be null");

    if (!(missing && column.quiet())) {
      if (execution.strict() || (isOneRow() && !missing)) {
        throw error;
      }
      execution.warn(error);
    }
    execution.set(column.slot(), column.implicit().evaluate(Execution.NO_ROW, execution));
  }

  /** Deals with the rows in the way. True if the new one has been inserted. */
  private boolean meet(RowPlan.Conflicts conflicts, CommandBuilder.Part row, boolean wantsKey)
      throws SQLException {
    if (!makeRoom(conflicts, false)) {
      return false;
    }
    // The row in the way may be newer than this transaction's snapshot.
    try {
      return send(row, conflicts.guard(), wantsKey);
    } catch (SQLException e) {
      if (conflicts.guard().isEmpty() || !Fault.OVERFLOW.hasCode(e.getErrorCode())) {
        throw e;
      }
    }
    if (wantsKey) {
      keys.lost();
    }
    return makeRoom(conflicts, true) && send(row, "", wantsKey);
  }

  /** False if a row in the way takes the place of the new one. */
  private boolean makeRoom(RowPlan.Conflicts conflicts, boolean locksAtOnce) throws SQLException {
    for (RowPlan.Lookup key : conflicts.keys()) {
      boolean mayExist =
          key.slots().stream().allMatch(slot -> execution.parameter(slot) != null)
              && (locksAtOnce || !execution.readAll(key.unlocked(), 1).isEmpty());
      if (!mayExist || !Feeding.loadOne(key.locked(), execution)) {
        continue;
      }
      RowPlan.Change change = conflicts.change();
      if (change == null) {
        execution.warn(
            Fault.DUPLICATE_KEY.error("Duplicate entry '?' for key '" + key.key() + "'"));
        return false;
      }
      RowChanger.Outcome outcome =
          new RowChanger(change, execution, keepsInsertId).change(number, false);
      if (!conflicts.replaces()) {
        countUpdate(change, outcome);
        return false;
      }
      count++;
    }
    return true;
  }

  private void countUpdate(RowPlan.Change change, RowChanger.Outcome outcome) {
    count +=
        switch (outcome) {
          case CHANGED -> 2;
          case UNCHANGED, REJECTED -> execution.host().countsChangedRows() ? 0 : 1;
          case REWRITTEN -> execution.host().countsChangedRows() ? 1 : 2;
        };
    int column = insert.row().fresh().indexOf(insert.keySlot());
    if (insert.keySlot() >= 0
        && (outcome == RowChanger.Outcome.CHANGED
            || outcome == RowChanger.Outcome.REWRITTEN
            || keepsInsertId)
        && execution.parameter(change.row().fresh().get(column)) instanceof Number key) {
      keys.given(new BigDecimal(key.toString()).toBigInteger());
    }
  }

  private void rebind(BigInteger key) throws SQLException {
    RowPlan.Rebinding rebinding = insert.rebinding();
    if (rebinding == null) {
      return;
    }
    Server server = execution.host().server();
    ChangeSupport changes = server.dialect().schemas().changes();
    String table = insert.row().table().name();
    if (!lacksTriggers) {
      changes.requireNoTriggers(server.raw(), table);
      lacksTriggers = true;
    }
    execution.set(rebinding.keySlot(), Value.of(key).content());
    Command command = new Command(rebinding.sql().text(), execution.bind(rebinding.sql()), false);
    try (ChangeSupport.Scope quiet =
        rebinding.passesTriggers() ? changes.withoutTriggers(server.raw(), table) : () -> {}) {
      command.run(server, execution.control());
    }
  }

  /** False if IGNORE has left the row out. */
  private boolean send(CommandBuilder.Part row, String tail, boolean wantsKey) throws SQLException {
    Command command =
        new CommandBuilder()
            .add(insert.head())
            .add(" VALUES (")
            .add(row)
            .add(")" + tail)
            .build(insert.keySlot() >= 0);
    Result.Count[] sent = {Result.Count.NONE};
    try {
      asStatement(() -> sent[0] = command.run(execution.host().server(), execution.control()));
    } catch (SQLException e) {
      if (wantsKey && Fault.rejectsKey(e.getErrorCode())) {
        keys.lost();
      }
      throw e;
    }
    count += sent[0].count();
    nesting.wroteRow();
    if (sent[0].generatedKeys().isEmpty()) {
      if (wantsKey) {
        keys.lost();
      }
    } else if (wantsKey) {
      BigInteger key = sent[0].generatedKeys().get(0);
      keys.generated(key);
      execution.set(insert.keySlot(), Value.of(key).content());
      rebind(key);
    } else {
      keys.given(sent[0].generatedKeys().get(0));
    }
    return sent[0].count() > 0;
  }
}
