package dev.cipolla.databases.mysql;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where MariaDB's rules for generated columns are not MySQL's. */
final class MariaDbGenerations extends MySqlGenerations {
  MariaDbGenerations(Syntax syntax) {
    super(syntax);
  }

  @Override
  public void check(Table table, Column column, Generation generation) throws SQLException {
    if (column.defaultSql() != null
        || column.autoIncrement()
        || column.stampsUpdates()
        || !column.nullable()) {
      throw Fault.SYNTAX.error(
          "The generated column '" + column.name() + "' has an attribute that it cannot have");
    }
    Expr expr = Parser.expression(generation.sql(), syntax);
    Expr varying = varying(expr).orElse(null);
    List<Column> sources = RowExpressions.columns(generation.sql(), table, syntax);
    boolean counts = sources.stream().anyMatch(Column::autoIncrement);
    if (!generation.stored()
        && (counts || varying instanceof Expr.Call || varying instanceof Expr.Variable)) {
      throw Errors.refusal(
          "the virtual column "
              + table.name()
              + "."
              + column.name()
              + ", which the policy protects and whose value is not known when its row is written",
          "Compute it in a view.");
    } else if (varying != null || counts) {
      throw notAllowed(column.name());
    } else if (sources.stream().anyMatch(source -> isLater(table, source, column))) {
      throw Fault.error(
          "01000",
          4029,
          "Expression for field `" + column.name() + "` is referring to uninitialized field");
    }
  }

  private static SQLException notAllowed(String name) {
    return Fault.error(
        "HY000",
        1901,
        "A function or column cannot be used in the GENERATED ALWAYS AS clause of `" + name + "`");
  }

  @Override
  public void check(Table table, Table.Index index, String expression) throws SQLException {
    throw Fault.SYNTAX.error("An index takes columns, not expressions. Index a generated column.");
  }

  @Override
  public void checkChange(@Nullable Generation before, @Nullable Generation after)
      throws SQLException {
    if (isVirtual(before) != isVirtual(after)) {
      throw Fault.error("HY000", 1907, "This is not yet supported for generated columns");
    }
  }

  /** The expressions follow a column that is renamed. */
  @Override
  public void checkLoss(String column, boolean dropped, boolean inKey) throws SQLException {
    if (dropped) {
      throw Fault.UNKNOWN_COLUMN.error("Unknown column '" + column + "' in 'GENERATED ALWAYS AS'");
    }
  }

  @Override
  public void checkForeignKey(Table.ForeignKey key, Generation generation, boolean ofSource)
      throws SQLException {
    if (key.writesChild() && !ofSource) {
      throw Fault.error(
          "HY000", 1905, "Foreign key '" + key.name() + "' cannot change a generated column");
    } else if (key.writesChild() && generation.stored()) {
      throw notAllowed(key.name());
    }
  }
}
