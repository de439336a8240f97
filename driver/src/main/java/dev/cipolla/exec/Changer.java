package dev.cipolla.exec;

import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.plan.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a computed UPDATE or DELETE, many rows to a statement. The caller makes it atomic, from the
 * moment that this begins the write.
 */
final class Changer {
  private final Write.Computed write;
  private final Execution execution;
  private final Server server;
  private long count;

  Changer(Write.Computed write, Execution execution) {
    this.write = write;
    this.execution = execution;
    this.server = execution.host().server();
  }

  Result.Count run() throws SQLException {
    try (Feeding feeding = new Feeding(write.feed(), execution, 0)) {
      for (Write.Target target : write.targets()) {
        feeding.restart();
        change(target, feeding);
      }
    }
    return new Result.Count(count, List.of());
  }

  private void change(Write.Target target, Feeding feeding) throws SQLException {
    QueryDialect queries = server.dialect().queries();
    if (queries.has(QueryTrait.CHECKS_REFERENCES_AT_END)) {
      count += new KeyedEdits(target, execution).run(feeding);
      return;
    }
    RowEdits edits = new RowEdits(target);
    SeenKeys done = new SeenKeys(execution.holding(write));
    while (feeding.next()) {
      List<@Nullable Object> key = new ArrayList<>();
      target.keySlots().forEach(slot -> key.add(execution.parameter(slot)));
      // A join can give a row many times, or an outer join none.
      if (key.contains(null) || (target.repeats() && !done.add(key))) {
        continue;
      }
      if (!Feeding.passes(target.checks(), write.ignoresErrors(), execution)) {
        count += queries.countsRejectedRows() && !execution.host().countsChangedRows() ? 1 : 0;
        continue;
      }
      RowEdit edit =
          RowEdit.of(target, CommandBuilder.Part.of(target.match(), execution), execution);
      if (!queries.has(QueryTrait.EDITS_ROWS_TOGETHER)
          || !edits.accepts(edit)
          || !execution.fitsOneStatement(edits.size() + edit.size())) {
        send(target, edits, false);
      }
      edits.add(edit);
    }
    send(target, edits, write.targets().size() == 1);
  }

  private void send(Write.Target target, RowEdits edits, boolean isLast) throws SQLException {
    if (edits.count() > 0) {
      if (!isLast || !edits.cascades().isEmpty()) {
        execution.host().transactions().begin();
      }
      count += execution.write(edits.statement(target.head())).count();
      CascadeWrites.run(edits.cascades(), execution);
      edits.clear();
    }
  }
}
