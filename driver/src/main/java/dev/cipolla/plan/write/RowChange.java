package dev.cipolla.plan.write;

import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.split.Renderer;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The new values of one table in an UPDATE, as assignments for the server. */
record RowChange(Workspace workspace, Relation.Scan scan, NewRow row) {
  /**
   * Whether one statement can change all rows: every value that the driver computes is the same for
   * each.
   */
  boolean isUniform() throws SQLException {
    Table table = scan.table();
    boolean stamps =
        table.columns().stream()
            .anyMatch(column -> column.stampsUpdates() && row.last(column).isEmpty());
    boolean sameValueShows = stamps || workspace.binding().schemas().countsChangedRows();
    Set<Symbol> uniform = new HashSet<>();
    for (NewRow.Assigned value : row.assigned()) {
      if (value.source() != null && Terms.isConstant(value.source())) {
        uniform.addAll(Terms.symbols(value.stored()));
      } else if (value.column().isProtected()) {
        return false;
      }
      if (sameValueShows && NewRow.isRandomised(value.column())) {
        return false;
      }
    }
    return protectedStamps().isEmpty()
        && row.checks(scan.columns()).values().stream()
            .allMatch(check -> uniform.containsAll(Terms.symbols(check)));
  }

  private List<Column> protectedStamps() {
    return scan.table().columns().stream()
        .filter(
            column -> column.stampsUpdates() && column.isProtected() && row.last(column).isEmpty())
        .toList();
  }

  /**
   * The assignments of a uniform change, or null if the server cannot compute one of its plain
   * values.
   */
  @Nullable List<String> assignments(Renderer renderer, FeedBuilder feed) throws SQLException {
    List<String> assignments = new ArrayList<>();
    for (NewRow.Assigned value : row.assigned()) {
      String sql = value.column().isProtected() ? cells(value, feed) : plain(value, renderer);
      if (sql == null) {
        return null;
      }
      assignments.add(value.column().isProtected() ? sql : name(value) + " = " + sql);
    }
    return assignments;
  }

  private String cells(NewRow.Assigned value, FeedBuilder feed) throws SQLException {
    return row.cells(value, feed.slot(value.stored())).entrySet().stream()
        .map(cell -> qualified(cell.getKey()) + " = " + cell.getValue())
        .collect(Collectors.joining(", "));
  }

  private @Nullable String plain(NewRow.Assigned value, Renderer renderer) throws SQLException {
    String sql = value.source() == null ? "DEFAULT" : renderer.clear(value.source());
    // Later assignments read the new value under the column's name.
    renderer.define(value.stored(), name(value));
    return sql;
  }

  private String name(NewRow.Assigned value) {
    return qualified(((Storage.Plain) value.column().storage()).name());
  }

  private String qualified(String column) {
    return workspace.alias(scan) + "." + workspace.dialect().quote(column);
  }

  /**
   * The change of one row by its key. In an {@code upsert}, other columns than these may have
   * changed too, and the count shows whether any value did.
   */
  Write.Target target(FeedBuilder feed, boolean ignore, boolean upsert) throws SQLException {
    List<Column> stamps = protectedStamps();
    Renderer renderer = Renderer.of(scan, workspace);
    List<Write.Setting> settings = new ArrayList<>();
    if (scan.table().marker() != null) {
      settings.add(
          setting(qualified(scan.table().marker()) + " = 0", Write.When.ALWAYS, null, feed));
    }
    for (NewRow.Assigned value : List.copyOf(row.assigned())) {
      if (!value.column().isProtected()) {
        Term source = value.source();
        String sql = plain(value, renderer);
        if (source != null
            && (sql == null
                || Terms.hasSubquery(source)
                || (row.isChecked(value.column()) && Terms.isUnstable(source)))) {
          sql =
              feed.shown(
                  Terms.isUnstable(source) || value.needsConverting() ? value.stored() : source);
        }
        settings.add(
            setting(
                name(value) + " = " + sql,
                Write.When.ALWAYS,
                stamps.isEmpty() && !upsert ? null : value,
                feed));
      } else if (row.last(value.column()).orElseThrow() == value) {
        settings.add(setting(cells(value, feed), Write.When.VALUE_CHANGED, value, feed));
      } else {
        // A value that a later assignment replaces must still fit the column.
        feed.slot(value.stored());
      }
    }
    for (Column column : stamps) {
      Binding binding = workspace.binding();
      Term now = binding.call("NOW", binding.constant(Value.of(column.type().scale())));
      settings.add(
          setting(cells(row.assign(column, now), feed), Write.When.ROW_CHANGED, null, feed));
    }
    String alias = workspace.alias(scan);
    String head =
        "UPDATE "
            + (ignore ? "IGNORE " : "")
            + (alias.equals(workspace.name(scan)) ? alias : workspace.name(scan) + " " + alias)
            + " SET ";
    Map<String, Term> checks = upsert ? row.allChecks(scan.columns()) : row.checks(scan.columns());
    return Targets.byKey(head, settings, scan, NewRow.feed(checks, feed), feed, workspace);
  }

  private Write.Setting setting(
      String sql, Write.When when, NewRow.@Nullable Assigned followed, FeedBuilder feed) {
    int old = followed == null ? -1 : feed.slot(scan.symbol(followed.column()).ref());
    return new Write.Setting(
        workspace.parts().finish(sql),
        when,
        old,
        followed == null ? -1 : feed.slot(followed.stored()));
  }
}
