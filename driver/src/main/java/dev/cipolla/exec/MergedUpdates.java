package dev.cipolla.exec;

import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends the one-row commands that {@link BatchedUpdates} made for a batch as one statement. */
public final class MergedUpdates {
  private record Made(Write.Target target, RowEdit edit) {}

  private final Map<Command, Made> made = new IdentityHashMap<>();

  void note(Command command, Write.Target target, RowEdit edit) {
    // The server would convert a plain value, and number its warning by the row.
    if (target.settings().stream()
        .flatMap(setting -> setting.assignments().stream())
        .allMatch(Write.Assignment::encrypted)) {
      made.put(command, new Made(target, edit));
    }
  }

  /**
   * Runs neighbours of the batch, each of which then counts one row. False if they cannot go
   * together. After an error none has changed anything.
   */
  public boolean run(List<Command> commands, Host host, Control control) throws SQLException {
    List<@Nullable Made> all = commands.stream().<@Nullable Made>map(made::remove).toList();
    Made first = all.get(0);
    if (first == null || host.countsChangedRows()) {
      return false;
    }
    RowEdits edits = new RowEdits(first.target());
    for (Made one : all) {
      if (one == null || one.target() != first.target() || !edits.accepts(one.edit())) {
        return false;
      }
      edits.add(one.edit());
    }
    Command together = edits.statementByList(first.target().head());
    if (together == null || !host.server().fits(edits.size())) {
      return false;
    }
    together.run(host.server(), control);
    return true;
  }
}
