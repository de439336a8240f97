package dev.cipolla.plan.write;

import dev.cipolla.plan.bind.FromBinder;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the driver computes from each new row of one table in a write: CHECKs, defaults, generated
 * columns and a view's check option.
 *
 * @param read the columns that any of those reads
 * @param sources those from which it generates others, or to which it binds them. It computes their
 *     values too, even where they are plain, so that the two cannot disagree.
 */
record RowRules(Table table, Set<Column> read, Set<Column> sources, @Nullable ViewCheck view) {
  static RowRules of(Relation.Scan scan, FromBinder from, Workspace workspace) throws SQLException {
    return of(scan.table(), ViewCheck.of(scan, from, workspace), workspace);
  }

  static RowRules of(Table table, @Nullable ViewCheck view, Workspace workspace)
      throws SQLException {
    Syntax syntax = workspace.dialect().syntax();
    List<String> expressions = new ArrayList<>();
    table.checks().forEach(check -> expressions.add(check.sql()));
    for (Column column : table.columns()) {
      String sql = column.defaultSql();
      if (column.isProtected() && sql != null && sql.startsWith("(")) {
        expressions.add(sql);
      }
    }
    for (Column column : view == null ? List.<Column>of() : view.columns()) {
      expressions.add(SqlText.name(column.name(), syntax.standard()));
    }
    Set<Column> sources = new HashSet<>(RowExpressions.sourcesOfComputed(table, syntax));
    if (table.isBound()) {
      sources.addAll(table.keyColumns());
    }
    Set<Column> read = RowExpressions.sources(expressions, table, syntax);
    read.addAll(sources);
    return new RowRules(table, read, sources, view);
  }

  /** Whether the driver, and not the server, applies its ON UPDATE CURRENT_TIMESTAMP. */
  boolean stamps(Column column) {
    return column.stampsUpdates() && (column.isProtected() || sources.contains(column));
  }
}
