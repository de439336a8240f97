package dev.cipolla.plan.write;

import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.split.Renderer;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The new values of one table in an UPDATE, as assignments for the server. */
record RowChange(Workspace workspace, Relation.Scan scan, NewRow row) {
  /**
   * Whether one statement can change all rows: every value that the driver computes is the same for
   * each. A randomised cell is made for a single row, and a bound one needs that row's key.
   *
   * @param oneRow whether it changes one row at most
   * @param key the constants that the statement gives for the whole primary key, or none
   */
  boolean isUniform(boolean oneRow, Map<Column, Term> key) throws SQLException {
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
      boolean isNull =
          value.source() != null
              && value.source().type().kind() == Kind.NULL
              && value.column().nullable();
      if (row.movesBoundRow()
          || (value.column().isBound() && key.isEmpty())
          || ((sameValueShows || !(oneRow || isNull)) && NewRow.isRandomised(value.column()))
          || new UpdateCascades(table, value.column(), workspace).needRows()) {
        return false;
      }
    }
    return driverStamps().isEmpty()
        && row.checks(scan.columns()).values().stream()
            .allMatch(check -> uniform.containsAll(Terms.symbols(check)));
  }

  private List<Column> driverStamps() {
    return scan.table().columns().stream()
        .filter(column -> row.rules().stamps(column) && row.last(column).isEmpty())
        .toList();
  }

  /**
   * The assignments of a uniform change, or null if the server cannot compute one of its plain
   * values.
   */
  @Nullable List<String> assignments(Renderer renderer, Map<Column, Term> key, FeedBuilder feed)
      throws SQLException {
    List<String> assignments = new ArrayList<>();
    for (NewRow.Assigned value : row.assigned()) {
      String sql = value.column().isProtected() ? cells(value, key, feed) : plain(value, renderer);
      if (sql == null) {
        return null;
      }
      assignments.add(value.column().isProtected() ? sql : name(value) + " = " + sql);
    }
    return assignments;
  }

  private String cells(NewRow.Assigned value, Map<Column, Term> key, FeedBuilder feed)
      throws SQLException {
    RowKeys keys =
        RowKeys.fed(
            workspace, scan.table(), column -> Objects.requireNonNull(key.get(column)), feed);
    return row.cells(value, feed.slot(value.stored()), keys).entrySet().stream()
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
    return workspace.queries().assigned(workspace.alias(scan), workspace.dialect().quote(column));
  }

  /** The change of one row by its key. {@code repeats} if a join may give the row several times. */
  Write.Target target(FeedBuilder feed, boolean ignore, boolean repeats) throws SQLException {
    List<Write.Setting> settings = settings(Renderer.of(scan, workspace), feed);
    String alias = workspace.alias(scan);
    boolean hasPrimaryKey =
        scan.table().primaryKey().isPresent() || scan.table().hiddenKey() != null;
    String head =
        "UPDATE "
            + (ignore ? "IGNORE " : "")
            + (alias.equals(workspace.name(scan)) ? alias : workspace.name(scan) + " " + alias)
            + (hasPrimaryKey ? workspace.queries().byPrimaryKey() : "")
            + " SET ";
    return Targets.byKey(
        head,
        settings,
        scan,
        NewRow.feed(row.checks(scan.columns()), feed),
        repeats,
        feed,
        workspace);
  }

  /**
   * The assignments for one row. The feed gets the values that the driver must compute for them.
   */
  List<Write.Setting> settings(Renderer renderer, FeedBuilder feed) throws SQLException {
    List<Column> stamps = driverStamps();
    List<Write.Setting> settings = new ArrayList<>();
    for (NewRow.Assigned value : List.copyOf(row.assigned())) {
      if (!value.column().isProtected()) {
        Term source = value.source();
        String sql = plain(value, renderer);
        if (source != null && row.isSource(value.column())) {
          sql = feed.shown(value.stored());
        } else if (source != null
            && (sql == null
                || Terms.hasSubquery(source)
                || (row.isChecked(value.column()) && Terms.isUnstable(source)))) {
          sql =
              feed.shown(
                  Terms.isUnstable(source) || value.needsConverting() ? value.stored() : source);
        }
        var assignment =
            new Write.Assignment(
                name(value), workspace.parts().finish(Objects.requireNonNull(sql)), false);
        settings.add(
            setting(
                value,
                List.of(assignment),
                Write.When.ALWAYS,
                !stamps.isEmpty() || (row.movesBoundRow() && row.isSource(value.column())),
                feed));
      } else if (row.last(value.column()).orElseThrow() == value) {
        settings.add(
            setting(
                value,
                cellAssignments(value, feed),
                value.column().isBound() && row.movesBoundRow()
                    ? Write.When.ROW_CHANGED
                    : Write.When.VALUE_CHANGED,
                true,
                feed));
      } else {
        // A value that a later assignment replaces must still fit the column.
        feed.slot(value.stored());
      }
    }
    for (Column column : stamps) {
      Binding binding = workspace.binding();
      NewRow.Assigned now =
          row.assign(
              column, binding.call("NOW", binding.constant(Value.of(column.type().scale()))));
      settings.add(setting(now, cellAssignments(now, feed), Write.When.ROW_CHANGED, false, feed));
    }
    if (stamps.stream().anyMatch(row::isSource)) {
      for (NewRow.Assigned value : row.generate(scan.columns())) {
        settings.add(
            setting(value, cellAssignments(value, feed), Write.When.ROW_CHANGED, false, feed));
      }
    }
    return settings;
  }

  private List<Write.Assignment> cellAssignments(NewRow.Assigned value, FeedBuilder feed)
      throws SQLException {
    if (!value.column().isProtected()) {
      ServerSql sql = workspace.parts().finish(feed.shown(value.stored()));
      return List.of(new Write.Assignment(name(value), sql, false));
    }
    List<Write.Assignment> assignments = new ArrayList<>();
    row.cells(
            value,
            feed.slot(value.stored()),
            RowKeys.fed(workspace, scan.table(), key -> row.after(key, scan.columns()), feed))
        .forEach(
            (cell, mark) -> {
              ServerSql sql = workspace.parts().finish(mark);
              assignments.add(new Write.Assignment(qualified(cell), sql, Names.isCell(cell)));
            });
    return assignments;
  }

  private Write.Setting setting(
      NewRow.Assigned value,
      List<Write.Assignment> assignments,
      Write.When when,
      boolean followed,
      FeedBuilder feed)
      throws SQLException {
    Term old = scan.symbol(value.column()).ref();
    UpdateCascades cascades = new UpdateCascades(scan.table(), value.column(), workspace);
    return new Write.Setting(
        scan.table().name() + "." + value.column().name(),
        assignments,
        when,
        followed ? feed.slot(old) : -1,
        followed ? feed.slot(value.stored()) : -1,
        cascades.missesRespelling()
            ? feed.slot(workspace.binding().call(Op.EQ, old, value.stored()))
            : -1,
        followed
            ? cascades.plan(
                column -> scan.symbol(column).ref(),
                column ->
                    row.last(column).map(NewRow.Assigned::stored).orElse(scan.symbol(column).ref()),
                feed)
            : List.of());
  }
}
