package dev.cipolla.exec;

import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs {@link Write.Cascade}s, right after the statement that has changed their parents. */
final class CascadeWrites {
  /** A cascade with its values. */
  record Pending(String table, Work work) {}

  private CascadeWrites() {}

  /** For the row that is in the slots, whose value the setting changes. */
  static List<Pending> of(Write.Setting setting, Execution execution) throws SQLException {
    List<Pending> pending = new ArrayList<>();
    Object value = execution.parameter(setting.newSlot());
    // A NULL in the eq cell says all.
    for (Write.Cascade cascade : value == null ? List.<Write.Cascade>of() : setting.cascades()) {
      if (value instanceof String && execution.ignoresErrors()) {
        throw Errors.refusal(
            "IGNORE in a write that changes "
                + setting.name()
                + ", which the policy protects and which cascades to "
                + cascade.table(),
            "Leave IGNORE out.");
      }
      Control.Mark start = execution.control().mark();
      boolean fits;
      try {
        Feeding.loadOne(cascade.converted(), execution);
        fits = execution.control().conditionsSince(start).isEmpty();
      } catch (SQLDataException tooLong) {
        fits = false;
      }
      execution.control().rewind(start);
      if (fits) {
        pending.add(new Pending(cascade.table(), prepare(cascade, execution)));
      } else if (!execution.readAll(cascade.children(), 0).isEmpty()) {
        throw Fault.HAS_CHILD_ROWS.error(
            "Cannot update a parent row: the new key does not fit " + cascade.table());
      }
    }
    return pending;
  }

  private static Work prepare(Write.Cascade cascade, Execution execution) throws SQLException {
    Write.Computed byRow = cascade.byRow();
    if (byRow != null) {
      Execution own = execution.fork();
      return () -> new Changer(byRow, own).run();
    }
    ServerSql sql = Objects.requireNonNull(cascade.sql());
    Command command = new Command(sql.text(), execution.bind(sql), false);
    return () -> command.run(execution.host().server(), execution.control());
  }

  static void run(List<Pending> pending, Execution execution) throws SQLException {
    Server server = execution.host().server();
    if (pending.isEmpty()
        || !server.dialect().schemas().changes().checksForeignKeys(server.raw())) {
      return;
    }
    for (String table : pending.stream().map(Pending::table).distinct().toList()) {
      try (ChangeSupport.Scope quiet =
          server.dialect().schemas().changes().withoutTriggers(server.raw(), table)) {
        for (Pending write : pending) {
          if (write.table().equals(table)) {
            write.work().run();
          }
        }
      }
    }
  }
}
