package dev.cipolla.plan.write;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.QueryBinder;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What UPDATE, DELETE and INSERT share about the tables that they change. */
final class Targets {
  static final String FOR_UPDATE = "FOR UPDATE";

  private Targets() {}

  /**
   * A binder that raises the database's error for a subquery on a table being written, if it has
   * one.
   */
  static QueryBinder guarding(QueryBinder queries, List<Table> tables, Workspace workspace) {
    return workspace.queries().writesMayReadTarget() ? queries : queries.writing(tables);
  }

  static Write.Target byKey(
      String head,
      List<Write.Setting> settings,
      Relation.Scan scan,
      List<Write.Check> checks,
      FeedBuilder feed,
      Workspace workspace)
      throws SQLException {
    if (scan.rowKey().isEmpty()) {
      throw Errors.refusal(
          "a write to the table "
              + scan.table().name()
              + ", which has no key, by a condition that the driver must evaluate",
          "Give the table a primary key, or let the policy reveal what the condition needs.");
    }
    StringJoiner where = new StringJoiner(" AND ", " WHERE ", "");
    List<Integer> keySlots = new ArrayList<>();
    scan.rowKey()
        .forEach(
            (key, cell) -> {
              keySlots.add(feed.slot(key.ref()));
              where.add(workspace.dialect().quote(cell) + " = " + feed.shown(key.ref()));
            });
    if (scan.table().marker() != null) {
      where.add(workspace.dialect().quote(scan.table().marker()) + " = 0");
    }
    ServerSql condition = workspace.parts().finish(where.toString());
    workspace
        .notes()
        .sends(
            ServerSql.concat(
                ServerSql.join(head, ", ", settings.stream().map(Write.Setting::sql).toList(), ""),
                condition));
    return new Write.Target(head, settings, condition, keySlots, checks);
  }
}
