package dev.cipolla.jmeter.web;

import dev.cipolla.jmeter.workload.InputType;
import dev.cipolla.jmeter.workload.NamedSql;
import dev.cipolla.jmeter.workload.Session;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the statements of one request gave, as the application has it. */
final class Rows implements Session.Cells {
  private final List<Result> results = new ArrayList<>();
  private final int mostRows;
  private int kept;
  private boolean keeping;
  private boolean open;

  /** The rows of a read, or a write's count. The fields are those of the JSON. */
  static final class Result {
    final List<String> columns;
    final List<List<@Nullable Object>> rows = new ArrayList<>();
    long count;

    private Result(List<String> columns) {
      this.columns = columns;
    }
  }

  /** Rows beyond the most are read and counted, but not kept. */
  Rows(int mostRows) {
    this.mostRows = mostRows;
  }

  List<Result> results() {
    return results;
  }

  @Override
  public void columns(List<String> labels) {
    results.add(new Result(labels));
    open = true;
  }

  @Override
  public void accept(int column, @Nullable Object value) throws SQLException {
    Result result = results.get(results.size() - 1);
    if (column == 1) {
      result.count++;
      keeping = kept < mostRows;
      if (keeping) {
        kept++;
        result.rows.add(new ArrayList<>());
      }
    }
    if (keeping) {
      result.rows.get(result.rows.size() - 1).add(simple(value));
    }
  }

  @Override
  public void finished(NamedSql sql, long rows) {
    if (!open) {
      Result written = new Result(List.of());
      written.count = rows;
      results.add(written);
    }
    open = false;
  }

  @Override
  public void restart() {
    results.clear();
    kept = 0;
    open = false;
  }

  /** A number, a truth value or text, which are what JSON has. */
  private static @Nullable Object simple(@Nullable Object value) throws SQLException {
    if (value instanceof Blob blob) {
      return InputType.write(blob.getBytes(1, (int) blob.length()));
    }
    if (value instanceof Clob clob) {
      return clob.getSubString(1, (int) clob.length());
    }
    boolean number = value instanceof Number amount && Double.isFinite(amount.doubleValue());
    return value == null || number || value instanceof Boolean ? value : InputType.write(value);
  }
}
