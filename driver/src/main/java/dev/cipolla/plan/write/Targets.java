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
import org.jspecify.annotations.Nullable;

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
      boolean repeats,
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
    StringJoiner where = new StringJoiner(" AND ");
    List<Integer> keySlots = new ArrayList<>();
    scan.rowKey()
        .forEach(
            (key, cell) -> {
              keySlots.add(feed.slot(key.ref()));
              where.add(workspace.dialect().quote(cell) + " = " + feed.shown(key.ref()));
            });
    ServerSql match = workspace.parts().finish(where.toString());
    workspace
        .notes()
        .sends(ServerSql.concat(assignments(head, settings), ServerSql.of(" WHERE "), match));
    return new Write.Target(
        head, settings, match, marker(scan, workspace), keySlots, checks, repeats);
  }

  static ServerSql assignments(String head, List<Write.Setting> settings) {
    return ServerSql.join(
        head,
        ", ",
        settings.stream()
            .flatMap(setting -> setting.assignments().stream())
            .map(one -> ServerSql.concat(ServerSql.of(one.column() + " = "), one.value()))
            .toList(),
        "");
  }

  static @Nullable String marker(Relation.Scan scan, Workspace workspace) {
    String marker = scan.table().marker();
    return marker == null ? null : workspace.dialect().quote(marker);
  }

  /** The locking clause with which a write reads the tables that it does not change. */
  static @Nullable String readLock(Workspace workspace) {
    return workspace.binding().schemas().locksMatchesOnly()
        ? null
        : workspace.queries().shareLock();
  }
}
