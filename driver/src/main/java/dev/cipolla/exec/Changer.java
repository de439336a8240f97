package dev.cipolla.exec;

import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a computed UPDATE or DELETE. The caller makes it atomic. */
final class Changer {
  private static final int BATCH = 1000;

  private final Write.Computed write;
  private final Execution execution;
  private final boolean changedAlready;
  private boolean changedAny;
  private long count;

  /** {@code changedAlready} if an earlier statement has changed other columns of these rows. */
  Changer(Write.Computed write, Execution execution, boolean changedAlready) {
    this.write = write;
    this.execution = execution;
    this.changedAlready = changedAlready;
  }

  boolean changedAny() {
    return changedAny;
  }

  Result.Count run() throws SQLException {
    List<Pending> targets = write.targets().stream().map(Pending::new).toList();
    Feeding feeding = new Feeding(write.feed(), execution);
    while (feeding.next()) {
      for (Pending target : targets) {
        target.add(feeding);
      }
      if (targets.size() == 1 && targets.get(0).commands.size() >= BATCH) {
        targets.get(0).send();
      }
    }
    for (Pending target : targets) {
      target.send();
    }
    return new Result.Count(count, List.of());
  }

  private boolean differs(Write.Setting setting) {
    return setting.oldSlot() >= 0
        && !Objects.deepEquals(
            execution.parameter(setting.oldSlot()), execution.parameter(setting.newSlot()));
  }

  /** One table's statements that have not been sent yet. */
  private final class Pending {
    private final Write.Target target;
    private final Set<List<@Nullable Object>> done = new HashSet<>();
    private final List<Command> commands = new ArrayList<>();

    Pending(Write.Target target) {
      this.target = target;
    }

    void add(Feeding feeding) throws SQLException {
      List<@Nullable Object> key = new ArrayList<>();
      target.keySlots().forEach(slot -> key.add(execution.parameter(slot)));
      // A join can give a row many times, or an outer join none.
      if (key.contains(null) || !done.add(Rows.identity(key))) {
        return;
      }
      if (!feeding.passes(target.checks(), write.ignoresErrors())) {
        boolean found = execution.host().server().dialect().queries().countsRejectedRows();
        count += found && !execution.host().countsChangedRows() ? 1 : 0;
        return;
      }
      boolean changed = target.settings().stream().anyMatch(Changer.this::differs);
      changedAny |= changed;
      List<ServerSql> settings = new ArrayList<>();
      for (Write.Setting setting : target.settings()) {
        boolean applies =
            switch (setting.when()) {
              case ALWAYS -> true;
              case VALUE_CHANGED -> differs(setting);
              case ROW_CHANGED -> changed || changedAlready;
            };
        if (applies) {
          settings.add(setting.sql());
        }
      }
      ServerSql sql =
          ServerSql.concat(ServerSql.join(target.head(), ", ", settings, ""), target.where());
      commands.add(new Command(sql.text(), execution.bind(sql), false));
    }

    void send() throws SQLException {
      // A JDBC batch would go on after an error, and its counts may be unknown.
      for (Command command : commands) {
        count += command.run(execution.host().server(), execution.control()).count();
      }
      commands.clear();
    }
  }
}
