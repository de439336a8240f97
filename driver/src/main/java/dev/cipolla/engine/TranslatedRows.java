package dev.cipolla.engine;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Rows that are computed as they are read, with their errors in the database's own codes. */
record TranslatedRows(Cursor rows, Dialect dialect) implements Cursor {
  static Result of(Result result, Dialect dialect) {
    return result instanceof Result.Rows table
        ? new Result.Rows(table.columns(), new TranslatedRows(table.cursor(), dialect))
        : result;
  }

  @Override
  public boolean next() throws SQLException {
    try {
      return rows.next();
    } catch (SQLException e) {
      throw dialect.translate(e);
    }
  }

  @Override
  public @Nullable Object get(int index) throws SQLException {
    try {
      return rows.get(index);
    } catch (SQLException e) {
      throw dialect.translate(e);
    }
  }

  @Override
  public long total() {
    return rows.total();
  }

  @Override
  public void close() throws SQLException {
    rows.close();
  }
}
