package dev.cipolla.exec;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets a batch of computed updates, each of one row, lock and read all their rows in one statement.
 * Each then is a single command that can wait in a batch. This holds only within the application's
 * transaction, which keeps the rows locked until they are written.
 */
public final class BatchedUpdates {
  public static final int MOST = 64;

  private record Update(Execution load, Map<Fetch, List<@Nullable Object[]>> read)
      implements ReadAhead.Reader {
    Write.Computed write() {
      return (Write.Computed) load.plan().action();
    }
  }

  private final List<Update> updates = new ArrayList<>();
  private final Set<List<@Nullable Object>> changed = new HashSet<>();

  private final MergedUpdates merged;

  private BatchedUpdates(MergedUpdates merged) {
    this.merged = merged;
  }

  public static boolean take(Plan plan, Host host) throws SQLException {
    return plan.action() instanceof Write.Computed write
        && write.ofOneRow()
        && !write.ignoresErrors()
        && write.feed().locks() == null
        && plan.serverValues().isEmpty()
        && !plan.footprint().runsRoutines()
        && !plan.footprint().callsServer()
        && plan.explanation().wholeTables().isEmpty()
        && host.server().dialect().queries().has(QueryTrait.EDITS_ROWS_TOGETHER)
        && host.readsTablesTwice()
        && !host.nesting().isActive()
        && host.transactions().isInTransaction();
  }

  /** Takes at most {@link #MOST} plans that it may {@link #take}. */
  public static BatchedUpdates read(
      List<Executor.Bound> statements, MergedUpdates merged, Host host, Control control)
      throws SQLException {
    BatchedUpdates batch = new BatchedUpdates(merged);
    for (Executor.Bound statement : statements) {
      batch.updates.add(
          new Update(
              new Execution(statement.plan(), statement.values(), host, control),
              new IdentityHashMap<>()));
    }
    ReadAhead.run(batch.updates, update -> update.write().feed().source());
    return batch;
  }

  public int size() {
    return updates.size();
  }

  /**
   * Call it for each in turn. Null if that one has to run by itself, once those before it have been
   * sent. What was read for the later ones is then out of date.
   */
  public @Nullable Command command(int index) {
    Update update = updates.get(index);
    Execution execution = update.load();
    Control.Mark start = execution.control().mark();
    try {
      Command command =
          update.read().isEmpty() ? null : command(update.write(), execution, update.read());
      if (command != null && execution.control().conditionsSince(start).isEmpty()) {
        return command;
      }
    } catch (SQLException raisedAgainAlone) {
      // The rows before it are written first.
    }
    execution.control().rewind(start);

    return null;
  }

  private @Nullable Command command(
      Write.Computed write, Execution execution, Map<Fetch, List<@Nullable Object[]>> read)
      throws SQLException {
    Write.Target target = write.targets().get(0);
    execution.readAhead(read);
    if (!Feeding.loadOne(write.feed(), execution)) {
      return null;
    }
    List<@Nullable Object> key = new ArrayList<>();
    target.keySlots().forEach(slot -> key.add(execution.parameter(slot)));
    if (!changed.add(Rows.identity(key))) {
      return null;
    }
    Feeding.passes(target.checks(), false, execution);
    RowEdits edits = new RowEdits(target);
    RowEdit edit = RowEdit.of(target, CommandBuilder.Part.of(target.match(), execution), execution);
    edits.add(edit);
    Command command = edits.statement(target.head());
    if (!edit.cascades().isEmpty() || !execution.host().server().fits(command.size())) {
      return null;
    }
    merged.note(command, target, edit);
    return command;
  }
}
