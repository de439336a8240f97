package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result in memory, which later statements of the procedure cannot disturb. */
public record Rows(List<ResultColumn> columns, List<List<Value>> values) {
  private static final int MAX_ROWS = 1_000_000;

  static Rows read(Result.Rows result) throws SQLException {
    List<List<Value>> values = new ArrayList<>();
    try (Cursor cursor = result.cursor()) {
      while (cursor.next()) {
        if (values.size() == MAX_ROWS) {
          throw Errors.limit(
              "a result of this many rows in a procedure", MAX_ROWS, "Run the query outside it.");
        }
        List<Value> row = new ArrayList<>(result.columns().size());
        for (ResultColumn column : result.columns()) {
          row.add(new Value(column.type(), cursor.get(row.size())));
        }
        values.add(row);
      }
    }
    return new Rows(result.columns(), values);
  }

  Result.Rows asResult() {
    Iterator<List<Value>> rest = values.iterator();
    return new Result.Rows(
        columns,
        new Cursor() {
          private List<Value> row = List.of();

          @Override
          public boolean next() {
            boolean more = rest.hasNext();
            row = more ? rest.next() : List.of();
            return more;
          }

          @Override
          public @Nullable Object get(int index) {
            return row.get(index).content();
          }

          @Override
          public void close() {}
        });
  }
}
