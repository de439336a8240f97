package dev.cipolla.engine;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Value;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a statement as it is, where it is one of several or the driver itself runs it. */
final class Unchanged {
  private Unchanged() {}

  static List<Result> run(String sql, List<Value> parameters, Runner runner, Control control)
      throws SQLException {
    return run(sql, parameters, false, runner, control);
  }

  static List<Result> run(
      String sql, List<Value> parameters, boolean generatesKeys, Runner runner, Control control)
      throws SQLException {
    Connection raw = runner.raw();
    int keys =
        generatesKeys
            ? java.sql.Statement.RETURN_GENERATED_KEYS
            : java.sql.Statement.NO_GENERATED_KEYS;
    try (java.sql.Statement statement =
        parameters.isEmpty()
            ? Sql.open(raw)
            : generatesKeys ? Sql.prepareForKeys(raw, sql) : Sql.prepare(raw, sql)) {
      control.running(statement);
      if (control.maxRows() > 0) {
        statement.setLargeMaxRows(control.maxRows());
      }
      boolean hasRows;
      if (parameters.isEmpty()) {
        statement.setEscapeProcessing(true);
        hasRows = statement.execute(sql, keys);
      } else {
        for (int i = 0; i < parameters.size(); i++) {
          runner.dialect().bind((PreparedStatement) statement, i + 1, parameters.get(i).content());
        }
        hasRows = ((PreparedStatement) statement).execute();
      }
      List<Result> results = new ArrayList<>();
      for (;
          hasRows || statement.getLargeUpdateCount() != -1;
          hasRows = statement.getMoreResults()) {
        results.add(
            hasRows
                ? rows(statement.getResultSet(), runner.dialect())
                : new Result.Count(
                    statement.getLargeUpdateCount(), generatesKeys ? keys(statement) : List.of()));
      }
      return results.isEmpty() ? List.of(Result.Count.NONE) : results;
    } finally {
      control.running(null);
    }
  }

  private static Result rows(ResultSet rows, Dialect dialect) throws SQLException {
    ResultSetMetaData meta = rows.getMetaData();
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      columns.add(
          new ResultColumn(
              meta.getColumnLabel(i),
              dialect.typeOf(meta, i),
              meta.isNullable(i) != ResultSetMetaData.columnNoNulls,
              null,
              false));
    }
    List<@Nullable Object[]> all = new ArrayList<>();
    while (rows.next()) {
      @Nullable Object[] row = new Object[columns.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = dialect.read(rows, i + 1, columns.get(i).type());
      }
      all.add(row);
    }
    return new Result.Rows(columns, new dev.cipolla.exec.Rows(all));
  }

  private static List<BigInteger> keys(java.sql.Statement statement) throws SQLException {
    List<BigInteger> keys = new ArrayList<>();
    try (ResultSet rows = statement.getGeneratedKeys()) {
      while (rows.next()) {
        keys.add(rows.getBigDecimal(1).toBigInteger());
      }
    }
    return keys;
  }
}
