package dev.cipolla.exec;

import dev.cipolla.plan.Write;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends a computed write where the server checks foreign keys at the end of each statement. Rows
 * are deleted many to a statement, since they may refer to each other, and updated in batches.
 */
final class KeyedEdits {
  private static final int MOST_ROWS = 2000;

  private final Write.Target target;
  private final Execution execution;
  private final List<RowEdit> waiting = new ArrayList<>();
  private long size;
  private long count;

  KeyedEdits(Write.Target target, Execution execution) {
    this.target = target;
    this.execution = execution;
  }

  /** Gives the number of rows. */
  long run(Feeding feeding) throws SQLException {
    SeenKeys done = new SeenKeys(new Holding(execution));
    while (feeding.next()) {
      List<@Nullable Object> key =
          target.keySlots().stream().<@Nullable Object>map(execution::parameter).toList();
      // A join can give a row many times.
      if ((!target.repeats() || done.add(key))
          && Feeding.passes(target.checks(), false, execution)) {
        RowEdit edit =
            RowEdit.of(target, CommandBuilder.Part.of(target.match(), execution), execution);
        waiting.add(edit);
        size += edit.size();
        if (waiting.size() == MOST_ROWS
            || !edit.cascades().isEmpty()
            || !execution.fitsOneStatement(size)) {
          send();
        }
      }
    }
    send();
    return count;
  }

  private void send() throws SQLException {
    if (waiting.isEmpty()) {
      return;
    } else if (target.settings().isEmpty()) {
      delete();
    } else {
      update();
    }
    CascadeWrites.run(waiting.get(waiting.size() - 1).cascades(), execution);
    waiting.clear();
    size = 0;
  }

  private void delete() throws SQLException {
    CommandBuilder sql = new CommandBuilder().add(target.head());
    for (int i = 0; i < waiting.size(); i++) {
      sql.add(i == 0 ? " WHERE (" : " OR ").add(waiting.get(i).match());
    }
    count +=
        execution
            .write(
                sql.add(target.marker() == null ? ")" : ") AND " + target.marker() + " = 0")
                    .build(false))
            .count();
  }

  private void update() throws SQLException {
    List<Command> batch = new ArrayList<>();
    for (RowEdit edit : waiting) {
      RowEdits one = new RowEdits(target);
      one.add(edit);
      Command command = one.statement(target.head());
      if (!batch.isEmpty()
          && (execution.returnsRows() || !batch.get(0).sql().equals(command.sql()))) {
        flush(batch);
      }
      batch.add(command);
    }
    flush(batch);
  }

  private void flush(List<Command> batch) throws SQLException {
    try {
      List<Result.Count> counts =
          batch.size() == 1
              ? List.of(execution.write(batch.get(0)))
              : Command.runBatch(batch, execution.host().server(), execution.control());
      count += counts.stream().mapToLong(Result.Count::count).sum();
    } catch (BatchUpdateException e) {
      // The application has sent no batch.
      throw Objects.requireNonNullElse(e.getNextException(), e);
    }
    batch.clear();
  }
}
