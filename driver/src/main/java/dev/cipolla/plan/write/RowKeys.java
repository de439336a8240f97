package dev.cipolla.plan.write;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.RowKey;
import dev.cipolla.plan.split.Protected;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plans the {@link RowKey} that the bound cells of a written row authenticate. */
record RowKeys(Workspace workspace, Table table, Function<Column, Evaluator> values) {
  /** For a row whose key's values a feed gives as these terms. */
  static RowKeys fed(
      Workspace workspace, Table table, Function<Column, Term> terms, FeedBuilder feed) {
    return new RowKeys(
        workspace, table, column -> FeedBuilder.read(feed.slot(terms.apply(column))));
  }

  /** A shadow is bound to the key as it is going to be stored when the shadow takes over. */
  Evaluator of(boolean shadow) throws SQLException {
    List<Evaluator> parts = new ArrayList<>();
    for (Column column : table.keyColumns()) {
      Evaluator value = values.apply(column);
      parts.add(
          (shadow ? column.newestKeyStorage() : column.storage())
                  instanceof Storage.Encrypted stored
              ? new Protected(table, column, stored).keyEncoder(value, workspace)
              : value);
    }
    return (row, context) -> {
      List<@Nullable Object> key = new ArrayList<>(parts.size());
      for (Evaluator part : parts) {
        key.add(part.evaluate(row, context));
      }
      return RowKey.of(key);
    };
  }
}
