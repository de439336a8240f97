package dev.cipolla.exec;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes columns from each input row. */
final class Projection extends LazyRow implements Cursor {
  private final Cursor input;
  private final List<Evaluator> columns;
  private final Context context;

  Projection(Cursor input, List<Evaluator> columns, Context context) {
    super(columns.size());
    this.input = input;
    this.columns = columns;
    this.context = context;
  }

  @Override
  public boolean next() throws SQLException {
    forget();
    return input.next();
  }

  @Override
  @Nullable Object compute(int index) throws SQLException {
    return columns.get(index).evaluate(input, context);
  }

  @Override
  public void close() throws SQLException {
    input.close();
  }
}
