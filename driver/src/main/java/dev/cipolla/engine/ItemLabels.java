package dev.cipolla.engine;

import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.sql.SelectConstants;
import dev.cipolla.sql.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Gives a shared plan's columns the labels that one statement's own numbers make. */
final class ItemLabels {
  private ItemLabels() {}

  static Result apply(Result result, Shape shape) {
    return result instanceof Result.Rows rows && !shape.selectConstants().isEmpty()
        ? new Result.Rows(apply(rows.columns(), shape), rows.cursor())
        : result;
  }

  static List<ResultColumn> apply(List<ResultColumn> planned, Shape shape) {
    List<ResultColumn> columns = new ArrayList<>(planned);
    for (SelectConstants.Item item : shape.selectConstants()) {
      ResultColumn column = columns.get(item.position());
      columns.set(
          item.position(),
          new ResultColumn(
              Objects.requireNonNullElse(item.label(), column.label()),
              column.type(),
              column.nullable() && !item.whole(),
              column.origin(),
              column.secret()));
    }
    return columns;
  }
}
